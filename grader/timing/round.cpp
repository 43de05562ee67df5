#include "grader/timing/round.h"

#include <algorithm>
#include <random>
#include <span>

#include "grader/base/parallel.h"
#include "grader/machine/gpu_health.h"
#include "grader/machine/leases.h"
#include "grader/timing/series.h"

namespace warplab {
namespace {

constexpr double round_budget_us = 30e6 / regular_rounds;
constexpr int fewest_calls = 2;  // in a round
constexpr int bursts_per_round = 16;

class RoundRunner {
 public:
  RoundRunner(const Lab& lab, const Testbed& testbed, TimingState& reference)
      : lab_(lab), testbed_(testbed), reference_(reference), exclusive_(lab.cuda() && testbed.machine.gpu->exclusive) {
    // A CUDA context is slow to start and to end, so several do both together. Each is stopped while another is timed.
    if (lab.cuda() && !exclusive_)
      batch_ = std::clamp(testbed.machine.gpu->memory_mib / 2048 - 1, 1, std::max(8, testbed.machine.cores));
  }

  void run(std::span<TimingState*> states) {
    std::span<TimingState*> last;
    for (std::size_t first = 0; first < states.size(); first += batch_) {
      const std::span<TimingState*> batch = states.subspan(first, std::min(batch_, states.size() - first));
      if (lab_.cuda()) start_all(batch);
      close_all(std::exchange(last, batch));
      run_batch(batch);
    }
    close_all(last);
    if (reference_calls_.empty()) time_reference(calls_for(reference_));
    reference_.timer->close();
    reference_.subject.series.push_back(round_of(lab_, {{reference_calls_, reference_calls_}}));
    reference_.keep();
  }

 private:
  int calls_for(const TimingState& state) const {
    const int round = static_cast<int>(state.subject.series.size()) % regular_rounds;
    return std::max(fewest_calls, (lab_.settings.calls + regular_rounds - 1 - round) / regular_rounds);
  }

  void start_all(std::span<TimingState*> batch) {
    if (!exclusive_) reference_.timer->start();
    for (TimingState* state : batch) state->timer->start();
  }

  static void close_all(std::span<TimingState*> batch) {
    for_each_parallel(batch.size(), static_cast<int>(batch.size()),
                      [&](std::size_t index) { batch[index]->timer->close(); });
  }

  void run_batch(std::span<TimingState*> batch) {
    start_all(batch);
    // A forwarded program has a GPU process only during its turn, so that one serves them all.
    const auto has_own_context = [](const TimingState* state) { return !state->timer->forwarded(); };
    for (TimingState* state : batch) {
      attempt(*state, [&] {
        if (has_own_context(state)) state->timer->warm_up();
        state->timer->start_paused();
      });
    }
    if (!exclusive_) time_reference(0);
    for (TimingState* state : batch) {
      run_program(*state, calls_for(*state));
      if (!lab_.host_pointers()) state->timer->close();
    }
  }

  void run_program(TimingState& state, int count) {
    const int burst_calls = exclusive_ ? count : std::max(1, count / bursts_per_round);
    state.timer->begin_round(count);
    std::vector<Burst> bursts;
    int made = 0;
    double spent_us = 0;
    const auto more = [&] {
      return !state.failed() && made < count && (made < fewest_calls || spent_us < round_budget_us);
    };
    while (more()) {
      Burst& burst = bursts.emplace_back();
      for (int call = 0; call < burst_calls && more(); ++call, ++made) {
        attempt(state, [&] { spent_us += burst.calls.emplace_back(state.timer->time_call()).trip_us; });
      }
      if (exclusive_) state.timer->close();
      state.timer->pause();
      burst.reference = time_reference(std::max(1, burst_calls / 3));
    }
    if (!state.failed()) state.subject.series.push_back(round_of(lab_, bursts));
    state.keep();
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
  void attempt(TimingState& state, const std::function<void()>& step) const {
    for (const bool last : {false, true}) {
      try {
        return step();
      } catch (const RunnerEnded& ended) {
        state.timer->close();
        if (last || !may_come_from_interference(ended.finding.kind)) {
          state.failure = ended.finding;
          return;
        }
      } catch (const GraderError& error) {
        state.timer->close();
        if (last) state.grader_error = error.what();
      }
      if (!last && lab_.cuda()) require_working_gpu(testbed_, lab_.settings.limits);
    }
  }

  const Lab& lab_;
  const Testbed& testbed_;
  TimingState& reference_;
  std::vector<CallTime> reference_calls_;
  bool exclusive_;
  std::size_t batch_ = 1;
};

void build_timer(const Lab& lab, const Seed& seed, TimingState& state) try {
  if (state.timer) return;
  Program program = state.subject.build();
  // The answers leave no room for a peer's slack.
  const OutputCheck check = !state.checked      ? OutputCheck::none
                            : program.slack > 0 ? OutputCheck::samples
                                                : OutputCheck::samples_and_some_whole;
  state.timer.emplace(lab, std::move(program), seed, check, state.subject.series.size());
} catch (const GraderError& error) {
  state.grader_error = error.what();
}

}  // namespace

void run_round(const Lab& lab, const Testbed& testbed, const Seed& seed, TimingState& reference,
               std::vector<TimingState*> states) {
  for_each_parallel(states.size() + 1, testbed.machine.cores,
                    [&](std::size_t index) { build_timer(lab, seed, index == 0 ? reference : *states[index - 1]); });
  if (reference.grader_error) throw GraderError(*reference.grader_error);
  std::erase_if(states, std::mem_fn(&TimingState::failed));
  // The judge shares the runner's core: while one works, the other waits.
  const TimingLease lease(lab, testbed);
  std::shuffle(states.begin(), states.end(), std::mt19937_64(seed.key("order", reference.subject.series.size())));
  RoundRunner(lab, testbed, reference).run(states);
}

}  // namespace warplab
