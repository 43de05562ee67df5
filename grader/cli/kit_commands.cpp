// kit, new-lab, and the command that Gradescope's script runs.
#include <fmt/core.h>
#include <sys/prctl.h>

#include "common/text.h"
#include "grader/build/stripped.h"
#include "grader/cli/console.h"
#include "grader/cli/shared.h"
#include "grader/grading/class.h"
#include "grader/intake/read_source.h"
#include "grader/intake/submissions.h"
#include "grader/kit/kit.h"
#include "grader/kit/labs.h"
#include "grader/kit/probe.h"
#include "grader/kit/student_copy.h"
#include "grader/report/json.h"
#include "grader/report/results_folder.h"
#include "grader/report/terminal.h"
#include "grader/system/parallel.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr int gradescope_patience = 4;  // it has half a core by default

// Instructors try the labs in the starters' own files.
void refuse_solved_starters(const FileSet& files, const Machine& machine) {
  std::vector<Lab> labs = load_labs();
  std::erase_if(labs, [&](const Lab& lab) { return !files.contains(lab.starter.lexically_relative(kit().root)); });
  for_each_parallel(labs.size(), machine.cores, [&](std::size_t index) {
    const Source starter = read_kit_source(labs[index], labs[index].starter);
    show_progress("checking that " + starter.name + " is unsolved");
    if (evaluate(labs[index], starter, machine, Seed()).result.verdict != Verdict::accepted) return;
    throw InputError(starter.name + " has been filled in, and would give the answer away; put the starter back first");
  });
}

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
  if (exists(out / "solutions") || exists(out / "secret.seed")) {
    throw InputError(options.out + " holds solutions or results; give the students' copy a folder of its own");
  }
  FileSet files = student_copy(course, options.course);
  const Machine machine = probe_machine(false);
  refuse_solved_starters(files, machine);
  prepare_results_folder(out);
  if (options.gradescope) {
    write_zip(out / "autograder.zip", gradescope_autograder(files));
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
  const Choice choice = find_handins(options.submissions, course.labs);
  const Machine machine = probe_machine(false);
  const Scratch folder;
  const Seed seed = Seed::stored_in(folder.path() / "seed");
  remove(folder.path() / "seed");
  std::vector<Entry> entries;
  std::vector<double> points;
  for (Lab& lab : course.labs) {
    for (int* seconds : {&lab.limits.compile_seconds, &lab.limits.small_call_seconds, &lab.limits.call_seconds})
      *seconds *= gradescope_patience;
    const auto handin = choice.handins.find(lab.name);
    const bool present = handin != choice.handins.end();
    const Result result = present && handin->second.source
                              ? evaluate(lab, *handin->second.source, machine, seed).result
                              : result_without_a_run(lab, machine, present ? &handin->second : nullptr);
    entries.push_back({"", "", result});
    points.push_back(lab.scoring.points);
  }
  print(gradescope_json(entries, points, choice.unused));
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
    prepare_results_folder(file.parent_path());
    write_file(file, replace_all(read_file(entry), "new_lab", options.lab));
  }
  print(
      printable(fmt::format("Wrote {}, a working reduction lab to change into yours.\nTry ./warplab check {}; "
                            "docs/new-lab.md says what each file does.\n",
                            fs::proximate(folder).string(), options.lab)));
  return exit_accepted;
}

}  // namespace warplab
