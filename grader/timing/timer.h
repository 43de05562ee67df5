// Times one program call by call, with fresh inputs and a check for each.
#pragma once
#include <cstdint>
#include <memory>
#include <string>

#include "grader/check/runner_process.h"
#include "grader/check/seed.h"
#include "grader/model/lab.h"
#include "grader/model/timing.h"
#include "grader/timing/sampled_answers.h"

namespace warplab {

struct CallTime {
  double us = 0;
  double wall_us = 0;
  double trip_us = 0;
  TimingClock clock = TimingClock::wall;
  double busy_us = 0;  // as the runner reports it; labs with host pointers are not ranked by this
  std::optional<std::string> unforwarded{};
};

// How a timed call's output is checked.
enum class OutputCheck {
  none,
  samples,
  samples_and_some_whole  // in two of every six rounds, one call is compared whole
};

// Its functions throw RunnerEnded when the program fails or gives a wrong value.
class Timer {
 public:
  // The inputs differ from those of the `earlier_rounds`.
  Timer(const Lab& lab, Program program, const Seed& seed, OutputCheck check, std::uint64_t earlier_rounds = 0)
      : lab_(lab),
        program_(std::move(program)),
        seed_(seed),
        check_(check),
        sampler_(*lab.problem),
        round_(earlier_rounds),
        calls_(earlier_rounds << 32) {}

  // Starts a fresh process, if none is running, without waiting for it.
  void start();
  // Waits until that process has started, and pauses it.
  void start_paused();
  // Picks the call, if any, that is compared whole in a round of at least so many.
  void begin_round(int calls);
  // Waits for the process and makes one untimed call, if that has not been done.
  void warm_up();
  // The time of a lab with several ranked cases is their sum.
  CallTime time_call();
  // Keeps the process from running until its next call, so that it cannot slow another.
  void pause();
  // Ends the process. Unless the program has failed, its GPU process goes on to serve another.
  void close();
  bool forwarded() const { return program_.forwarded; }

 private:
  CallTime time_all_cases(bool whole);
  Measurement measure(const Contents& contents, double& trip_us);
  void fill_arena(const Contents& contents);
  void compare_samples(const Contents& contents, const SampledAnswers& answers);
  void compare_whole(const Contents& contents);
  void verify_by_chance(const Contents& contents);

  const Lab& lab_;
  Program program_;
  const Seed& seed_;
  OutputCheck check_;
  AnswerSampler sampler_;
  std::uint64_t round_;
  std::optional<int> calls_before_whole_;
  std::unique_ptr<Runner> runner_;
  bool warm_ = false;
  bool sound_ = false;         // its last call has passed
  double verified_share_ = 1;  // of the calls, in a problem that has `verify`
  std::uint64_t calls_;
};

}  // namespace warplab
