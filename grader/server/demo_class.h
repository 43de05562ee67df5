// The example class as a server's: its students hand in their files while the leaderboard is watched.
#pragma once
#include <filesystem>
#include <string>

#include "grader/server/commands.h"
#include "grader/server/service.h"
#include "grader/server/tokens.h"

namespace warplab::server {

// Writes the class's files and its roster into the folder.
ClassFiles write_demo_class(const Installation& installation, const std::filesystem::path& folder);

// Queues the files, behind whatever the user sends. Returns a text with tokens to try.
std::string start_demo_class(Service& service, Tokens& tokens, const std::filesystem::path& folder);

}  // namespace warplab::server
