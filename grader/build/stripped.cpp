#include "grader/build/stripped.h"

#include "common/files.h"
#include "grader/build/steps.h"
#include "grader/kit/kit.h"

namespace warplab {

std::string stripped_object(const Lab& lab, const Source& source) {
  const Workshop workshop(lab, source);
  const Words compiler = lab.cuda ? Words{kit().nvcc, "-gencode=arch=compute_75,code=compute_75",
                                          "-gencode=arch=compute_80,code=compute_80"}
                                  : Words{kit().compiler} + (lab.threads > 1 ? Words{"-fopenmp"} : Words{});
  const Words files{"-std=c++20", "-c", "source/" + source.main, "-o", "program.o"};
  const Findings errors =
      compile_errors(lab, workshop, workshop.run_tool(compiler + lab.flags + include_flags(lab) + files));
  if (!errors.empty()) throw GraderError(source.name + " does not compile: " + errors.front().message);
  workshop.output_of({"strip", "--strip-unneeded", "program.o"});
  return read_file(workshop.path("program.o"));
}

}  // namespace warplab
