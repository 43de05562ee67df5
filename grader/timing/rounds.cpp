#include "grader/timing/rounds.h"

#include <algorithm>
#include <deque>

#include "grader/base/parallel.h"
#include "grader/timing/credibility.h"

namespace warplab {
namespace {

constexpr std::size_t most_rounds = 12;
constexpr std::size_t most_rounds_for_bonus = 30;

class Meeting {
 public:
  Meeting(const Lab& lab, const Field& field, const Referee& referee)
      : lab_(lab), referee_(referee), reference_{field.reference, lab.reference != lab.ceiling} {
    for (const Entrant& entrant : field.contestants) contestants_.push_back({entrant});
    if (field.ceiling) ceiling_.emplace(Lane{*field.ceiling, false});
  }

  Times hold(const Machine& machine, const Seed& seed) {
    std::optional<std::string> before;
    for (std::vector<Lane*> due = lanes_due(); !due.empty() || reference_.entrant.series.empty(); due = lanes_due()) {
      build(due, machine, seed);
      std::size_t fewest = most_rounds_for_bonus;
      for (const Lane* lane : due) fewest = std::min(fewest, lane->entrant.series.size());
      if (referee_.on_round) referee_.on_round(static_cast<int>(fewest) + 1);
      if (!before) before = disturbance();
      race(lab_, machine, reference_, due, seed.key("order", reference_.entrant.series.size()));
      const std::string after = disturbance();
      due.push_back(&reference_);
      mark_last_round(due, after.empty() ? *before : after);
      before = after;
    }
    Times times = standing();
    const std::vector<bool> undecided = close_calls(times, true);
    for (std::size_t index = 0; index < undecided.size(); ++index) {
      if (undecided[index]) times.contestants[index].timing->flags.emplace_back("its bonus is a close call");
    }
    return times;
  }

 private:
  std::string disturbance() const { return referee_.disturbance ? referee_.disturbance() : ""; }

  static void mark_last_round(const std::vector<Lane*>& lanes, const std::string& disturbance) {
    for (Lane* lane : lanes) {
      if (disturbance.empty() || lane->failed()) continue;
      lane->entrant.series.back().disturbance = disturbance;
      lane->keep();
    }
  }

  void build(std::vector<Lane*>& due, const Machine& machine, const Seed& seed) {
    for_each_parallel(due.size() + 1, machine.cores, [&](std::size_t index) {
      Lane& lane = index == 0 ? reference_ : *due[index - 1];
      try {
        if (!lane.timer) lane.timer.emplace(lab_, lane.entrant.build(), seed, lane.checked, lane.entrant.series.size());
      } catch (const GraderError& error) {
        lane.grader_error = error.what();
      }
    });
    if (reference_.failed()) throw GraderError(reference_.grader_error);
    std::erase_if(due, [](const Lane* lane) { return lane->failed(); });
  }

  std::vector<Lane*> lanes_due() {
    const bool started = !reference_.entrant.series.empty();
    const auto lacks_calm = [&](const Lane& lane) {
      const Series& series = lane.entrant.series;
      if (!referee_.repeats_disturbed) return series.size() < regular_rounds;
      return series.size() < most_rounds && (!started || calm_rounds(series, usual_us()).size() < regular_rounds);
    };
    std::vector<Lane*> due;
    for (Lane& lane : contestants_) {
      if (!lane.failed() && lacks_calm(lane)) due.push_back(&lane);
    }
    const bool needed =
        contestants_.empty() || !std::all_of(contestants_.begin(), contestants_.end(), std::mem_fn(&Lane::failed));
    if (needed && ceiling_ && !ceiling_->failed() && lacks_calm(*ceiling_)) due.push_back(&*ceiling_);
    if (!due.empty() || !started) return due;
    const Times times = standing();
    const std::vector<bool> anywhere = close_calls(times, false);
    const std::vector<bool> for_bonus = close_calls(times, true);
    for (std::size_t index = 0; index < contestants_.size(); ++index) {
      const std::size_t limit = for_bonus[index] ? most_rounds_for_bonus : anywhere[index] ? most_rounds : 0;
      if (contestants_[index].entrant.series.size() < limit) due.push_back(&contestants_[index]);
    }
    return due;
  }

  // For each contestant.
  std::vector<bool> close_calls(const Times& times, bool only_for_bonus) const {
    std::vector<bool> close(times.contestants.size());
    if (!referee_.undecided) return close;
    std::vector<std::size_t> ranked;
    std::vector<Estimate> ratios;
    for (std::size_t index = 0; index < close.size(); ++index) {
      const std::optional<Timing>& timing = times.contestants[index].timing;
      if (!timing || !timing->held.empty()) continue;
      ranked.push_back(index);
      ratios.push_back(timing->ratio);
    }
    const std::vector<bool> undecided = referee_.undecided(ratios, only_for_bonus);
    for (std::size_t index = 0; index < ranked.size(); ++index) close[ranked[index]] = undecided[index];
    return close;
  }

  double usual_us() const { return typical(reference_.entrant.series, &Round::us); }

  Times standing() const {
    const Series ceiling = ceiling_ && !ceiling_->failed() ? ceiling_->entrant.series : Series{};
    const double ceiling_ratio = ceiling.empty() ? 0 : timing_of(lab_, ceiling, usual_us()).ratio.median;
    const auto timing_for = [&](const Series& series) {
      Timing timing = timing_of(lab_, series, usual_us());
      if (ceiling_ratio > 0 && timing.ratio.median > 0)
        timing.percent_of_ceiling = 100 * ceiling_ratio / timing.ratio.median;
      return timing;
    };
    Times times{timing_for(reference_.entrant.series)};
    if (!ceiling.empty()) times.ceiling = timing_for(ceiling);
    for (const Lane& lane : contestants_) {
      Timed& timed = times.contestants.emplace_back(Timed{{}, lane.failure, lane.grader_error});
      if (lane.failed()) continue;
      const Entrant& entrant = lane.entrant;
      timed.timing = timing_for(entrant.series);
      if (entrant.trusted) continue;
      timed.timing->held = doubt_about(lab_, entrant.series, entrant.tensor_cores, reference_.entrant.series, ceiling);
    }
    return times;
  }

  const Lab& lab_;
  const Referee& referee_;
  Lane reference_;
  std::optional<Lane> ceiling_;
  std::deque<Lane> contestants_;
};

}  // namespace

Times time_field(const Lab& lab, const Field& field, const Machine& machine, const Seed& seed, const Referee& referee) {
  return Meeting(lab, field, referee).hold(machine, seed);
}

}  // namespace warplab
