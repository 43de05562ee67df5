// The contents of the live files; docs/server-api.md shows them.
#pragma once
#include <map>
#include <string>

#include "grader/course/contest.h"

namespace warplab::server {

// By their names.
std::map<std::string, std::string> live_views(const Semester& semester, const Contests& contests);

}  // namespace warplab::server
