// Lists all that a folder or an archive holds. Archives and notebooks in it are opened as if they were folders.
#pragma once
#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "grader/base/scratch.h"
#include "grader/base/stop_token.h"
#include "grader/course/encoding.h"

namespace warplab {

struct Item {
  std::filesystem::path path;            // within the download; composed UTF-8
  std::filesystem::path stored{};        // where its bytes are; empty if they are of no use
  std::optional<std::string> refusal{};  // why it was not opened
  bool folder = false;
  std::string sha256{};  // of an archive that was refused
};

struct Download {
  std::vector<Item> items;                    // sorted by path
  std::set<std::filesystem::path> checkouts;  // the folders that hold a .git
  bool archived = false;
  std::shared_ptr<const Scratch> unpacked{};
};

struct DownloadOptions {
  std::size_t largest_source;       // a larger one keeps only its size
  std::filesystem::path results{};  // nothing under it is looked at
  Encoding encoding{};
  StopToken stop{};
};

// The path may also be one student's file. Throws InputError.
Download open_download(const std::filesystem::path& path, const DownloadOptions& options);

}  // namespace warplab
