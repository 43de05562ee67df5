// What a file is, by its name.
#pragma once
#include <filesystem>
#include <string>

namespace warplab {

bool is_source(const std::filesystem::path& path);
bool is_header(const std::filesystem::path& path);
bool is_text_file(const std::filesystem::path& path);
bool is_notebook(const std::filesystem::path& path);
bool is_notebook_cell(const std::filesystem::path& path);
bool is_archive(const std::filesystem::path& path);

// These are opened as if they were folders.
inline bool is_container(const std::filesystem::path& path) { return is_archive(path) || is_notebook(path); }

// Notepad, and systems that take only text files, turn lab.cu into lab.cu.txt. This undoes that.
std::filesystem::path without_txt(const std::filesystem::path& path);

// The name without its extension, which for .tar.gz has two parts.
std::string bare_stem(const std::filesystem::path& path);

}  // namespace warplab
