#include "grader/cli/assignment.h"

#include "common/files.h"
#include "grader/base/outputs.h"
#include "grader/cli/console.h"
#include "grader/cli/shared.h"
#include "grader/intake/read_source.h"
#include "grader/kit/course.h"
#include "grader/kit/labs.h"
#include "grader/kit/probe.h"
#include "grader/report/terminal.h"

namespace warplab {
namespace fs = std::filesystem;

Assignment open_assignment(const Options& options) {
  const Lab lab = find_lab(load_course(options.course).labs, options.lab);
  const fs::path file = options.file ? fs::path(*options.file) : fs::proximate(lab.starter);
  return {lab, file, read_source(lab, file, file)};
}

Machine machine_for(const Lab& lab, const Options& options) {
  const bool emulated = options.device == "emulated";
  if (emulated && options.no_emulator) throw InputError("--device emulated and --no-emulator exclude each other");
  Machine machine = probe_machine(lab.cuda && !emulated);
  machine.emulator = !options.no_emulator && (options.device != "gpu" || machine.gpu_obstacle.empty());
  return machine;
}

int refuse_wrong_file(const Result& result, const std::string& treated) {
  print(result_text(result, {}, wants_colour()) + "Only a file that is right can be " + treated + ".\n");
  return exit_code(result);
}

std::string leave_traces(const Assignment& assignment, const Result& result) {
  std::error_code absent;
  if (equivalent(assignment.file, assignment.lab.starter, absent) && is_decided(result.verdict)) {
    Journal journal = assignment.journal();
    journal.checked_sha256 = result.sha256;
    journal.verdict = name_of(result.verdict);
    journal.save();
  }
  for (const Finding& finding : result.findings) {
    if (finding.picture.empty()) continue;
    const std::string name = result.lab + "-wrong.png";
    try {
      write_output(name, finding.picture);
    } catch (const InputError& error) {
      return printable(std::string("  there is no picture: ") + error.what() + "\n");
    }
    return "  " + name + " shows " + finding.picture_caption + "\n";
  }
  return "";
}

}  // namespace warplab
