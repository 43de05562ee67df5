#pragma once
#include <map>
#include <string>

#include "grader/check/seed.h"
#include "grader/course/semester.h"

namespace warplab {

// Draws one for each student and group that has none. It follows from the seed, and holds no part of any real name.
void draw_pseudonyms(Semester& semester, const Seed& seed);

void show_pseudonyms(Leaderboard& leaderboard, const std::map<std::string, std::string>& pseudonyms);

}  // namespace warplab
