#include "grader/timing/schedule.h"

#include <algorithm>
#include <deque>

#include "grader/timing/credibility.h"

namespace warplab {
namespace {

constexpr std::size_t most_rounds = 12;
constexpr std::size_t most_rounds_for_rank_or_bonus = 30;

std::size_t rounds_allowed_for(CloseCall call) {
  return call == CloseCall::none ? 0 : call == CloseCall::margin ? most_rounds : most_rounds_for_rank_or_bonus;
}

class RoundScheduler {
 public:
  RoundScheduler(const Lab& lab, const ProgramSet& programs, const StoppingCriterion& criterion)
      : lab_(lab), criterion_(criterion), reference_{programs.reference, programs.reference_is_checked} {
    for (const ProgramToTime& subject : programs.candidates) candidates_.push_back({subject});
    if (programs.ceiling) ceiling_.emplace(TimingState{*programs.ceiling, false});
  }

  Times run(const TakeRound& take_round) {
    std::optional<std::string> before;
    int round = 0;
    for (std::vector<TimingState*> due = states_due(); !due.empty() || reference_.subject.series.empty();
         due = states_due()) {
      if (round == 0) before = disturbance();
      std::size_t fewest = most_rounds_for_rank_or_bonus;
      for (const TimingState* state : due) fewest = std::min(fewest, state->subject.series.size());
      // A file may become a close call late, with fewer rounds than the others. The count still goes up.
      round = std::max(round, static_cast<int>(fewest)) + 1;
      if (criterion_.on_round) criterion_.on_round(round);
      take_round(reference_, due);
      const std::optional<std::string> after = disturbance();
      due.push_back(&reference_);
      mark_last_round(due, after ? after : before);
      before = after;
    }
    Times times = standing();
    const std::vector<CloseCall> calls = close_calls(times);
    for (std::size_t index = 0; index < calls.size(); ++index) {
      if (calls[index] < CloseCall::rank) continue;
      times.candidates[index].timing->flags.emplace_back(calls[index] == CloseCall::bonus ? "its bonus is a close call"
                                                                                          : "its rank is a close call");
    }
    return times;
  }

 private:
  std::optional<std::string> disturbance() const {
    return criterion_.disturbance ? criterion_.disturbance() : std::nullopt;
  }

  static void mark_last_round(const std::vector<TimingState*>& states, const std::optional<std::string>& disturbance) {
    for (TimingState* state : states) {
      if (!disturbance || state->failed()) continue;
      state->subject.series.back().disturbance = disturbance;
      state->keep();
    }
  }

  std::vector<TimingState*> states_due() {
    const bool started = !reference_.subject.series.empty();
    const auto lacks_calm = [&](const TimingState& state) {
      const Series& series = state.subject.series;
      if (!criterion_.repeats_disturbed) return series.size() < regular_rounds;
      return series.size() < most_rounds && (!started || calm_rounds(series, usual_us()).size() < regular_rounds);
    };
    std::vector<TimingState*> due;
    for (TimingState& state : candidates_) {
      if (!state.failed() && lacks_calm(state)) due.push_back(&state);
    }
    const bool needed =
        candidates_.empty() || !std::all_of(candidates_.begin(), candidates_.end(), std::mem_fn(&TimingState::failed));
    if (needed && ceiling_ && !ceiling_->failed() && lacks_calm(*ceiling_)) due.push_back(&*ceiling_);
    if (!due.empty() || !started) return due;
    const std::vector<CloseCall> calls = close_calls(standing());
    for (std::size_t index = 0; index < candidates_.size(); ++index) {
      TimingState& state = candidates_[index];
      if (state.subject.series.size() < rounds_allowed_for(calls[index])) due.push_back(&state);
    }
    return due;
  }

  // One for each candidate.
  std::vector<CloseCall> close_calls(const Times& times) const {
    std::vector<CloseCall> close(times.candidates.size(), CloseCall::none);
    if (!criterion_.close_calls) return close;
    std::vector<std::size_t> ranked;
    std::vector<Estimate> ratios;
    for (std::size_t index = 0; index < close.size(); ++index) {
      const std::optional<Timing>& timing = times.candidates[index].timing;
      if (!timing || timing->held) continue;
      ranked.push_back(index);
      ratios.push_back(timing->ratio);
    }
    const std::vector<CloseCall> calls = criterion_.close_calls(ratios);
    for (std::size_t index = 0; index < ranked.size(); ++index) close[ranked[index]] = calls[index];
    return close;
  }

  double usual_us() const { return typical(reference_.subject.series, &Round::us); }

  Times standing() const {
    const Series ceiling = ceiling_ && !ceiling_->failed() ? ceiling_->subject.series : Series{};
    const double ceiling_ratio = ceiling.empty() ? 0 : timing_of(lab_, ceiling, usual_us()).ratio.median;
    const auto timing_for = [&](const Series& series) {
      Timing timing = timing_of(lab_, series, usual_us());
      if (ceiling_ratio > 0 && timing.ratio.median > 0)
        timing.percent_of_ceiling = 100 * ceiling_ratio / timing.ratio.median;
      return timing;
    };
    Times times{timing_for(reference_.subject.series)};
    if (!ceiling.empty()) times.ceiling = timing_for(ceiling);
    for (const TimingState& state : candidates_) {
      Timed& timed = times.candidates.emplace_back(Timed{{}, state.failure, state.grader_error});
      if (state.failed()) continue;
      const ProgramToTime& subject = state.subject;
      timed.timing = timing_for(subject.series);
      if (subject.trusted) continue;
      timed.timing->held = doubt_about(lab_, subject.series, subject.tensor_cores, reference_.subject.series, ceiling);
    }
    return times;
  }

  const Lab& lab_;
  const StoppingCriterion& criterion_;
  TimingState reference_;
  std::optional<TimingState> ceiling_;
  std::deque<TimingState> candidates_;
};

}  // namespace

Times measure_programs(const Lab& lab, const ProgramSet& programs, const StoppingCriterion& criterion,
                       const TakeRound& take_round) {
  return RoundScheduler(lab, programs, criterion).run(take_round);
}

}  // namespace warplab
