// Reads one lab from its problem's lab.toml, and checks it against the folder's files and its judge.
#pragma once
#include <filesystem>
#include <string>

#include "grader/config/installation.h"
#include "grader/config/toml_table.h"
#include "grader/model/lab.h"

namespace warplab {

// Throws InputError, with the file, the line and the cause.
Lab read_lab(const Installation& installation, const std::filesystem::path& folder, const Table& problem,
             const std::string& name);

}  // namespace warplab
