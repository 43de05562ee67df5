#include "grader/timing/rounds.h"

#include <algorithm>
#include <deque>
#include <random>
#include <span>

#include "grader/system/cores.h"
#include "grader/timing/series.h"

namespace warplab {
namespace {

constexpr int most_rounds = 12;
constexpr double round_budget_us = 30e6 / regular_rounds;
constexpr int fewest_calls = 2;  // in a round
constexpr int bursts_per_round = 16;

struct Lane {
  Timer timer;
  Series series{};
  Timed outcome{};
  bool wanted = true;  // in the next round

  bool failed() const { return outcome.failure || !outcome.grader_error.empty(); }
};

class Race {
 public:
  Race(const Lab& lab, const Field& field, const Machine& machine, const Seed& seed)
      : lab_(lab), reference_{Timer(lab, field.reference, seed, true)}, shuffler_(seed.key("order")) {
    for (const Program& program : field.contestants) lanes_.push_back({Timer(lab, program, seed, true)});
    if (field.ceiling) lanes_.push_back({Timer(lab, *field.ceiling, seed, false)});
    if (!lab.cuda) return;
    exclusive_ = machine.gpu->exclusive;
    // A CUDA context is slow to start, so several start together and then wait, idle, for their turns.
    batch_ = exclusive_ ? 1 : std::clamp(machine.gpu->memory_mib / 2048 - 1, 1, 8);
  }

  std::deque<Lane>& lanes() { return lanes_; }
  const Series& reference() const { return reference_.series; }

  void run_round(int round) {
    std::vector<Lane*> order;
    for (Lane& lane : lanes_) {
      if (lane.wanted && !lane.failed()) order.push_back(&lane);
    }
    std::shuffle(order.begin(), order.end(), shuffler_);
    const int calls =
        std::max(fewest_calls, (lab_.calls + regular_rounds - 1 - round % regular_rounds) / regular_rounds);
    reference_calls_.clear();
    for (std::size_t first = 0; first < order.size(); first += batch_) {
      run_batch(std::span(order).subspan(first, std::min(batch_, order.size() - first)), calls);
    }
    if (reference_calls_.empty()) time_reference(calls);
    reference_.series.add_round(reference_calls_, reference_calls_);
    reference_.timer.close();
  }

 private:
  void run_batch(std::span<Lane*> batch, int calls) {
    if (!exclusive_) reference_.timer.start();
    for (Lane* lane : batch) lane->timer.start();
    for (Lane* lane : batch) attempt(*lane, [&] { lane->timer.warm_up(); });
    if (!exclusive_) time_reference(0);
    for (Lane* lane : batch) run_lane(*lane, calls);
  }

  void run_lane(Lane& lane, int count) {
    const int burst = exclusive_ ? count : std::max(1, count / bursts_per_round);
    std::vector<CallTime> calls;
    std::vector<CallTime> beside;
    double spent_us = 0;
    const auto more = [&] {
      const int made = static_cast<int>(calls.size());
      return !lane.failed() && made < count && (made < fewest_calls || spent_us < round_budget_us);
    };
    while (more()) {
      for (int call = 0; call < burst && more(); ++call) {
        attempt(lane, [&] { spent_us += calls.emplace_back(lane.timer.time_call()).wall_us; });
      }
      if (exclusive_) lane.timer.close();
      for (const CallTime& call : time_reference((burst + 2) / 3)) beside.push_back(call);
    }
    lane.timer.close();
    if (!lane.failed()) lane.series.add_round(calls, beside);
  }

  std::vector<CallTime> time_reference(int count) {
    std::vector<CallTime> calls(count);
    try {
      reference_.timer.warm_up();
      for (CallTime& call : calls) call = reference_.timer.time_call();
    } catch (const RunnerEnded& ended) {
      throw GraderError("the reference failed: " + ended.finding.message);
    }
    if (exclusive_) reference_.timer.close();
    reference_calls_.insert(reference_calls_.end(), calls.begin(), calls.end());
    return calls;
  }

  // A fault of the machine gets a second try, in a fresh process.
  static void attempt(Lane& lane, const std::function<void()>& step) {
    for (const bool last : {false, true}) {
      try {
        return step();
      } catch (const RunnerEnded& ended) {
        lane.outcome.failure = ended.finding;
        return lane.timer.close();
      } catch (const GraderError& error) {
        if (last) lane.outcome.grader_error = error.what();
        lane.timer.close();
      }
    }
  }

  const Lab& lab_;
  Lane reference_;
  std::deque<Lane> lanes_;
  std::vector<CallTime> reference_calls_;  // of this round
  std::mt19937_64 shuffler_;
  std::size_t batch_ = 1;
  bool exclusive_ = false;
};

// Marks the lanes that the referee wants timed again, and returns whether there are any.
bool choose_undecided(std::deque<Lane>& lanes, std::size_t contestants, const Referee& referee) {
  std::vector<Lane*> running;
  std::vector<Estimate> ratios;
  for (std::size_t index = 0; index < lanes.size(); ++index) {
    lanes[index].wanted = false;
    if (index >= contestants || lanes[index].failed()) continue;
    running.push_back(&lanes[index]);
    ratios.push_back(lanes[index].series.ratio());
  }
  const std::vector<bool> undecided = referee.undecided ? referee.undecided(ratios) : std::vector<bool>(ratios.size());
  for (std::size_t index = 0; index < running.size(); ++index) running[index]->wanted = undecided[index];
  return std::count(undecided.begin(), undecided.end(), true) > 0;
}

void relate_to_ceiling(Times& times) {
  if (!times.ceiling) return;
  const auto relate = [&](Timing& timing) {
    timing.percent_of_ceiling = 100 * times.ceiling->ratio.median / timing.ratio.median;
  };
  relate(times.reference);
  relate(*times.ceiling);
  for (Timed& timed : times.contestants) {
    if (timed.timing) relate(*timed.timing);
  }
}

}  // namespace

Times time_field(const Lab& lab, const Field& field, const Machine& machine, const Seed& seed, const Referee& referee) {
  // The judge shares the runner's core: while one works, the other waits.
  const Pinning pinning(lab.cuda ? machine.cores : lab.threads);
  Race race(lab, field, machine, seed);
  for (int round = 0; round < most_rounds; ++round) {
    if (round >= regular_rounds && !choose_undecided(race.lanes(), field.contestants.size(), referee)) break;
    if (referee.on_round) referee.on_round(round + 1);
    race.run_round(round);
  }
  Times times{race.reference().timing(lab)};
  for (Lane& lane : race.lanes()) {
    if (!lane.failed()) lane.outcome.timing = lane.series.timing(lab);
    times.contestants.push_back(lane.outcome);
  }
  if (field.ceiling) {
    times.ceiling = times.contestants.back().timing;
    times.contestants.pop_back();
  }
  relate_to_ceiling(times);
  return times;
}

}  // namespace warplab
