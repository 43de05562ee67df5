#pragma once
#include "grader/judge/seed.h"
#include "grader/model/leaderboard.h"

namespace warplab {

// Each follows from the seed and the student's key, and holds no part of any real name.
void give_pseudonyms(Leaderboard& leaderboard, const Seed& seed);

}  // namespace warplab
