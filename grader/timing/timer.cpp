#include "grader/timing/timer.h"

#include <algorithm>
#include <future>

#include "grader/base/cores.h"
#include "grader/base/parallel.h"
#include "grader/check/buffers.h"
#include "grader/check/comparison.h"
#include "grader/check/streaming.h"
#include "grader/check/trial.h"
#include "grader/timing/positions.h"

namespace warplab {
namespace {

constexpr int most_attempts = 5;

std::vector<Case> whole_cases(const Lab& lab, const Seed& seed) {
  return lab.problem->ranked_cases(lab.settings.parameters, seed.key("whole timed cases"));
}

Key whole_key(const Case& ranked, const Seed& seed) { return seed.key("whole timed " + ranked.name); }

}  // namespace

void Timer::start() {
  if (runner_) return;
  runner_ =
      std::make_unique<Runner>(lab_, program_, Launch{lab_.host_pointers() ? Transport::guarded : Transport::drawn});
}

void Timer::start_paused() {
  start();
  runner_->await_start();
  pause();
}

void Timer::warm_up() {
  forwarded_if_possible(lab_, program_, [&] {
    if (runner_ && runner_->forwarded() != program_.forwarded) close();
    start();
    if (!std::exchange(warm_, true)) time_all_cases(false);
  });
}

CallTime Timer::time_call() {
  CallTime time = forwarded_if_possible(lab_, program_, [&] {
    warm_up();
    return time_all_cases(calls_before_whole_ == 0);
  });
  if (calls_before_whole_) --*calls_before_whole_;
  return time;
}

void Timer::begin_round(int calls) {
  const bool has_whole =
      check_ == OutputCheck::samples_and_some_whole && (seed_.key("whole rounds") % 3 + round_) % 3 == 0;
  calls_before_whole_ = has_whole ? std::optional<int>(seed_.key("whole call", round_) % calls) : std::nullopt;
  ++round_;
}

void Timer::pause() {
  if (runner_) runner_->stop();
}

void Timer::close() {
  if (runner_ && std::exchange(sound_, false)) runner_->release_gpu();
  runner_.reset();
  warm_ = false;
}

// The calls that are compared whole all get the same inputs, so that their answers are worked out once. No process sees
// those twice, so they look to it like any others.
CallTime Timer::time_all_cases(bool whole) {
  CallTime time{.unforwarded = program_.unforwarded};
  sound_ = false;
  for (const Case& ranked :
       whole ? whole_cases(lab_, seed_)
             : lab_.problem->ranked_cases(lab_.settings.parameters, seed_.key("timed cases", calls_))) {
    Measurement measurement;
    double trip_us = 0;
    try {
      int attempts = 0;
      do {
        if (++attempts > most_attempts) throw GraderError("CUPTI keeps dropping records");
        const bool is_whole = whole && attempts == 1;
        ++calls_;
        const Contents contents(ranked.call, is_whole ? whole_key(ranked, seed_) : seed_.key("timed inputs", calls_));
        measurement = measure(contents, trip_us);
        if (is_whole) compare_whole(contents);
      } while (measurement.dropped_records != 0);
    } catch (RunnerEnded& ended) {
      ended.finding.case_name = ranked.name + " (a timed call)";
      throw;
    }
    time.us += lab_.host_pointers() ? measurement.wall_us : measurement.busy_us;
    time.wall_us += measurement.wall_us;
    time.trip_us += trip_us;
    time.busy_us += measurement.busy_us;
    time.clock = lab_.host_pointers()                      ? TimingClock::wall
                 : measurement.clock == DeviceClock::cupti ? TimingClock::cupti
                                                           : TimingClock::events;
  }
  sound_ = true;
  return time;
}

void Timer::compare_whole(const Contents& contents) {
  if (!lab_.host_pointers()) runner_->fetch_output();
  runner_->stop();
  Comparison comparison(*lab_.problem, contents);
  comparison.add_all(runner_->arena().buffer(contents.call().output_index()),
                     *seed_.answers().answers_for(*lab_.problem, contents, runner_->stop_token()));
  if (const auto wrong = comparison.finding()) throw RunnerEnded{*wrong};
}

// A matrix product's take milliseconds on one core, which is longer than a fast file's call.
std::array<Expected, samples_per_call> Timer::expected_at(const Contents& contents, const Positions& positions) {
  constexpr double us_for_a_thread = 300;  // starting one takes a fraction of that
  const int spare_cores = std::max(1, static_cast<int>(allowed_cores().size()) - 4);  // the others busy-wait
  const int threads = std::clamp(static_cast<int>(oracle_us_ / us_for_a_thread), 1, std::min(spare_cores, 8));
  std::array<Expected, samples_per_call> expected;
  for_each_parallel(threads, threads, [&](std::size_t first) {
    const Clock::time_point start = Clock::now();
    const Comparison comparison(*lab_.problem, contents);
    for (std::size_t index = first; index < positions.size(); index += threads)
      expected[index] = comparison.expected_at(positions[index]);
    if (first == 0) oracle_us_ = threads * microseconds_since(start);
  });
  return expected;
}

Measurement Timer::measure(const Contents& contents, double& trip_us) {
  const Call& call = contents.call();
  runner_->lay_out(call);
  if (lab_.host_pointers()) {
    if (lab_.cuda()) runner_->claim_device();
    runner_->stop();
    if (lab_.cuda()) {
      stream_buffers(runner_->arena(), contents, static_cast<int>(allowed_cores().size()));
    } else {
      fill_buffers(runner_->arena(), contents);
    }
  }
  const auto positions = timed_positions(call.output().extent, seed_.key("timed positions", calls_));
  Comparison comparison(*lab_.problem, contents, program_.slack);
  const auto expect = [&] { return expected_at(contents, positions); };
  // The answers can take longer than the call. They are worked out beside it, unless that could slow a wall clock's
  // call.
  std::future<std::array<Expected, samples_per_call>> expecting;
  const Measurement measurement = runner_->call(call, contents.key(), lab_.settings.limits.call_seconds, [&] {
    if (check_ != OutputCheck::none && !lab_.host_pointers()) expecting = std::async(std::launch::async, expect);
  });
  trip_us = runner_->round_trip_us();
  if (lab_.host_pointers()) runner_->stop();
  const Findings faults = runner_->take_faults();
  if (const Finding* const error = first_error(faults)) throw RunnerEnded{*error};
  if (check_ == OutputCheck::none) return measurement;
  if (const auto excess = excess_transfer(measurement)) throw RunnerEnded{*excess};

  auto values = lab_.host_pointers() ? Samples{} : runner_->sample(positions);
  const auto expected = expecting.valid() ? expecting.get() : expect();
  for (std::size_t index = 0; index < positions.size(); ++index) {
    if (lab_.host_pointers()) {
      values[index] =
          element_value(call.output().type, runner_->arena().buffer(call.output_index()).data(), positions[index]);
    }
    comparison.add(positions[index], values[index], expected[index]);
  }
  if (const auto wrong = comparison.finding()) throw RunnerEnded{*wrong};
  return measurement;
}

}  // namespace warplab
