#include "grader/timing/race.h"

#include <algorithm>
#include <random>
#include <span>

#include "grader/base/cores.h"
#include "grader/base/parallel.h"
#include "grader/kit/gpu_health.h"
#include "grader/timing/series.h"

namespace warplab {
namespace {

constexpr double round_budget_us = 30e6 / regular_rounds;
constexpr int fewest_calls = 2;  // in a round
constexpr int bursts_per_round = 16;

class Race {
 public:
  Race(const Lab& lab, const Machine& machine, Lane& reference)
      : lab_(lab), reference_(reference), exclusive_(lab.cuda && machine.gpu->exclusive) {
    // A CUDA context is slow to start and to end, so several do both together. Out of turn they are stopped.
    if (lab.cuda && !exclusive_) batch_ = std::clamp(machine.gpu->memory_mib / 2048 - 1, 1, std::max(8, machine.cores));
  }

  void run(std::span<Lane*> lanes) {
    for (std::size_t first = 0; first < lanes.size(); first += batch_) {
      run_batch(lanes.subspan(first, std::min(batch_, lanes.size() - first)));
    }
    if (reference_calls_.empty()) time_reference(calls_for(reference_));
    reference_.timer->close();
    reference_.entrant.series.push_back(round_of({{reference_calls_, reference_calls_}}));
    reference_.keep();
  }

 private:
  int calls_for(const Lane& lane) const {
    const int round = static_cast<int>(lane.entrant.series.size()) % regular_rounds;
    return std::max(fewest_calls, (lab_.calls + regular_rounds - 1 - round) / regular_rounds);
  }

  void run_batch(std::span<Lane*> batch) {
    if (!exclusive_) reference_.timer->start();
    for (Lane* lane : batch) lane->timer->start();
    for (Lane* lane : batch) {
      attempt(*lane, [&] {
        lane->timer->warm_up();
        lane->timer->pause();
      });
    }
    if (!exclusive_) time_reference(0);
    for (Lane* lane : batch) run_lane(*lane, calls_for(*lane));
    for_each_parallel(batch.size(), static_cast<int>(batch.size()),
                      [&](std::size_t index) { batch[index]->timer->close(); });
  }

  void run_lane(Lane& lane, int count) {
    const int burst_calls = exclusive_ ? count : std::max(1, count / bursts_per_round);
    std::vector<Burst> bursts;
    int made = 0;
    double spent_us = 0;
    const auto more = [&] {
      return !lane.failed() && made < count && (made < fewest_calls || spent_us < round_budget_us);
    };
    while (more()) {
      Burst& burst = bursts.emplace_back();
      for (int call = 0; call < burst_calls && more(); ++call, ++made) {
        attempt(lane, [&] { spent_us += burst.calls.emplace_back(lane.timer->time_call()).trip_us; });
      }
      if (exclusive_) lane.timer->close();
      lane.timer->pause();
      burst.reference = time_reference((burst_calls + 2) / 3);
    }
    if (!lane.failed()) lane.entrant.series.push_back(round_of(bursts));
    lane.keep();
  }

  std::vector<CallTime> time_reference(int count) {
    std::vector<CallTime> calls(count);
    try {
      reference_.timer->warm_up();
      for (CallTime& call : calls) {
        call = reference_.timer->time_call();
        if (call.us <= 0)
          throw GraderError("the clock saw no work on the GPU; with WARPLAB_NO_CUPTI=1, events are used");
      }
    } catch (const RunnerEnded& ended) {
      throw GraderError("the reference failed: " + ended.finding.message);
    }
    if (exclusive_) reference_.timer->close();
    reference_calls_.insert(reference_calls_.end(), calls.begin(), calls.end());
    return calls;
  }

  // What the machine or an earlier file may have caused gets a second try, in a fresh process.
  void attempt(Lane& lane, const std::function<void()>& step) const {
    for (const bool last : {false, true}) {
      try {
        return step();
      } catch (const RunnerEnded& ended) {
        lane.timer->close();
        if (last || !may_be_anothers_doing(ended.finding.kind)) {
          lane.failure = ended.finding;
          return;
        }
      } catch (const GraderError& error) {
        lane.timer->close();
        if (last) lane.grader_error = error.what();
      }
      if (!last && lab_.cuda) require_working_gpu(lab_.limits);
    }
  }

  const Lab& lab_;
  Lane& reference_;
  std::vector<CallTime> reference_calls_;
  bool exclusive_;
  std::size_t batch_ = 1;
};

}  // namespace

void race(const Lab& lab, const Machine& machine, Lane& reference, std::vector<Lane*> lanes, Key order) {
  // The judge shares the runner's core: while one works, the other waits.
  const Pinning pinning(lab.cuda ? machine.cores : lab.threads);
  std::shuffle(lanes.begin(), lanes.end(), std::mt19937_64(order));
  Race(lab, machine, reference).run(lanes);
}

}  // namespace warplab
