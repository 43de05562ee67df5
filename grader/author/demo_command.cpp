#include "common/input_error.h"
#include "grader/author/commands.h"
#include "grader/author/example_class.h"
#include "grader/config/installation.h"
#include "grader/config/labs.h"
#include "grader/course/commands.h"
#include "grader/course/results_folder.h"

namespace warplab {
namespace fs = std::filesystem;

ExitCode demo_command(const DemoOptions& options, const Invocation& invocation) {
  if (invocation.installation.handed_out) throw InputError("a students' copy of the kit has no example class");
  const fs::path examples = fs::path(options.out) / "example-class";
  if (holds_results(options.out) && !fs::exists(examples))
    throw InputError(options.out + " holds the results of a real class; give the demo another folder");
  prepare_folder(examples);
  write_example_class(examples, load_labs(invocation.installation));
  GradeOptions grading;
  grading.out = options.out;
  grading.sandbox_optional = true;
  grading.submissions = examples;
  grading.course = invocation.installation.root / "assets" / "course.toml";
  return grade_command(grading, invocation);
}

}  // namespace warplab
