// The JSON documents. Their fields are a promise to users' scripts: add to them, but never change one.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "grader/model/leaderboard.h"
#include "grader/model/profile.h"
#include "grader/model/record.h"
#include "grader/model/similar_pair.h"

namespace warplab {

std::string check_json(const Result& result);
std::string bench_json(const Result& result, const std::optional<Timing>& reference);
std::string explain_json(const Result& result, const KernelProfile& profile, const std::string& advice);
std::string explain_json(const Result& result, const CpuProfile& profile, const Timing& timing,
                         const std::string& advice);
std::string entry_json(const Entry& entry);
std::string leaderboard_json(const Leaderboard& leaderboard);
std::string records_json(const RecordRun& run);

std::string similar_json(const std::vector<SimilarPair>& pairs);
// Gradescope's results.json.
std::string gradescope_json(const std::vector<Entry>& entries, const std::vector<double>& points,
                            const std::vector<Unused>& unused);

}  // namespace warplab
