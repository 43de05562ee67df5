#include "grader/grading/class.h"

#include <fmt/core.h>

#include <atomic>
#include <map>

#include "common/text.h"
#include "grader/intake/read_source.h"
#include "grader/kit/gpu_health.h"
#include "grader/ranking/standings.h"
#include "grader/system/parallel.h"

namespace warplab {
namespace {

struct Job {
  const Lab& lab;
  const Ledger& ledger;
  Contender contender;
  bool checked = true;
};

// With the file read, and its verdict if it needs no check or has had one.
Job job_for(const Lab& lab, const Ledger& ledger, const Student& student, const Submissions& submissions,
            const Machine& machine) {
  Job job{lab, ledger, {.evaluation = {blank_result(lab, machine), {}}, .student = student.name}};
  Result& result = job.contender.evaluation.result;
  if (!student.files.contains(lab.name)) {
    result.verdict = Verdict::missing;
    return job;
  }
  const auto& files = student.files.at(lab.name);
  if (files.size() > 1) {
    const std::vector<std::string> names(files.begin(), files.end());
    result.leave_undecided(Verdict::not_run, to_utf8("more than one file could be meant: " + join(names, ", ")));
    return job;
  }
  result.file = to_utf8(files[0].string());
  try {
    const auto owns = [&](const auto& header) { return may_include(submissions, files[0], header); };
    job.contender.source = read_source(lab, submissions.folder / files[0], files[0], owns);
  } catch (const InputError& error) {
    result.add({{Kind::compile_error, to_utf8(replace_all(error.what(), (submissions.folder / "").string(), ""))}});
    return job;
  }
  const std::optional<Sheet> sheet = ledger.read(student.name, job.contender.source);
  job.checked = sheet.has_value();
  if (sheet) std::tie(result, job.contender.series) = std::tie(sheet->result, sheet->series);
  return job;
}

// A verdict that the other files may have caused is final only if the file had the machine to itself.
void check(Job& job, const Setting& setting, bool alone) {
  Contender& contender = job.contender;
  contender.evaluation = evaluate(job.lab, contender.source, setting.machine, setting.seed);
  const Result& result = contender.evaluation.result;
  const Finding* const error = first_error(result.findings);
  const bool unsure = !alone && error != nullptr && may_be_anothers_doing(error->kind);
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

Standings rank_lab(const Lab& lab, const Ledger& ledger, std::vector<Job>& jobs, const Scoring& scoring,
                   const Setting& setting) {
  std::vector<Contender*> contenders;
  for (Job& job : jobs) {
    if (&job.lab == &lab) contenders.push_back(&job.contender);
  }
  const Yardsticks yardsticks = hold_contest(lab, contenders, setting, scoring, ledger);
  Standings standings{lab.name, lab.title, yardsticks.reference, yardsticks.ceiling};
  for (Contender* contender : contenders) {
    standings.entries.push_back({contender->student, contender->student, contender->evaluation.result});
    contender->evaluation.program.reset();
  }
  rank_and_score(standings.entries, scoring, scoring.tie_factor(lab.host_pointers));
  return standings;
}

}  // namespace

std::vector<const Lab*> labs_handed_in(const Course& course, const Submissions& submissions) {
  std::vector<const Lab*> labs;
  for (const Lab& lab : course.labs) {
    const auto has_file = [&](const Student& student) { return student.files.contains(lab.name); };
    if (std::any_of(submissions.students.begin(), submissions.students.end(), has_file)) labs.push_back(&lab);
  }
  return labs;
}

Leaderboard grade_class(const Course& course, const Submissions& submissions, const Setting& setting,
                        const std::filesystem::path& ledgers) {
  const std::vector<const Lab*> labs = labs_handed_in(course, submissions);
  std::map<const Lab*, Ledger> books;
  std::vector<Job> jobs;
  for (const Lab* lab : labs) {
    const Ledger& ledger = books[lab] = Ledger(ledgers, *lab, setting.machine, setting.seed);
    for (const Student& student : submissions.students) {
      jobs.push_back(job_for(*lab, ledger, student, submissions, setting.machine));
    }
  }
  // Checks share the machine. Timing has it alone, so it starts only when they are all done.
  check_together(unchecked(jobs), setting);
  check_alone(unchecked(jobs), setting);
  Leaderboard leaderboard{course.title, setting.machine, {}, submissions.unused};
  for (const Lab* lab : labs) leaderboard.labs.push_back(rank_lab(*lab, books[lab], jobs, course.scoring, setting));
  return leaderboard;
}

}  // namespace warplab
