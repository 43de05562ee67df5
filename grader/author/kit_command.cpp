#include <fmt/format.h>

#include "common/text.h"
#include "grader/author/commands.h"
#include "grader/author/prebuilt.h"
#include "grader/author/spoilers.h"
#include "grader/author/student_copy.h"
#include "grader/base/outputs.h"
#include "grader/base/parallel.h"
#include "grader/compile/read_source.h"
#include "grader/compile/stripped.h"
#include "grader/config/installation.h"
#include "grader/config/labs.h"
#include "grader/course/results_folder.h"
#include "grader/course/results_layout.h"
#include "grader/machine/probe.h"
#include "grader/report/terminal.h"
#include "grader/student/remote/address.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

// Returns the labs that are left without.
std::vector<std::string> add_references(FileSet& files, const std::vector<Lab>& labs, const Testbed& testbed) {
  std::vector<std::string> objects(labs.size());
  std::vector<std::string> cpu_objects(labs.size());
  for_each_parallel(labs.size(), testbed.machine.cores, [&](std::size_t index) {
    const Lab& lab = labs[index];
    if (lab.ranked && (lab.cuda() ? testbed.installation.has_toolkit() : testbed.machine.is_x86()))
      objects[index] = stripped_object(lab, read_kit_source(lab, lab.settings.reference), testbed);
    const Lab on_cpu = on_one_core(lab);
    if (exists(lab.one_core))
      cpu_objects[index] = stripped_object(on_cpu, read_kit_source(on_cpu, lab.one_core), testbed);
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

void require_usable_address(const std::string& url) try { ServerAddress::from(url); } catch (const InputError& error) {
  throw InputError(fmt::format("the students' commands would refuse the url under [server]: {}", error.what()));
}

}  // namespace

ExitCode kit_command(const KitOptions& options, const Invocation& invocation) {
  if (invocation.installation.handed_out) throw InputError("this is already a students' copy");
  const Course course = parse_course(invocation.installation, course_file(invocation.installation, options.course));
  if (course.server.url && !options.gradescope) require_usable_address(*course.server.url);
  const fs::path out = fs::weakly_canonical(fs::absolute(options.out));
  if (exists(out / "solutions") || exists(out / seed_name) || holds_results(out)) {
    throw InputError(options.out + " holds solutions or results; give the students' copy a folder of its own");
  }
  const Audience audience = options.gradescope ? Audience::gradescope : Audience::students;
  FileSet files = student_copy(invocation.installation, course, options.course, audience);
  const Testbed testbed = invocation.testbed(Probe::cpu_only);
  if (!options.gradescope) refuse_private_course(out, files, options.course);
  refuse_worked_starters(files, options.gradescope ? std::nullopt : std::optional(out), testbed,
                         invocation.console.progress);
  files.merge(prebuilt_checker(testbed, course.labs, audience));
  prepare_folder(out);
  if (options.gradescope) {
    write_output(out / "autograder.zip", zip_bytes(gradescope_autograder(invocation.installation, files)));
    invocation.console.print(printable(fmt::format("Wrote {}\n", (out / "autograder.zip").string())));
    return exit_accepted;
  }
  const std::vector<std::string> left_out = add_references(files, course.labs, testbed);
  std::string report = fmt::format("Wrote the students' copy to {}\n", out.string());
  for (const std::string& name : write_student_copy(out, files))
    report += "  kept as it was, since someone has changed it: " + name + "\n";
  if (!left_out.empty())
    report += "  for want of nvcc or an x86-64 compiler, these labs have no reference to bench against: " +
              join(left_out, ", ") + "\n";
  invocation.console.print(printable(report));
  return exit_accepted;
}

}  // namespace warplab
