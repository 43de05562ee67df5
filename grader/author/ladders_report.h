// A run of `warplab records` as charts and tables.
#pragma once
#include <string>
#include <string_view>

#include "grader/model/record.h"

namespace warplab {

std::string ladders_text(const RecordRun& run);

// Rewrites what stands between each pair of markers in a Markdown page: <!-- records: PART --> and <!-- end -->.
// PART is `targets` or `ladders`. Throws InputError when the page has no such pair.
std::string with_tables(std::string page, const RecordRun& run);

}  // namespace warplab
