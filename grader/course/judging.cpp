#include "grader/course/judging.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>

#include "grader/base/parallel.h"
#include "grader/check/case_survey.h"
#include "grader/course/attempts.h"
#include "grader/course/deadlines.h"
#include "grader/course/ledger.h"
#include "grader/course/scoring.h"
#include "grader/machine/gpu_health.h"
#include "grader/machine/probe.h"

namespace warplab {
namespace {

constexpr double share_of_checks = 0.6;  // of the progress bar; timing has the rest

struct LabWork {
  const Lab& lab;
  Ledger ledger;
  BuiltAhead yardsticks{};
};

struct Job {
  enum class State {
    finished,   // the store has its result
    unchecked,  // it has to be built and checked
    checked     // its result is new, and it may still have to be timed
  };

  LabWork& work;
  const Submission& submission;
  std::optional<StoredResult> stored;
  std::string owner;  // for showing progress
  bool late;
  CheckedFile checked;
  State state = State::finished;

  Result& result() { return checked.evaluation.result; }
};

bool lacks_case_count(const Result& result, const Lab& lab) {
  return lab.settings.scoring.counts_cases() && failed_when_run(result) && !result.cases;
}

std::set<std::string> trusted_in(const Semester& semester, const Lab& lab) {
  std::set<std::string> trusted;
  for (const std::string& name : lab.settings.trusted) trusted.merge(semester.students_named(name, lab.name));
  return trusted;
}

bool is_trusted(const Team& team, const std::set<std::string>& trusted) {
  return std::any_of(team.members.begin(), team.members.end(), [&](auto& member) { return trusted.contains(member); });
}

// A verdict from the lab's own hardware must not give way to the emulator's, or to none.
bool still_holds(const StoredResult& stored, const LabWork& work, const Testbed& testbed) {
  const bool on_hardware = is_decided(stored.result.verdict) && stored.result.device != Device::emulated;
  const bool lacks_hardware = obstacle_to(work.lab, testbed.machine).has_value();
  if (on_hardware && lacks_hardware) return true;
  if (stored.is_from_server()) {
    return stored.rules == rules_fingerprint(work.lab) && is_decided(stored.result.verdict) &&
           !stored.is_provisional() && (on_hardware || lacks_hardware);
  }
  return stored.conditions == work.ledger.conditions() && stored.result.verdict != Verdict::grader_error;
}

// While the deadline has not passed, a better file may come at any time.
bool is_left_to_server(const Attempt& attempt, const Lab& lab, const Semester& semester) {
  return attempt.is_queued() || (attempt.is_provisional() && is_before_deadline(lab, semester.course.time_zone));
}

// A regraded hand-in must not find its earlier verdict in the ledger.
std::string name_in_ledger(const Submission& submission) {
  return std::to_string(submission.id) + (submission.receipt ? fmt::format(".{}", submission.receipt->revision) : "");
}

Job job_for(LabWork& work, const Team& team, const Attempt& attempt, bool trusted, const Testbed& testbed) {
  const Submission& submission = *attempt.submission;
  Job job{work,
          submission,
          attempt.stored == nullptr ? std::nullopt : std::optional(*attempt.stored),
          team.group ? team.group->name : *team.members.begin(),
          attempt.days_late > 0,
          {.source = *submission.source, .attempt = name_in_ledger(submission), .trusted = trusted}};
  if (job.stored && still_holds(*job.stored, work, testbed)) {
    job.result() = job.stored->result;
  } else if (const std::optional<LedgerEntry> entry = work.ledger.read(job.checked.attempt, job.checked.source)) {
    std::tie(job.result(), job.checked.series, job.state) =
        std::tuple(entry->result, entry->series, Job::State::checked);
  } else {
    job.state = Job::State::unchecked;
  }
  return job;
}

std::vector<Job> jobs_for(const Semester& semester, std::deque<LabWork>& works, const Testbed& testbed,
                          const Share& share) {
  std::vector<Job> jobs;
  int turn = 0;
  for (LabWork& work : works) {
    const std::set<std::string> trusted = trusted_in(semester, work.lab);
    for (const Team& team : teams_of(semester, work.lab)) {
      for (const Attempt* attempt : team.standing_attempts(work.lab)) {
        if (attempt->submission->source && !is_left_to_server(*attempt, work.lab, semester) &&
            turn++ % share.count == share.index)
          jobs.push_back(job_for(work, team, *attempt, is_trusted(team, trusted), testbed));
      }
    }
  }
  return jobs;
}

void finish_checking(Job& job) {
  job.state = Job::State::checked;
  job.work.ledger.write(job.checked.attempt, job.checked.source, {job.result()});
}

// Leaves the job unchecked if other files running beside it may have caused its verdict, or a skipped check.
void check(Job& job, const TimingContext& context, bool alone) {
  CheckedFile& checked = job.checked;
  checked.evaluation = evaluate(job.work.lab, checked.source, context.testbed, context.seed, Company::among_others);
  const Result& result = job.result();
  const Finding* const error = first_error(result.findings);
  const bool overran = std::any_of(result.checks.begin(), result.checks.end(), std::mem_fn(&Check::overran));
  const bool unsure = !alone && (error != nullptr ? may_come_from_interference(error->kind) : overran);
  if (result.verdict != Verdict::grader_error && !unsure) finish_checking(job);
}

int workers_for(const Testbed& testbed) {
  if (!testbed.machine.gpu) return testbed.machine.cores;
  return testbed.machine.gpu->exclusive ? 1
                                        : std::clamp(testbed.machine.gpu->memory_mib / 1024, 1, testbed.machine.cores);
}

template <class Test>
std::vector<Job*> jobs_where(std::vector<Job>& jobs, Test holds) {
  std::vector<Job*> found;
  for (Job& job : jobs) {
    if (holds(job)) found.push_back(&job);
  }
  return found;
}

bool is_unchecked(const Job& job) { return job.state == Job::State::unchecked; }

// Findings quote the file's name, so only a result without any can serve another student's copy of the file.
bool take_result_of(const Job& original, Job& copy) {
  const Result& result = original.checked.evaluation.result;
  if (original.state != Job::State::checked || result.verdict != Verdict::accepted || !result.findings.empty())
    return false;
  copy.checked.evaluation = original.checked.evaluation;
  copy.result().file = copy.checked.source.name;
  if (std::optional<Program>& program = copy.checked.evaluation.program)
    program->identical_source = copy.submission.source;
  finish_checking(copy);
  return true;
}

// Identical files wait for the first of them, whose result may serve them too.
void check_together(const std::vector<Job*>& jobs, const TimingContext& context) {
  std::map<std::pair<const LabWork*, std::map<std::string, std::string>>, const Job*> firsts;
  std::map<const Job*, const Job*> originals;
  std::array<std::vector<Job*>, 2> passes;
  for (Job* job : jobs) {
    const auto [first, is_new] = firsts.try_emplace({&job->work, job->checked.source.files}, job);
    if (!is_new) originals[job] = first->second;
    passes.at(is_new ? 0 : 1).push_back(job);
  }
  std::atomic<int> done{0};
  std::mutex yardsticks_mutex;
  // A lab's first accepted file shows that it will be timed.
  const auto prepare_once = [&](LabWork& work) {
    const std::lock_guard lock(yardsticks_mutex);
    if (work.yardsticks.empty()) work.yardsticks = prepare_timing(work.lab, context.testbed);
  };
  for (const std::vector<Job*>& pass : passes) {
    for_each_parallel(pass.size(), workers_for(context.testbed), [&](std::size_t index) {
      Job& job = *pass[index];
      if (!originals.contains(&job) || !take_result_of(*originals.at(&job), job)) check(job, context, false);
      if (job.checked.evaluation.program) prepare_once(job.work);
      const int count = ++done;
      context.progress({fmt::format("checked {} of {}: {}, {}: {}", count, jobs.size(), job.work.lab.name, job.owner,
                                    name_of(job.result().verdict)),
                        count / static_cast<double>(jobs.size())});
    });
  }
}

void check_alone(const std::vector<Job*>& jobs, const TimingContext& context) {
  std::optional<std::string> gpu_failure;
  for (Job* job : jobs) {
    context.progress(fmt::format("checking again, alone: {}, {}", job->work.lab.name, job->owner));
    Result& result = job->result();
    try {
      if (result.device == Device::gpu && !gpu_failure)
        require_working_gpu(context.testbed, job->work.lab.settings.limits);
    } catch (const GraderError& error) {
      gpu_failure = error.what();
    }
    if (result.device != Device::gpu || !gpu_failure) {
      check(*job, context, true);
      continue;
    }
    result.findings.clear();
    result.checks.clear();
    result.leave_undecided(Verdict::grader_error, *gpu_failure);
  }
}

// Late files are timed apart, so that their coming changes no time of those that were on time.
std::optional<Yardsticks> time_files(std::vector<Job>& jobs, const LabWork& work, bool late,
                                     const TimingContext& context, const std::optional<Scoring>& scoring) {
  const std::vector<Job*> timed = jobs_where(jobs, [&](Job& job) {
    return &job.work == &work && job.late == late && job.result().verdict == Verdict::accepted;
  });
  const auto is_due = [](Job* job) {
    return job->state != Job::State::finished || job->stored->trusted != job->checked.trusted;
  };
  if (obstacle_to(work.lab, context.testbed.machine) || std::none_of(timed.begin(), timed.end(), is_due)) return {};
  std::vector<CheckedFile*> checked_files;
  for (Job* job : timed) {
    CheckedFile& checked = job->checked;
    if (job->state == Job::State::finished)
      checked.series = work.ledger.read(checked.attempt, checked.source).value_or(LedgerEntry{}).series;
    job->state = Job::State::checked;
    checked_files.push_back(&checked);
  }
  const Yardsticks yardsticks = time_side_by_side(
      work.lab, checked_files, context, {Baseline::reference, scoring, work.ledger.round_log(), work.yardsticks});
  for (CheckedFile* checked : checked_files) checked->evaluation.program.reset();
  return yardsticks.reference ? std::optional(yardsticks) : std::nullopt;
}

// Where the count fails, the result stays without one, and the attempt has no mark yet.
void count_cases(std::vector<Job>& jobs, const LabWork& work, const TimingContext& context) {
  const std::vector<Job*> rejected =
      jobs_where(jobs, [&](Job& job) { return &job.work == &work && lacks_case_count(job.result(), work.lab); });
  for_each_parallel(rejected.size(), workers_for(context.testbed), [&](std::size_t index) {
    Job& job = *rejected[index];
    try {
      if (const auto survey = survey_cases(work.lab, job.checked.source, context.testbed, context.seed))
        job.result().cases = survey->count;
      context.progress(fmt::format("counted the right cases: {}, {}", work.lab.name, job.owner));
    } catch (const std::runtime_error& error) {
      context.progress(fmt::format("cannot count the right cases: {}, {}: {}", work.lab.name, job.owner, error.what()));
    }
  });
}

bool has_news(const Job& job) {
  if (job.state != Job::State::finished) return true;
  return job.stored->retry || (job.checked.evaluation.result.cases && !job.stored->result.cases);
}

void store_results(std::vector<Job>& jobs, const LabWork& work, Store& store) {
  const std::string rules = rules_fingerprint(work.lab);
  for (Job& job : jobs) {
    if (&job.work != &work) continue;
    if (job.state != Job::State::finished) {
      store.add_result(job.submission.id, {job.result(), work.ledger.conditions(), rules, job.checked.trusted});
    } else if (has_news(job)) {
      store.add_result(job.submission.id,
                       {job.result(), job.stored->conditions, job.stored->rules, job.stored->trusted});
    }
  }
}

std::deque<LabWork> works_for(const std::vector<const Lab*>& labs, const TimingContext& context,
                              const std::filesystem::path& ledgers, const Share& share) {
  std::deque<LabWork> works;
  for (const Lab* lab : labs) {
    if (!share.gpu_clock_only || !lab->host_pointers())
      works.push_back({*lab, {ledgers, *lab, context.testbed, context.seed}});
  }
  return works;
}

// Checks share the machine. Timing has it alone, so it starts only when they are all done.
void check_all(std::vector<Job>& jobs, const TimingContext& context) {
  const Testbed& testbed = context.testbed;
  const std::vector<Job*> unchecked = jobs_where(jobs, is_unchecked);
  if (unchecked.empty()) return;
  // The GPU has nothing to do while the first files compile.
  const Lab& first = unchecked.front()->work.lab;
  if (!first.host_pointers() && !obstacle_to(first, testbed.machine))
    testbed.gpu_pool->start_ahead(
        testbed, {}, std::min({workers_for(testbed), most_checks_on_gpu, static_cast<int>(unchecked.size())}));
  check_together(unchecked, context);
  check_alone(jobs_where(jobs, is_unchecked), context);
}

}  // namespace

std::vector<const Lab*> labs_due(const Semester& semester, const std::set<std::string>& asked_for) {
  std::vector<const Lab*> labs = semester.labs();
  std::erase_if(labs, [&](const Lab* lab) {
    if (asked_for.contains(lab->name)) return false;
    const std::string rules = rules_fingerprint(*lab);
    const bool kept = semester.stored.labs.at(lab->name).kept;
    const std::set<std::string> trusted = trusted_in(semester, *lab);
    for (const Team& team : teams_of(semester, *lab)) {
      for (const Attempt* attempt : team.standing_attempts(*lab)) {
        const StoredResult* const stored = attempt->stored;
        if (!attempt->submission->source || is_left_to_server(*attempt, *lab, semester)) continue;
        if (stored == nullptr || stored->rules != rules) return false;
        if (stored->is_provisional() && lab->settings.deadline) return false;
        const bool trust_changed = stored->result.timing && stored->trusted != is_trusted(team, trusted);
        if (!kept && (stored->retry || trust_changed || lacks_case_count(stored->result, *lab))) return false;
      }
    }
    return true;
  });
  return labs;
}

std::set<std::int64_t> awaiting_final_timing(const Semester& semester, const Lab& lab) {
  std::set<std::int64_t> submissions;
  for (const Team& team : teams_of(semester, lab)) {
    for (const Attempt* attempt : team.standing_attempts(lab)) {
      if (attempt->is_provisional() && !is_left_to_server(*attempt, lab, semester))
        submissions.insert(attempt->submission->id);
    }
  }
  return submissions;
}

bool judge_labs(Semester& semester, Store& store, const std::vector<const Lab*>& labs, const TimingContext& context,
                const std::filesystem::path& ledgers) {
  std::deque<LabWork> works = works_for(labs, context, ledgers, {});
  std::vector<Job> jobs = jobs_for(semester, works, context.testbed, {});
  const auto phase = [&](double from, double to) {
    return TimingContext{context.testbed, context.seed, part_of(context.progress, from, to)};
  };
  double done = share_of_checks;
  check_all(jobs, phase(0, done));
  const auto is_fresh = [](const Job& job) { return job.state != Job::State::finished; };
  for (const LabWork& work : works) {
    StoredLab& lab = semester.stored.labs.at(work.lab.name);
    const double start = std::exchange(done, done + (1 - share_of_checks) / static_cast<double>(works.size()));
    for (const bool late : {false, true}) {
      const std::optional<Yardsticks> yardsticks =
          time_files(jobs, work, late, phase(late ? done : start, done), work.lab.settings.scoring);
      if (yardsticks) std::tie(lab.reference, lab.ceiling) = std::pair(yardsticks->reference, yardsticks->ceiling);
    }
    count_cases(jobs, work, phase(done, done));
    if (std::any_of(jobs.begin(), jobs.end(), is_fresh)) semester.stored.machine = context.testbed.machine;
    lab.kept = false;
    store.transaction([&] {
      store_results(jobs, work, store);
      store.save_settings(semester.stored);
    });
  }
  if (std::any_of(jobs.begin(), jobs.end(), has_news)) semester.stored.results = store.load_results();
  return std::none_of(jobs.begin(), jobs.end(), [](Job& job) { return job.result().verdict == Verdict::grader_error; });
}

void judge_share(const Semester& semester, const std::vector<const Lab*>& labs, const TimingContext& context,
                 const std::filesystem::path& ledgers, const Share& share) {
  std::deque<LabWork> works = works_for(labs, context, ledgers, share);
  std::vector<Job> jobs = jobs_for(semester, works, context.testbed, share);
  check_all(jobs, context);
  for (const LabWork& work : works) {
    for (const bool late : {false, true}) time_files(jobs, work, late, context, std::nullopt);
  }
}

}  // namespace warplab
