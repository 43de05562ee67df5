#pragma once
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace warplab {

inline constexpr std::size_t kibibyte = 1024;
inline constexpr std::size_t mebibyte = 1024 * kibibyte;

// Throws InputError when the file is missing, unreadable, not a regular file or larger than `limit`.
std::string read_file(const std::filesystem::path& path, std::size_t limit = 256 * mebibyte);

// By their names alone. A folder lies in itself.
bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder);

// Writes the file whole or not at all. Throws InputError when it cannot.
void write_file(const std::filesystem::path& path, std::string_view bytes, unsigned mode = 0666);

// Removes what write_file has left in the folder, if its process was killed.
void remove_drafts(const std::filesystem::path& folder);

}  // namespace warplab
