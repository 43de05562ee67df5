#include "grader/student/assignment.h"

#include "common/files.h"
#include "grader/base/outputs.h"
#include "grader/compile/read_source.h"
#include "grader/config/course_rules.h"
#include "grader/config/labs.h"
#include "grader/machine/probe.h"
#include "grader/report/terminal.h"

namespace warplab {
namespace fs = std::filesystem;

Assignment open_assignment(const Installation& installation, const FileOptions& options) {
  const Lab lab = load_course_rules(installation, options.course).find(options.lab);
  const fs::path file = options.file ? fs::path(*options.file) : fs::proximate(lab.starter);
  return {lab, file, read_source(lab, file, file)};
}

Testbed testbed_for(const Invocation& invocation, const Lab& lab, const FileOptions& options) {
  Testbed testbed = invocation.testbed(options.device == DeviceChoice::emulated ? Probe::cpu_only : probe_for(lab));
  testbed.use_emulator = options.device != DeviceChoice::gpu || !testbed.machine.gpu_obstacle;
  return testbed;
}

ExitCode refuse_wrong_file(const Result& result, const std::string& treated, const Console& console) {
  console.print(result_text(result, {}, console.colour) + "Only a file that is right can be " + treated + ".\n");
  return exit_code(result);
}

std::string leave_traces(const Assignment& assignment, const Result& result) {
  std::error_code absent;
  if (equivalent(assignment.file, assignment.lab.starter, absent) && is_decided(result.verdict)) {
    History history = assignment.history();
    history.checked_sha256 = result.sha256;
    history.verdict = name_of(result.verdict);
    history.save();
  }
  for (const Finding& finding : result.findings) {
    if (finding.picture.empty()) continue;
    const std::string name = result.lab + "-wrong.png";
    try {
      write_output(name, finding.picture);
    } catch (const InputError& error) {
      return printable(std::string("  there is no picture: ") + error.what() + "\n");
    }
    return printable("  " + name + " shows " + finding.picture_caption + "\n");
  }
  return "";
}

}  // namespace warplab
