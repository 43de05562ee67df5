#include "grader/intake/download.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <optional>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/intake/names.h"
#include "grader/system/interrupt.h"
#include "grader/system/zip.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t longest_name = 1024;
constexpr int deepest_nesting = 3;
constexpr std::uint64_t largest_archive = 256 * mebibyte;
constexpr std::size_t most_archive_items = 10'000;
constexpr std::uint64_t largest_download = 8192 * mebibyte;
constexpr std::size_t most_download_items = 500'000;

bool has_extension(const fs::path& path, std::string_view extensions) {
  return path.has_extension() && contains(extensions, lower_case(path.extension().string()) + " ");
}

bool is_junk(const fs::path& name) { return name.string().starts_with('.') || name == "__MACOSX"; }

// What a student's zip, with the zips in it, has used of its limits.
struct Usage {
  std::uint64_t bytes = 0;
  std::size_t items = 0;
};

class Opener {
 public:
  explicit Opener(std::size_t largest_text) : largest_text_(largest_text) {}

  void add_folder(const fs::path& folder, const fs::path& results) {
    for (fs::recursive_directory_iterator at(folder); at != fs::recursive_directory_iterator(); ++at) {
      const fs::path path = composed(at->path().lexically_relative(folder).string());
      const fs::file_status status = at->symlink_status();
      if (path.filename() == ".git") download_.checkouts.insert(path.parent_path());
      std::error_code absent;
      if (is_junk(path.filename()) || (is_directory(status) && equivalent(at->path(), results, absent))) {
        at.disable_recursion_pending();
      } else if (is_symlink(status)) {
        refuse(path, "it is a link");
      } else if (is_directory(status) && access(at->path().c_str(), R_OK | X_OK) != 0) {
        at.disable_recursion_pending();
        refuse(path, "the folder cannot be read");
      } else if (is_zip(path) && is_regular_file(status)) {
        add_inner_zip(path, at->path(), Usage(), 1);
      } else {
        download_.items.push_back({path, at->path(), "", is_directory(status)});
      }
    }
  }

  void add_outer_zip(const fs::path& file) {
    download_.zipped = true;
    const ZipReader archive(file);
    const std::vector<ZipReader::Item> items = archive.items();
    if (items.size() > most_download_items) {
      throw InputError(fmt::format("it holds more than the limit of {} files", most_download_items));
    }
    for (const ZipReader::Item& item : items) add_item(archive, item, "", Usage(), 0);
  }

  Download finish() {
    std::stable_sort(download_.items.begin(), download_.items.end(),
                     [](const Item& left, const Item& right) { return left.path < right.path; });
    return download_;
  }

 private:
  void refuse(const fs::path& path, const std::string& why) { download_.items.push_back({path, "", why}); }

  // Returns the usage with this archive's added.
  Usage add_inner_zip(const fs::path& path, const fs::path& file, Usage used, int depth) {
    try {
      if (depth > deepest_nesting) {
        throw InputError(fmt::format("zips lie within each other past the limit of {} deep", deepest_nesting));
      }
      const ZipReader archive(file);
      const std::vector<ZipReader::Item> items = archive.items();
      Usage after{used.bytes, used.items + items.size()};
      for (const ZipReader::Item& item : items) after.bytes += std::min(item.size, largest_archive + 1);
      if (after.bytes > largest_archive || after.items > most_archive_items) {
        throw InputError(fmt::format("it expands past the limit of {} MiB or {} files", largest_archive / mebibyte,
                                     most_archive_items));
      }
      used = after;
      download_.items.push_back({path, "", "", true});
      for (const ZipReader::Item& item : items) used = add_item(archive, item, path, used, depth);
    } catch (const InputError& error) {
      refuse(path, error.what());
    }
    return used;
  }

