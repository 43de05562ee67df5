// kit, new-lab, and the command that Gradescope's script runs.
#include <fmt/core.h>
#include <sys/prctl.h>

#include "common/text.h"
#include "grader/author/spoilers.h"
#include "grader/author/student_copy.h"
#include "grader/base/outputs.h"
#include "grader/base/parallel.h"
#include "grader/build/stripped.h"
#include "grader/cli/console.h"
#include "grader/cli/shared.h"
#include "grader/course/results_folder.h"
#include "grader/course/results_layout.h"
#include "grader/course/submissions.h"
#include "grader/intake/read_source.h"
#include "grader/judge/case_survey.h"
#include "grader/kit/kit.h"
#include "grader/kit/labs.h"
#include "grader/kit/probe.h"
#include "grader/ranking/standings.h"
#include "grader/report/json.h"
#include "grader/report/terminal.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr int gradescope_patience = 4;  // it has half a core by default

// Returns the labs that are left without.
std::vector<std::string> add_references(FileSet& files, const std::vector<Lab>& labs, const Machine& machine) {
  std::vector<std::string> objects(labs.size());
  std::vector<std::string> cpu_objects(labs.size());
  for_each_parallel(labs.size(), machine.cores, [&](std::size_t index) {
    const Lab& lab = labs[index];
    if (lab.ranked && (lab.cuda ? !kit().nvcc.empty() : machine.is_x86()))
      objects[index] = stripped_object(lab, read_kit_source(lab, lab.reference));
    const Lab on_cpu = on_one_core(lab);
    if (exists(lab.one_core)) cpu_objects[index] = stripped_object(on_cpu, read_kit_source(on_cpu, lab.one_core));
  });
  std::vector<std::string> left_out;
  for (std::size_t index = 0; index < labs.size(); ++index) {
    if (!labs[index].ranked) continue;
    if (!cpu_objects[index].empty()) files["references/" + labs[index].name + ".cpu.o"] = {cpu_objects[index]};
    if (objects[index].empty()) {
      left_out.push_back(labs[index].name);
    } else {
      files["references/" + labs[index].name + ".o"] = {objects[index]};
    }
  }
  return left_out;
}

Entry gradescope_entry(const Lab& lab, const std::vector<Submission>& files, const Machine& machine, const Seed& seed) {
  const auto file =
      std::find_if(files.begin(), files.end(), [&](const Submission& each) { return each.lab == lab.name; });
  Entry entry{"", "", blank_result(lab, machine)};
  if (file == files.end()) {
    entry.result.verdict = Verdict::missing;
  } else if (!file->source) {
    entry.result.leave_undecided(Verdict::not_run, file->file + ": " + file->reason);
  } else {
    entry.result = evaluate(lab, *file->source, machine, seed).result;
    entry.is_starter = is_starter(*file->source, lab);
    if (lab.scoring.counts_cases() && failed_when_run(entry.result)) {
      if (const auto survey = survey_cases(lab, *file->source, machine, seed)) entry.result.cases = survey->count;
    }
  }
  entry.score = score_of(entry, lab.scoring, 1);
  return entry;
}

void require_free_name(const std::string& name) {
  const bool well_formed = !name.empty() && std::islower(static_cast<unsigned char>(name[0])) != 0 &&
                           name.size() <= 40 &&
                           name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
  if (!well_formed) throw InputError("a lab's name is a small letter, then small letters, digits and underscores");
  // It also names a header, and a target of the build.
  std::vector<std::string> taken =
      words("all clean test help install package solutions experiments fairness warplab judge call cuda");
  for (const Lab& lab : load_labs()) taken.push_back(lab.name);
  if (std::count(taken.begin(), taken.end(), name) > 0 || exists(kit().root / "labs" / name) ||
      exists(kit().root / "common" / (name + ".h")) || fs::exists("/usr/include/" + name + ".h")) {
    throw InputError(fmt::format("the name '{}' is taken", name));
  }
}

}  // namespace

int kit_command(const Options& options) {
  if (kit().handed_out) throw InputError("this is already a students' copy");
  const Course course = load_course(options.course);
  const fs::path out = fs::weakly_canonical(fs::absolute(options.out));
  if (exists(out / "solutions") || exists(out / seed_name) || holds_results(out)) {
    throw InputError(options.out + " holds solutions or results; give the students' copy a folder of its own");
  }
  FileSet files = student_copy(course, options.course);
  const Machine machine = probe_machine(false);
  if (!options.gradescope) refuse_private_course(out, files, options.course);
  refuse_worked_starters(files, options.gradescope ? std::nullopt : std::optional(out), machine, show_progress);
  prepare_folder(out);
  if (options.gradescope) {
    write_output(out / "autograder.zip", zip_bytes(gradescope_autograder(files)));
    print(printable(fmt::format("Wrote {}\n", (out / "autograder.zip").string())));
    return exit_accepted;
  }
  const std::vector<std::string> left_out = add_references(files, course.labs, machine);
  std::string report = fmt::format("Wrote the students' copy to {}\n", out.string());
  for (const std::string& name : write_student_copy(out, files))
    report += "  kept as it was, since someone has changed it: " + name + "\n";
  if (!left_out.empty())
    report += "  for want of nvcc or an x86-64 compiler, these labs have no reference to bench against: " +
              join(left_out, ", ") + "\n";
  print(printable(report));
  return exit_accepted;
}

int gradescope_command(const Options& options) {
  // The student's code runs as the same user, and must not reach this process or its output.
  prctl(PR_SET_DUMPABLE, 0);
  Course course = load_course(options.course);
  const std::vector<Submission> files = read_own_submissions(options.submissions.value(), course.labs);
  const Machine machine = probe_machine(false);
  const Scratch folder;
  const Seed seed = Seed::stored_in(folder.path() / "seed");
  remove(folder.path() / "seed");
  std::vector<Entry> entries;
  std::vector<double> points;
  for (Lab& lab : course.labs) {
    for (int* seconds : {&lab.limits.compile_seconds, &lab.limits.small_call_seconds, &lab.limits.call_seconds})
      *seconds *= gradescope_patience;
    entries.push_back(gradescope_entry(lab, files, machine, seed));
    points.push_back(lab.scoring.points);
  }
  std::vector<Unused> unused;
  for (const Submission& file : files) {
    if (!file.counts_for_mark()) unused.push_back({file.file, file.reason});
  }
  print(gradescope_json(entries, points, unused));
  return exit_accepted;
}

int new_lab_command(const Options& options) {
  if (kit().handed_out || lies_in(kit().root, kit().programs.parent_path())) {
    throw InputError("a lab is built with the kit, so run new-lab in a checkout of it");
  }
  require_free_name(options.lab);
  const fs::path pattern = kit().root / "assets/new_lab";
  const fs::path folder = kit().root / "labs" / options.lab;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(pattern)) {
    if (!entry.is_regular_file()) continue;
    const fs::path file =
        folder / replace_all(entry.path().lexically_relative(pattern).string(), "new_lab", options.lab);
    prepare_folder(file.parent_path());
    write_file(file, replace_all(read_file(entry), "new_lab", options.lab));
  }
  print(
      printable(fmt::format("Wrote {}, a working reduction lab to change into yours.\nTry ./warplab check {}; "
                            "docs/new-lab.md says what each file does.\n",
                            fs::proximate(folder).string(), options.lab)));
  return exit_accepted;
}

}  // namespace warplab
