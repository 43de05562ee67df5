#pragma once
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

struct zip;

namespace warplab {

// Everything here throws InputError, with only the cause.
class ZipReader {
 public:
  struct Item {
    std::uint64_t index;
    std::string name;    // in UTF-8
    std::uint64_t size;  // as the archive claims
    bool link;
  };

  explicit ZipReader(const std::filesystem::path& path);

  std::vector<Item> items() const;
  // Never reads past the item's size.
  std::string read(const Item& item) const;

 private:
  std::shared_ptr<zip> archive_;
};

struct FileContent {
  std::string bytes;
  bool executable = false;
};

// By relative path.
using FileSet = std::map<std::string, FileContent>;

void write_zip(const std::filesystem::path& path, const FileSet& files);

}  // namespace warplab
