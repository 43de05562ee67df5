#include "grader/server/final_timing.h"

#include <algorithm>
#include <csignal>
#include <utility>

#include "common/text.h"
#include "grader/compile/steps.h"

namespace warplab::server {
namespace {

// The pause doubles with each try that changes nothing, since the queue waits during a try.
constexpr double first_pause_seconds = 60;
constexpr int most_doublings = 6;

}  // namespace

FinalTiming::~FinalTiming() {
  if (!grade_) return;
  grade_->signal(SIGTERM);  // so that it cancels its Slurm jobs
  grade_->wait_for_exit(in_seconds(10));
}

void FinalTiming::ask_for(const std::string& lab) {
  const std::lock_guard lock(mutex_);
  asked_for_.insert(lab);
}

std::set<std::string> FinalTiming::labs() const {
  const std::lock_guard lock(mutex_);
  return labs_;
}

void FinalTiming::tick(const Publisher& publisher) {
  if (grade_) {
    if (const std::optional<int> status = grade_->wait_for_exit(Clock::now())) finish(*status);
    return;
  }
  if (labs().empty()) choose_labs(publisher);
  const std::set<std::string> due = labs();
  // The finalists have the machine to themselves.
  if (due.empty() || (!service_.slurm && !workers_.pause())) return;
  grade_.emplace(own_command(service_.installation, OwnProgram::grader,
                             Words{"grade", "--out", service_.folder, "--due", join({due.begin(), due.end()}, ",")} +
                                 (service_.slurm ? Words{"--slurm"} : Words{})));
}

void FinalTiming::choose_labs(const Publisher& publisher) {
  if (!publisher.knows_store()) return;
  std::set<std::string> chosen;
  for (const auto& [lab, finalists] : publisher.notice().due) {
    Try& last = tries_[lab];
    if ((last.finalists == finalists && Clock::now() < last.again_at) || service_.queue.has_regrades(lab)) continue;
    last.repeats = last.finalists == finalists ? std::min(last.repeats + 1, most_doublings) : 0;
    last.finalists = finalists;
    chosen.insert(lab);
  }
  const std::lock_guard lock(mutex_);
  chosen.merge(std::exchange(asked_for_, {}));
  labs_ = chosen;
}

void FinalTiming::finish(int status) {
  if (status == 0) {
    service_.problems.clear(Problems::With::final_timing);
  } else {
    service_.problems.note(Problems::With::final_timing,
                           "the final timing has not finished: " + complaint_in(grade_->output()));
  }
  grade_.reset();
  workers_.resume();
  const std::lock_guard lock(mutex_);
  for (const std::string& lab : std::exchange(labs_, {}))
    tries_[lab].again_at = in_seconds(first_pause_seconds * (1 << tries_[lab].repeats));
}

}  // namespace warplab::server
