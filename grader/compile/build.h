// From a source to a program: compile, check the signatures and the rules, link.
#pragma once
#include <optional>
#include <string>
#include <variant>

#include "grader/compile/program.h"
#include "grader/machine/testbed.h"
#include "grader/model/lab.h"

namespace warplab {

struct Build {
  std::optional<Program> program{};  // absent when there are errors
  Findings errors{};
  Findings missing_techniques{};  // reported only if the answers are right

  void add(const Findings& findings);
};

// A yardstick (a reference, a ceiling or a peer) is free of the lab's rules. A peer also gets its libraries.
enum class Purpose { submission, yardstick, peer };

// A yardstick may also be an object file.
Build build(const Lab& lab, const Source& source, const Testbed& testbed, Purpose purpose = Purpose::submission);

// The same for a file that is known to build. Throws GraderError if it does not.
Program program_from(const Lab& lab, const Source& source, const Testbed& testbed, Purpose purpose);

// A forwarded program, linked again to open the GPU by itself. Throws GraderError.
Program with_real_runtime(const Lab& lab, Program program);

// The flags that a file is compiled with.
std::vector<std::string> compile_flags(const Lab& lab, const Testbed& testbed);

struct SanitizedProgram {
  Program program;
  bool has_ubsan;
};

class NoSanitizerLibraries : public GraderError {
 public:
  using GraderError::GraderError;
};

enum class SanitizedFor { checking, debugging };

// The same file under AddressSanitizer and, if it builds with that too, UBSan. It is optimised no more than it needs to
// build. Returns what the compiler says if it does not build at all.
std::variant<SanitizedProgram, Finding> build_sanitized(const Lab& lab, const Program& plain, SanitizedFor use);

}  // namespace warplab
