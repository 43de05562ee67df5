#include "grader/grading/class.h"

#include <fmt/core.h>

#include <atomic>

#include "common/text.h"
#include "grader/intake/read_source.h"
#include "grader/ranking/standings.h"
#include "grader/system/parallel.h"

namespace warplab {
namespace {

struct Job {
  const Lab& lab;
  const Student& student;
  Evaluation evaluation{};

  bool handed_in() const { return student.files.contains(lab.name); }
};

Evaluation evaluate_job(const Job& job, const Submissions& submissions, const Setting& setting) {
  Evaluation unread{blank_result(job.lab, setting.machine), {}};
  if (!job.handed_in()) {
    unread.result.verdict = Verdict::missing;
    return unread;
  }
  const auto& files = job.student.files.at(job.lab.name);
  if (files.size() > 1) {
    const std::vector<std::string> names(files.begin(), files.end());
    unread.result.leave_undecided(Verdict::not_run, to_utf8("more than one file could be meant: " + join(names, ", ")));
    return unread;
  }
  unread.result.file = to_utf8(files[0].string());
  try {
    const Source source = read_source(job.lab, submissions.folder / files[0], files[0]);
    return evaluate(job.lab, source, setting.machine, setting.seed);
  } catch (const InputError& error) {
    unread.result.add(
        {{Kind::compile_error, to_utf8(replace_all(error.what(), (submissions.folder / "").string(), ""))}});
    return unread;
  }
}

// What a crowded machine can cause. On a GPU, another student's endless kernel or huge allocation is enough.
bool deserves_retry(const Job& job) {
  const Result& result = job.evaluation.result;
  const Finding* const error = first_error(result.findings);
  const bool crowded_out = error != nullptr && (error->kind == Kind::timeout || error->kind == Kind::out_of_memory);
  return result.verdict == Verdict::grader_error || (job.lab.cuda && crowded_out);
}

int workers_for(const Machine& machine) {
  if (!machine.gpu) return machine.cores;
  return machine.gpu->exclusive ? 1 : std::clamp(machine.gpu->memory_mib / 1024, 1, machine.cores);
}

void check_all(std::vector<Job>& jobs, const Submissions& submissions, const Setting& setting) {
  const auto files = std::count_if(jobs.begin(), jobs.end(), [](const Job& job) { return job.handed_in(); });
  std::atomic<int> done{0};
  for_each_parallel(jobs.size(), workers_for(setting.machine), [&](std::size_t index) {
    Job& job = jobs[index];
    job.evaluation = evaluate_job(job, submissions, setting);
    if (!job.handed_in()) return;
    setting.progress(fmt::format("checked {} of {}: {}, {}: {}", ++done, files, job.lab.name, job.student.name,
                                 name_of(job.evaluation.result.verdict)));
  });
  for (Job& job : jobs) {
    if (!deserves_retry(job)) continue;
    setting.progress(fmt::format("checking again, alone: {}, {}", job.lab.name, job.student.name));
    job.evaluation = evaluate_job(job, submissions, setting);
  }
}

Standings rank_lab(const Lab& lab, std::vector<Job>& jobs, const Scoring& scoring, const Setting& setting) {
  std::vector<Evaluation*> evaluations;
  for (Job& job : jobs) {
    if (&job.lab == &lab) evaluations.push_back(&job.evaluation);
  }
  const double tie_factor = scoring.tie_factor(lab.host_pointers);
  const Yardsticks yardsticks = hold_contest(lab, evaluations, setting, tie_factor);
  Standings standings{lab.name, lab.title, yardsticks.reference, yardsticks.ceiling};
  for (Job& job : jobs) {
    if (&job.lab != &lab) continue;
    standings.entries.push_back({job.student.name, job.student.name, job.evaluation.result});
    job.evaluation.program.reset();
  }
  rank_and_score(standings.entries, scoring, tie_factor);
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

Leaderboard grade_class(const Course& course, const Submissions& submissions, const Setting& setting) {
  const std::vector<const Lab*> labs = labs_handed_in(course, submissions);
  std::vector<Job> jobs;
  for (const Lab* lab : labs) {
    for (const Student& student : submissions.students) jobs.push_back({*lab, student});
  }
  // Checks share the machine. Timing has it alone, so it starts only when they are all done.
  check_all(jobs, submissions, setting);
  Leaderboard leaderboard{course.title, setting.machine, {}, submissions.unused};
  for (const Lab* lab : labs) leaderboard.labs.push_back(rank_lab(*lab, jobs, course.scoring, setting));
  return leaderboard;
}

}  // namespace warplab
