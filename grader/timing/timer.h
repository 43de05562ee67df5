// Times one program call by call, with fresh inputs and a check for each.
#pragma once
#include <cstdint>
#include <memory>
#include <string>

#include "grader/check/runner_process.h"
#include "grader/check/seed.h"
#include "grader/model/lab.h"
#include "grader/model/timing.h"

namespace warplab {

struct CallTime {
  double us = 0;
  double wall_us = 0;
  double trip_us = 0;
  TimingClock clock = TimingClock::wall;
  double busy_us = 0;  // as the runner reports it; labs with host pointers are not ranked by this
};

// Its functions throw RunnerEnded when the program fails or gives a wrong value.
class Timer {
 public:
  // The inputs differ from those of the `earlier_rounds`.
  Timer(const Lab& lab, Program program, const Seed& seed, bool checked, std::uint64_t earlier_rounds = 0)
      : lab_(lab), program_(std::move(program)), seed_(seed), checked_(checked), calls_(earlier_rounds << 32) {}

  // Starts a fresh process, if none is running, without waiting for it.
  void start();
  // Waits for the process and makes one untimed call, if that has not been done.
  void warm_up();
  // The time of a lab with several ranked cases is their sum.
  CallTime time_call();
  // Keeps the process from running until its next call, so that it cannot slow another.
  void pause();
  void close();

 private:
  CallTime time_all_cases();
  Measurement measure(const Contents& contents, double& trip_us);

  const Lab& lab_;
  Program program_;
  const Seed& seed_;
  bool checked_;
  std::unique_ptr<Runner> runner_;
  bool warm_ = false;
  std::uint64_t calls_;
};

}  // namespace warplab
