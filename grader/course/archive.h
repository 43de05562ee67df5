// Reads zip, tar, 7z and rar files, and writes zip files.
#pragma once
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

struct archive;

namespace warplab {

// Everything here throws InputError, with only the cause.
class ArchiveReader {
 public:
  struct Item {
    enum class Type { file, folder, link };

    std::string name;    // in UTF-8 if the archive names its encoding, and otherwise as the bytes stand
    std::uint64_t size;  // as the archive claims
    Type type;
  };

  explicit ArchiveReader(const std::filesystem::path& path);

  // Returns nothing at the end.
  std::optional<Item> next();
  // The bytes of the item that next() gave last. It never reads past the item's size.
  std::string read(const Item& item);

 private:
  std::shared_ptr<archive> archive_;
};

struct FileContent {
  std::string bytes;
  bool executable = false;
};

// By relative path.
using FileSet = std::map<std::string, FileContent>;

// The same files always give the same bytes.
std::string zip_bytes(const FileSet& files);

}  // namespace warplab
