#pragma once
#include <string>

#include "grader/model/leaderboard.h"
#include "grader/report/templates.h"

namespace warplab {

// The pseudonym or name of the student, or of their group.
const std::string& shown_name(const Entry& entry);

// One file that needs no network and no script, from the templates in assets/page.
std::string leaderboard_page(const Templates& templates, const Leaderboard& leaderboard);

// What may be published: the accepted entries, by name or pseudonym, with their ranks and times and nothing else.
Leaderboard public_part(const Leaderboard& leaderboard);

}  // namespace warplab
