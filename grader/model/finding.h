#pragma once
#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "grader/model/kind.h"

namespace warplab {

// A line of the student's code.
struct Place {
  std::string file;
  int line = 0;
  std::string text{};
  std::string remark{};  // what happened there
  int column = 0;        // from 1, if it is known
};

enum class Severity { error, warning };

struct Finding {
  Kind kind = Kind::crash;
  std::string message;
  std::string hint{};
  std::vector<Place> places{};  // the first is the one to blame
  Severity severity = Severity::error;
  std::string case_name{};
  std::size_t output_offset = 0;      // of the first wrong element, in bytes
  std::optional<int> output_index{};  // of the buffer that holds it
  std::string picture{};              // of a wrong output, as a PNG
  std::string picture_caption{};
  bool nothing_written = false;  // in any case, as with a starter
};

// This machine cannot run the file, which says nothing against it.
class CannotRun : public std::runtime_error {
 public:
  explicit CannotRun(Finding why)
      : std::runtime_error(why.message + (why.places.empty() ? "" : ", at line " + std::to_string(why.places[0].line))),
        finding(std::move(why)) {}

  Finding finding;
};

using Findings = std::vector<Finding>;

inline const Finding* first_error(const Findings& findings) {
  const auto found = std::find_if(findings.begin(), findings.end(),
                                  [](const Finding& finding) { return finding.severity == Severity::error; });
  return found == findings.end() ? nullptr : &*found;
}

inline bool has_error(const Findings& findings) { return first_error(findings) != nullptr; }

// Adds those that do not repeat the kind and line of one already there.
void add_new(Findings& findings, const Findings& more);

}  // namespace warplab
