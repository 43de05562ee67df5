#include "grader/timing/timer.h"

#include <algorithm>
#include <future>

#include "grader/base/cores.h"
#include "grader/check/buffers.h"
#include "grader/check/comparison.h"
#include "grader/check/positions.h"
#include "grader/check/streaming.h"
#include "grader/check/trial.h"

namespace warplab {
namespace {

constexpr int most_attempts = 5;

}  // namespace

void Timer::start() {
  if (runner_) return;
  runner_ =
      std::make_unique<Runner>(lab_, program_, Launch{lab_.host_pointers() ? Transport::guarded : Transport::drawn});
}

void Timer::warm_up() {
  start();
  if (!std::exchange(warm_, true)) time_all_cases();
}

CallTime Timer::time_call() {
  warm_up();
  return time_all_cases();
}

void Timer::pause() {
  if (runner_) runner_->stop();
}

void Timer::close() {
  runner_.reset();
  warm_ = false;
}

CallTime Timer::time_all_cases() {
  CallTime time;
  for (const Case& ranked : lab_.problem->ranked_cases(lab_.settings.parameters, seed_.key("timed cases", calls_))) {
    Measurement measurement;
    double trip_us = 0;
    try {
      int attempts = 0;
      do {
        if (++attempts > most_attempts) throw GraderError("CUPTI keeps dropping records");
        measurement = measure(Contents(ranked.call, seed_.key("timed inputs", ++calls_)), trip_us);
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
  return time;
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
  const auto expect = [&] {
    std::array<Expected, samples_per_call> expected;
    std::transform(positions.begin(), positions.end(), expected.begin(),
                   [&](std::int64_t position) { return comparison.expected_at(position); });
    return expected;
  };
  // The answers can take longer than the call. They are worked out beside it, unless that could slow a wall clock's
  // call.
  std::future<std::array<Expected, samples_per_call>> expecting;
  const Measurement measurement = runner_->call(call, contents.key(), lab_.settings.limits.call_seconds, [&] {
    if (checked_ && !lab_.host_pointers()) expecting = std::async(std::launch::async, expect);
  });
  trip_us = runner_->round_trip_us();
  if (lab_.host_pointers()) runner_->stop();
  const Findings faults = runner_->take_faults();
  if (const Finding* const error = first_error(faults)) throw RunnerEnded{*error};
  if (!checked_) return measurement;
  if (const auto excess = excess_transfer(measurement)) throw RunnerEnded{*excess};

  auto values = lab_.host_pointers() ? std::array<double, samples_per_call>{} : runner_->sample(positions);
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