  Usage add_item(const ZipReader& archive, const ZipReader::Item& item, const fs::path& parent, Usage used, int depth) {
    throw_if_interrupted();
    const std::string name = composed(replace_all(item.name, "\\", "/"));
    const std::optional<fs::path> path = place(name, parent);
    if (!path) return used;
    if (item.link) {
      refuse(*path, "it is a link");
    } else if (item.size > largest_archive) {
      refuse(*path, fmt::format("it expands past the limit of {} MiB", largest_archive / mebibyte));
    } else if (name.ends_with('/') ||
               !(is_source(*path) || is_header(*path) || has_extension(*path, ".zip .txt .yml "))) {
      download_.items.push_back({*path, "", "", name.ends_with('/')});
    } else if (const fs::path stored = store(archive, item, *path); !stored.empty()) {
      if (!is_zip(*path)) {
        download_.items.push_back({*path, stored});
        return used;
      }
      used = add_inner_zip(*path, stored, used, depth + 1);
      remove(stored);
    }
    return used;
  }

  // Nothing for an item that is to be passed over.
  std::optional<fs::path> place(const std::string& name, fs::path parent) {
    const fs::path written = name.substr(0, longest_name);
    const bool leaves =
        written.is_absolute() || name.find(":/") == 1 || std::count(written.begin(), written.end(), "..") > 0;
    if (leaves || name.size() > longest_name) {
      refuse(parent.empty() ? written : fs::path(parent.string() + "/" + written.string()),
             leaves ? "its path leaves the folder" : "its name is too long");
      return std::nullopt;
    }
    const fs::path start = parent;
    for (const fs::path& part : written) {
      if (part == ".git") download_.checkouts.insert(parent);
      if (part == "." || part.empty()) continue;
      if (is_junk(part)) return std::nullopt;
      parent /= part;
    }
    return parent == start ? std::optional<fs::path>() : parent;
  }

  // Empty if it was refused. Files are stored by number, so that no name from an archive reaches the disk.
  fs::path store(const ZipReader& archive, const ZipReader::Item& item, const fs::path& path) {
    const bool whole = !(is_source(path) || is_header(path)) || item.size <= largest_text_;
    std::string bytes;
    try {
      if (whole && (unpacked_bytes_ += item.size) > largest_download) {
        throw InputError(fmt::format("the download expands past the limit of {} MiB", largest_download / mebibyte));
      }
      if (whole) bytes = archive.read(item);
    } catch (const InputError& error) {
      refuse(path, error.what());
      return {};
    }
    if (!download_.unpacked) download_.unpacked = std::make_shared<const Scratch>();
    fs::path stored = download_.unpacked->path() / std::to_string(++stored_count_);
    try {
      write_file(stored, bytes);
    } catch (const InputError& error) {
      throw std::runtime_error(error.what());  // the disk's fault, and not the archive's
    }
    resize_file(stored, item.size);
    return stored;
  }

  std::size_t largest_text_;
  std::uint64_t unpacked_bytes_ = 0;
  int stored_count_ = 0;
  Download download_;
};

}  // namespace

bool is_source(const fs::path& path) { return has_extension(path, ".cu .cpp .cc .cxx "); }
bool is_header(const fs::path& path) { return has_extension(path, ".h .hh .hpp .hxx .cuh .inc .inl "); }
bool is_zip(const fs::path& path) { return has_extension(path, ".zip "); }

Download open_download(const fs::path& path, const fs::path& results, std::size_t largest_text) {
  Opener opener(largest_text);
  try {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) throw InputError(error.message());
    if (access(path.c_str(), is_directory(status) ? R_OK | X_OK : R_OK) != 0) throw InputError("Permission denied");
    if (is_directory(status)) {
      opener.add_folder(path, results);
    } else if (is_regular_file(status) && is_zip(path)) {
      opener.add_outer_zip(path);
    } else {
      throw InputError("it is neither a folder nor a zip file");
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), error.what()));
  }
  return opener.finish();
}

}  // namespace warplab
