#include "grader/course/contenders.h"

#include <algorithm>
#include <map>

#include "grader/compile/read_source.h"
#include "grader/course/counted_attempts.h"
#include "grader/course/ledger.h"
#include "grader/course/scoring.h"

namespace warplab {
namespace {

// Whether it is accepted, and then its speed, or else its partial points.
using Merit = std::pair<bool, double>;

std::optional<Merit> merit_of(const Attempt& attempt, const Lab& lab, const std::string& rules) {
  const std::optional<Receipt>& receipt = attempt.submission->receipt;
  if (!receipt || attempt.stored == nullptr || attempt.stored->rules != rules) return std::nullopt;
  const Result result = result_of(attempt, lab);
  if (!is_decided(result.verdict)) return std::nullopt;
  if (result.verdict == Verdict::accepted) {
    if (!lab.ranked) return Merit{true, 0};
    return receipt->ratio ? std::optional(Merit{true, -*receipt->ratio}) : std::nullopt;
  }
  const double points = score_of({"", "", result}, lab.settings.scoring, 1)->points;
  return Merit{false, points > 0 && !is_starter(*attempt.submission->source, lab) ? points : 0};
}

}  // namespace

std::vector<const Attempt*> contenders_among(const std::vector<const Attempt*>& attempts, const Lab& lab) {
  if (std::count_if(attempts.begin(), attempts.end(),
                    [](const Attempt* each) { return each->submission->receipt.has_value(); }) < 2)
    return attempts;
  const std::string rules = rules_fingerprint(lab);
  std::map<int, std::pair<Merit, const Attempt*>> best;  // by days late
  std::vector<const Attempt*> contenders = attempts;
  for (const Attempt* attempt : attempts) {
    const std::optional<Merit> merit = merit_of(*attempt, lab, rules);
    if (!merit) continue;
    const auto [rival, is_first] = best.try_emplace(attempt->days_late, *merit, attempt);
    if (is_first) continue;
    // Of equals the later wins, since its feedback is the more useful.
    const bool wins = *merit >= rival->second.first;
    std::erase(contenders, wins ? rival->second.second : attempt);
    if (wins) rival->second = {*merit, attempt};
  }
  return contenders;
}

}  // namespace warplab
