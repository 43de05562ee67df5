#include "grader/grading/class.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <map>

#include "grader/grading/marks.h"
#include "grader/grading/pseudonyms.h"
#include "grader/kit/gpu_health.h"
#include "grader/system/parallel.h"

namespace warplab {
namespace {

// In the course's order, since that is how the labs lie in memory.
using Ledgers = std::map<const Lab*, Ledger>;

struct Job {
  const Lab& lab;
  const Ledger& ledger;
  const Student& student;
  Contender contender;
  bool checked = true;
};

// With its verdict, if it needs no check or has had one.
Job job_for(const Lab& lab, const Ledger& ledger, const Student& student, const Machine& machine) {
  const Handin* const handin = student.handins.contains(lab.name) ? &student.handins.at(lab.name) : nullptr;
  Job job{
      lab, ledger, student, {.evaluation = {result_without_a_run(lab, machine, handin), {}}, .student = student.key}};
  if (handin == nullptr || !handin->source) return job;
  Result& result = job.contender.evaluation.result;
  job.contender.source = *handin->source;
  const std::optional<Sheet> sheet = ledger.read(student.key, job.contender.source);
  job.checked = sheet.has_value();
  if (sheet) std::tie(result, job.contender.series) = std::tie(sheet->result, sheet->series);
  return job;
}

// A verdict or a skip that the other files may have caused is final only if the file had the machine to itself.
void check(Job& job, const Setting& setting, bool alone) {
  Contender& contender = job.contender;
  contender.evaluation = evaluate(job.lab, contender.source, setting.machine, setting.seed);
  const Result& result = contender.evaluation.result;
  const Finding* const error = first_error(result.findings);
  const bool overran = std::any_of(result.checks.begin(), result.checks.end(), std::mem_fn(&Check::overran));
  const bool unsure = !alone && (error != nullptr ? may_be_anothers_doing(error->kind) : overran);
  job.checked = result.verdict != Verdict::grader_error && !unsure;
  if (job.checked) job.ledger.write(contender.student, contender.source, {result});
}

int workers_for(const Machine& machine) {
  if (!machine.gpu) return machine.cores;
  return machine.gpu->exclusive ? 1 : std::clamp(machine.gpu->memory_mib / 1024, 1, machine.cores);
}

std::vector<Job*> unchecked(std::vector<Job>& jobs) {
  std::vector<Job*> found;
  for (Job& job : jobs) {
    if (!job.checked) found.push_back(&job);
  }
  return found;
}

void check_together(const std::vector<Job*>& jobs, const Setting& setting) {
  std::atomic<int> done{0};
  for_each_parallel(jobs.size(), workers_for(setting.machine), [&](std::size_t index) {
    Job& job = *jobs[index];
    check(job, setting, false);
    setting.progress(fmt::format("checked {} of {}: {}, {}: {}", ++done, jobs.size(), job.lab.name,
                                 job.contender.student, name_of(job.contender.evaluation.result.verdict)));
  });
}

void check_alone(const std::vector<Job*>& jobs, const Setting& setting) {
  std::string gpu_failure;
  for (Job* job : jobs) {
    setting.progress(fmt::format("checking again, alone: {}, {}", job->lab.name, job->contender.student));
    Result& result = job->contender.evaluation.result;
    try {
      if (result.device == Device::gpu && gpu_failure.empty()) require_working_gpu(job->lab.limits);
    } catch (const GraderError& error) {
      gpu_failure = error.what();
    }
    if (result.device != Device::gpu || gpu_failure.empty()) {
      check(*job, setting, true);
      continue;
    }
    result.findings.clear();
    result.checks.clear();
    result.leave_undecided(Verdict::grader_error, gpu_failure);
  }
}

// Checks share the machine. Timing has it alone, so it starts only when they are all done.
std::vector<Job> checked_jobs(const Course& course, const Submissions& submissions, const Setting& setting,
                              const std::filesystem::path& folder, Ledgers& ledgers, const Share& share) {
  std::vector<Job> jobs;
  int turn = 0;
  for (const Lab* lab : labs_handed_in(course, submissions)) {
    if (share.gpu_clock_only && lab->host_pointers) continue;
    const Ledger& ledger = ledgers[lab] = Ledger(folder, *lab, setting.machine, setting.seed);
    for (const Student& student : submissions.students) {
      if (share.count > 1 && (!student.handins.contains(lab->name) || turn++ % share.count != share.index)) continue;
      jobs.push_back(job_for(*lab, ledger, student, setting.machine));
    }
  }
  check_together(unchecked(jobs), setting);
  check_alone(unchecked(jobs), setting);
  return jobs;
}

Standings time_lab(const Lab& lab, const Ledger& ledger, std::vector<Job>& jobs, const Setting& setting,
                   const std::optional<Scoring>& scoring, const std::set<std::string>& trusted) {
  std::vector<Contender*> contenders;
  for (Job& job : jobs) {
    if (&job.lab != &lab) continue;
    job.contender.trusted = trusted.contains(job.student.key);
    contenders.push_back(&job.contender);
  }
  const Yardsticks yardsticks = hold_contest(lab, contenders, setting, scoring, ledger);
  Standings standings{lab.name, lab.title, yardsticks.reference, yardsticks.ceiling};
  for (Job& job : jobs) {
    if (&job.lab != &lab) continue;
    const Student& student = job.student;
    const Handin handin = student.handins.contains(lab.name) ? student.handins.at(lab.name) : Handin{};
    standings.entries.push_back({.student = student.key,
                                 .name = student.name,
                                 .result = job.contender.evaluation.result,
                                 .sender = student.sender,
                                 .stamp = handin.stamp,
                                 .source = handin.source});
    job.contender.evaluation.program.reset();
  }
  return standings;
}

}  // namespace

std::vector<const Lab*> labs_handed_in(const Course& course, const Submissions& submissions) {
  std::vector<const Lab*> labs;
  for (const Lab& lab : course.labs) {
    const auto has_file = [&](const Student& student) {
      const auto handin = student.handins.find(lab.name);
      return handin != student.handins.end() && !handin->second.of_any_lab;
    };
    if (std::any_of(submissions.students.begin(), submissions.students.end(), has_file)) labs.push_back(&lab);
  }
  return labs;
}

Result result_without_a_run(const Lab& lab, const Machine& machine, const Handin* handin) {
  Result result = blank_result(lab, machine);
  if (handin == nullptr) {
    result.verdict = Verdict::missing;
    return result;
  }
  result.file = handin->file;
  if (!handin->doubt.empty()) result.leave_undecided(Verdict::not_run, handin->doubt);
  if (!handin->unreadable.empty()) result.add({{Kind::compile_error, handin->unreadable}});
  return result;
}

Leaderboard grade_class(const Course& course, const Submissions& submissions, const Setting& setting,
                        const std::filesystem::path& ledgers) {
  Ledgers books;
  std::vector<Job> jobs = checked_jobs(course, submissions, setting, ledgers, books, {});
  Leaderboard leaderboard{course.title, setting.machine, {}, submissions.unused, submissions.notes};
  Marker marker(course, submissions.students, leaderboard.notes);
  for (const auto& [lab, ledger] : books) {
    marker.mark(
        *lab, leaderboard.labs.emplace_back(time_lab(*lab, ledger, jobs, setting, lab->scoring, marker.trusted(*lab))));
  }
  if (course.pseudonyms) give_pseudonyms(leaderboard, setting.seed);
  return leaderboard;
}

void grade_share(const Course& course, const Submissions& submissions, const Setting& setting,
                 const std::filesystem::path& ledgers, const Share& share) {
  Ledgers books;
  std::vector<Job> jobs = checked_jobs(course, submissions, setting, ledgers, books, share);
  for (const auto& [lab, ledger] : books) time_lab(*lab, ledger, jobs, setting, std::nullopt, {});
}

}  // namespace warplab
