// What the judge's files share.
#pragma once
#include "common/problem.h"

namespace warplab::spmv {

// How the entries are shared out among the rows.
enum class Rows : int { power_law, equal, one_long, from_a_file };

Call make_call(int rows, int entries, Rows shape);

FileCase read_matrix_market(const Parameters& parameters, const FileRequest& request);

}  // namespace warplab::spmv
