// Lists all that a folder or a zip holds, with the zips in it opened as if they were folders.
#pragma once
#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "grader/system/scratch.h"

namespace warplab {

struct Item {
  std::filesystem::path path;      // within the download; composed UTF-8
  std::filesystem::path stored{};  // where its bytes are; empty if they are of no use
  std::string refusal{};           // why it was not opened
  bool folder = false;
};

struct Download {
  std::vector<Item> items;                    // sorted by path
  std::set<std::filesystem::path> checkouts;  // the folders that hold a .git
  bool zipped = false;
  std::shared_ptr<const Scratch> unpacked{};
};

bool is_source(const std::filesystem::path& path);
bool is_header(const std::filesystem::path& path);
bool is_zip(const std::filesystem::path& path);

// Nothing under `results` is looked at. A file larger than `largest_text` keeps only its size. Throws InputError.
Download open_download(const std::filesystem::path& path, const std::filesystem::path& results,
                       std::size_t largest_text);

}  // namespace warplab
