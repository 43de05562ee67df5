#include "grader/model/finding.h"

namespace warplab {
namespace {

bool repeats(const Finding& earlier, const Finding& later) {
  if (earlier.kind != later.kind || earlier.severity != later.severity) return false;
  if (earlier.places.empty() || later.places.empty()) return earlier.message == later.message;
  return earlier.places[0].file == later.places[0].file && earlier.places[0].line == later.places[0].line;
}

}  // namespace

void add_new(Findings& findings, const Findings& more) {
  for (const Finding& finding : more) {
    if (std::none_of(findings.begin(), findings.end(), [&](const Finding& old) { return repeats(old, finding); })) {
      findings.push_back(finding);
    }
  }
}

}  // namespace warplab
