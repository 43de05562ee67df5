#include "grader/compile/stripped.h"

#include "common/files.h"
#include "grader/compile/steps.h"
#include "grader/config/installation.h"

namespace warplab {

std::string stripped_object(const Lab& lab, const Source& source) {
  const BuildFolder build_folder(lab, source);
  const Words compiler = lab.cuda() ? Words{installation().nvcc, "-gencode=arch=compute_75,code=compute_75",
                                            "-gencode=arch=compute_80,code=compute_80"}
                                    : Words{installation().compiler} + (lab.threads > 1 ? Words{"-fopenmp"} : Words{});
  const Words files{"-std=c++20", "-c", "source/" + source.main, "-o", "program.o"};
  const Findings errors =
      compile_errors(lab, build_folder, build_folder.run_tool(compiler + lab.flags + include_flags(lab) + files));
  if (!errors.empty()) throw GraderError(source.name + " does not compile: " + errors.front().message);
  build_folder.output_of({"strip", "--strip-unneeded", "program.o"});
  return read_file(build_folder.path("program.o"));
}

}  // namespace warplab
