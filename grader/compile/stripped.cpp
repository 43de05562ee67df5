#include "grader/compile/stripped.h"

#include <fmt/format.h>

#include <set>

#include "common/files.h"
#include "grader/compile/steps.h"
#include "grader/config/installation.h"
#include "grader/machine/toolkit.h"

namespace warplab {

namespace {

// PTX, which the student's driver compiles, for the oldest card that this toolkit knows and for Turing and Ampere.
Words portable_nvcc(const Testbed& testbed) {
  const std::vector<int> known = probe_toolkit(testbed.installation, testbed.stop).capabilities;
  Words line{testbed.installation.nvcc, "-Wno-deprecated-gpu-targets"};
  for (const int capability : std::set{known.empty() ? 75 : known.front(), 75, 80})
    line.push_back(fmt::format("-gencode=arch=compute_{0},code=compute_{0}", capability));
  return line;
}

}  // namespace

std::string stripped_object(const Lab& lab, const Source& source, const Testbed& testbed) {
  const BuildFolder build_folder(lab, source, testbed);
  const Words compiler =
      lab.cuda() ? portable_nvcc(testbed)
                 : Words{testbed.installation.compiler} + (lab.settings.threads > 1 ? Words{"-fopenmp"} : Words{});
  const Words files{"-std=c++20", "-c", "source/" + source.main, "-o", "program.o"};
  const Findings errors =
      compile_errors(lab, build_folder, build_folder.run_tool(compiler + lab.flags + include_flags(lab) + files));
  if (!errors.empty()) throw GraderError(source.name + " does not compile: " + errors.front().message);
  build_folder.output_of({"strip", "--strip-unneeded", "program.o"});
  return read_file(build_folder.path("program.o"));
}

}  // namespace warplab
