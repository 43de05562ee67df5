#pragma once
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "grader/model/lab.h"
#include "grader/model/source.h"

namespace warplab {

// Given a path among a student's files, gives where that file's bytes are, or nothing.
using Finder = std::function<std::optional<std::filesystem::path>(const std::filesystem::path&)>;

// Reads the file that `find` knows as `name`, and the headers that it includes with quotes. Throws InputError.
Source read_source(const Lab& lab, const std::filesystem::path& name, const std::string& shown_name,
                   const Finder& find);

// The same for a file on disk, with the headers in or below its folder.
Source read_source(const Lab& lab, const std::filesystem::path& path, const std::string& shown_name);

// One of the kit's own files, which may be a compiled one.
Source read_kit_source(const Lab& lab, const std::filesystem::path& path);

bool is_starter(const Source& source, const Lab& lab);

// The same however the files were saved: with a byte-order mark, as UTF-16, or with other line ends.
std::string sha256_of(const Source& source);

}  // namespace warplab
