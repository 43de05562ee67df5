// Phrases that the terminal and the page share.
#pragma once
#include <map>
#include <string>

#include "grader/model/leaderboard.h"

namespace warplab {

std::string duration_text(double us);
std::string points_text(double points);
// As in 3 accepted, 1 missing.
std::string counts_text(const std::map<Verdict, int>& verdicts);
std::string rate_text(const Timing& timing);
std::string machine_text(const Machine& machine);

// One line on why a file has no rank; empty when the verdict says it all.
std::string explanation(const Result& result);
// Why a time is held or less sure than usual; empty when it is neither.
std::string caveats(const Timing& timing);

// Why the score is not simply points and bonus; empty if it is.
std::string score_remark(const Score& score);

}  // namespace warplab
