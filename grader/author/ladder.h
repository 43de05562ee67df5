// Orders one lab's rows of `warplab records`, and holds them against its targets.
#pragma once
#include <vector>

#include "grader/model/lab.h"
#include "grader/model/record.h"

namespace warplab {

// Slowest first, then the ceiling, then the absent. The fastest step becomes the record if it beats the reference.
std::vector<Record> order_ladder(std::vector<Record> records);

// `records` may hold other labs' rows too.
std::vector<Achievement> achievements_of(const Lab& lab, const std::vector<Record>& records);

}  // namespace warplab
