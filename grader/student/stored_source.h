// A source kept in a folder, as it was compiled.
#pragma once
#include <filesystem>
#include <optional>
#include <string>

#include "grader/model/source.h"

namespace warplab {

// Removes whatever else the folder holds.
void store_source(const std::filesystem::path& folder, const Source& source);

// Nothing unless it still has that hash.
std::optional<Source> read_stored_source(const std::filesystem::path& folder, const std::string& name,
                                         const std::string& sha256);

}  // namespace warplab
