#include "grader/timing/timer.h"

#include <algorithm>
#include <future>
#include <random>

#include "grader/base/cores.h"
#include "grader/check/buffers.h"
#include "grader/check/comparison.h"
#include "grader/check/streaming.h"
#include "grader/check/trial.h"
#include "grader/timing/statistics.h"

namespace warplab {
namespace {

constexpr int most_attempts = 5;
// To move its median, a file must skip half the calls of three rounds. That then goes unseen once in 160,000 times.
// A mean is moved by fewer calls, so there all are verified.
constexpr double verified_calls_per_round = 8;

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
  verified_share_ = average_of_calls(lab_) == Average::median ? std::min(1.0, verified_calls_per_round / calls) : 1;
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
        const Contents contents = lab_.problem->contents_for(
            ranked.call, is_whole ? whole_key(ranked, seed_) : seed_.key("timed inputs", calls_));
        measurement = measure(contents, trip_us);
        if (is_whole) compare_whole(contents);
        if (check_ != OutputCheck::none) verify_by_chance(contents);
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
  for (const int index : contents.call().indices_where(&Buffer::has_oracle)) {
    const Contents judged = contents.about(index);
    Comparison comparison(*lab_.problem, judged);
    const std::span<const std::byte> output = runner_->arena().buffer(index);
    const auto answers = seed_.answers().answers_for(*lab_.problem, judged, runner_->stop_token());
    comparison.add_all(output, answers->mismatches_in(judged, output));
    if (const auto wrong = comparison.finding()) throw RunnerEnded{*wrong};
  }
}

// The lot is drawn after the call, and not from the seed, so that nothing can tell a file which calls count.
void Timer::verify_by_chance(const Contents& contents) {
  if (lab_.problem->verify == nullptr) return;
  std::random_device lots;
  if (!std::bernoulli_distribution(verified_share_)(lots)) return;
  if (!lab_.host_pointers()) runner_->fetch_output();
  if (const auto wrong = verify_outputs(*lab_.problem, contents, runner_->arena())) throw RunnerEnded{*wrong};
}

void Timer::fill_arena(const Contents& contents) {
  if (!lab_.host_pointers()) {
    for (int index = 0; index < contents.call().buffer_count(); ++index) {
      if (contents.call().is_given(index)) contents.copy(index, 0, runner_->arena().buffer(index));
    }
    return;
  }
  if (lab_.cuda()) runner_->claim_device();
  runner_->stop();
  if (lab_.cuda()) {
    stream_buffers(runner_->arena(), contents, static_cast<int>(allowed_cores().size()));
  } else {
    fill_buffers(runner_->arena(), contents);
  }
}

void Timer::compare_samples(const Contents& contents, const SampledAnswers& answers) {
  const Contents judged = contents.about(answers.output_index);
  const Type type = judged.call().output().type;
  const Samples samples = lab_.host_pointers() ? Samples{} : runner_->sample(answers.output_index, answers.positions);
  Comparison comparison(*lab_.problem, judged, program_.slack);
  for (std::size_t at = 0; at < samples.size(); ++at) {
    const long double got =
        lab_.host_pointers()
            ? exact_value(type, runner_->arena().buffer(answers.output_index).data(), answers.positions[at])
            : exact_value(type, reinterpret_cast<const std::byte*>(&samples[at]), 0);
    comparison.add(answers.positions[at], got, answers.expected[at]);
  }
  if (const auto wrong = comparison.finding()) throw RunnerEnded{*wrong};
}

Measurement Timer::measure(const Contents& contents, double& trip_us) {
  const Call& call = contents.call();
  runner_->lay_out(call);
  fill_arena(contents);
  std::future<std::vector<SampledAnswers>> expecting;
  const auto pick_samples = [&](std::launch launch) {
    expecting = std::async(launch, [&] { return sampler_.sample(contents, seed_.key("timed positions", calls_)); });
  };
  // The answers can take longer than the call. They are worked out beside it, unless that could slow a wall clock's
  // call.
  const Measurement measurement = runner_->call(call, contents.key(), lab_.settings.limits.call_seconds, [&] {
    if (check_ != OutputCheck::none && !lab_.host_pointers()) pick_samples(std::launch::async);
  });
  trip_us = runner_->round_trip_us();
  if (lab_.host_pointers()) runner_->stop();
  const Findings faults = runner_->take_faults();
  if (const Finding* const error = first_error(faults)) throw RunnerEnded{*error};
  if (check_ == OutputCheck::none) return measurement;
  if (const auto excess = excess_transfer(measurement)) throw RunnerEnded{*excess};

  if (lab_.host_pointers()) pick_samples(std::launch::deferred);
  for (const SampledAnswers& answers : expecting.get()) compare_samples(contents, answers);
  return measurement;
}

}  // namespace warplab
