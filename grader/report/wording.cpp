#include "grader/report/wording.h"

#include <fmt/format.h>

#include <cmath>

#include "common/text.h"

namespace warplab {
namespace {

std::string three_digits(double value) { return fmt::format("{:.{}f}", value, value < 10 ? 2 : value < 100 ? 1 : 0); }

}  // namespace

std::string duration_text(double us) {
  if (us < 1e3) return three_digits(us) + " µs";
  return us < 1e6 ? three_digits(us / 1e3) + " ms" : three_digits(us / 1e6) + " s";
}

std::string points_text(double points) { return fmt::format("{:.10g}", std::round(1e4 * points) / 1e4); }

std::string counts_text(const std::map<Verdict, int>& verdicts) {
  std::vector<std::string> counts;
  counts.reserve(verdicts.size());
  for (const auto& [verdict, count] : verdicts) counts.push_back(fmt::format("{} {}", count, name_of(verdict)));
  return join(counts, ", ");
}

std::string rate_text(const Timing& timing) {
  if (timing.rate < 1e6) return fmt::format("{} {}", three_digits(timing.rate), timing.unit);
  return fmt::format("{} million {}", three_digits(timing.rate / 1e6), timing.unit);
}

std::string machine_text(const Machine& machine) {
  if (!machine.gpu) return machine.cpu;
  return fmt::format("{}{}; {}", machine.gpu->name, machine.toolkit ? ", CUDA " + *machine.toolkit : "", machine.cpu);
}

std::string caveats(const Timing& timing) {
  return timing.held ? "its time is held for the instructor: " + *timing.held : join(timing.flags, "; ");
}

std::string score_remark(const Score& score) {
  if (score.override) return "set by the instructor: " + score.override_reason;
  std::vector<std::string> parts;
  if (score.bonus_pending) parts.emplace_back("bonus pending");
  if (score.days_late > 0)
    parts.push_back(fmt::format("{} day{} late", score.days_late, score.days_late > 1 ? "s" : ""));
  return join(parts, "; ");
}

std::string explanation(const Result& result) {
  if (result.timing) return caveats(*result.timing);
  if (result.verdict == Verdict::accepted && result.ranked && result.device == Device::emulated) {
    return "in the emulator, so not timed and the bonus is pending: " + result.fallback;
  }
  const Finding* const error = first_error(result.findings);
  if (!result.reason.empty() || error == nullptr) return result.reason;
  const std::string line = error->places.empty() ? "" : fmt::format("line {}: ", error->places[0].line);
  return line + error->message.substr(0, error->message.find('\n'));
}

}  // namespace warplab
