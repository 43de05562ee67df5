#include "grader/course/download.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <functional>

#include "grader/base/sha256.h"
#include "grader/course/archive.h"
#include "grader/course/file_kinds.h"
#include "grader/course/names.h"
#include "grader/course/notebook.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t longest_name = 1024;
constexpr int deepest_nesting = 3;
constexpr std::uint64_t largest_archive = 256 * mebibyte;
constexpr std::size_t most_archive_items = 10'000;
constexpr std::uint64_t largest_download = 8192 * mebibyte;
constexpr std::size_t most_download_items = 500'000;

// A hidden source file is kept, unless it is one that macOS or an editor has made.
bool is_junk(const fs::path& name) {
  const std::string text = name;
  return text == "__MACOSX" || (text.starts_with('.') && (!is_source(name) || starts_with_any(text, {"._", ".#"})));
}

bool is_code(const fs::path& path) { return is_source(without_txt(path)) || is_header(without_txt(path)); }

// What a student's archive, with the archives in it, has used of its limits.
struct Usage {
  std::uint64_t bytes = 0;
  std::size_t items = 0;

  void add(std::uint64_t size) {
    bytes += std::min(size, largest_archive + 1);
    if (bytes <= largest_archive && ++items <= most_archive_items) return;
    throw InputError(
        fmt::format("it expands past the limit of {} MiB or {} files", largest_archive / mebibyte, most_archive_items));
  }
};

class Opener {
 public:
  explicit Opener(const DownloadOptions& options) : options_(options) {}

  void add_folder(const fs::path& folder) {
    for (fs::recursive_directory_iterator at(folder); at != fs::recursive_directory_iterator(); ++at) {
      const fs::path path = name_of(at->path().lexically_relative(folder));
      const fs::file_status status = at->symlink_status();
      if (path.filename() == ".git") download_.checkouts.insert(path.parent_path());
      std::error_code absent;
      if (is_junk(path.filename()) || (is_directory(status) && equivalent(at->path(), options_.results, absent))) {
        at.disable_recursion_pending();
      } else if (is_symlink(status)) {
        refuse(path, "it is a link");
      } else if (is_directory(status) && access(at->path().c_str(), R_OK | X_OK) != 0) {
        at.disable_recursion_pending();
        refuse(path, "the folder cannot be read");
      } else if (is_directory(status)) {
        download_.items.push_back({.path = path, .folder = true});
      } else {
        add_file(path, at->path());
      }
    }
  }

  void add_file(const fs::path& path, const fs::path& file) {
    if (!is_container(path) || !is_regular_file(file)) return download_.items.push_back({path, file});
    Usage used;
    add_container(path, file, used, 1);
  }

  void add_outer_archive(const fs::path& file) {
    download_.archived = true;
    ArchiveReader archive(file);
    for (std::size_t count = 1; const std::optional<ArchiveReader::Item> item = archive.next(); ++count) {
      if (count > most_download_items)
        throw InputError(fmt::format("it holds more than the limit of {} files", most_download_items));
      if (!decoded(item->name, options_.encoding))
        throw UnknownEncoding("the name " + to_utf8(item->name), options_.encoding, "cp850 or cp852");
      Usage used;
      add_item(archive, *item, "", used, 0);
    }
  }

  Download finish() {
    std::stable_sort(download_.items.begin(), download_.items.end(),
                     [](const Item& left, const Item& right) { return left.path < right.path; });
    return download_;
  }

 private:
  // A name among one student's own files need not be readable.
  std::string name_of(const std::string& bytes) const {
    return composed(decoded(bytes, options_.encoding).value_or(bytes));
  }

  void refuse(const fs::path& path, const std::string& why) { download_.items.push_back({path, "", why}); }

  // An archive that cannot be read to its end gives nothing, since what is missing may be a header or a later version.
  void add_container(const fs::path& path, const fs::path& file, Usage& used, int depth) {
    const std::size_t before = download_.items.size();
    download_.items.push_back({.path = path, .folder = true});
    try {
      if (is_notebook(path)) return add_notebook(path, file, used);
      if (depth > deepest_nesting)
        throw InputError(fmt::format("archives lie within each other past the limit of {} deep", deepest_nesting));
      ArchiveReader archive(file);
      while (const std::optional<ArchiveReader::Item> item = archive.next()) {
        used.add(item->size);
        add_item(archive, *item, path, used, depth);
      }
      // One that is cut short after its signature reads as an empty one.
      if (std::all_of(download_.items.begin() + before, download_.items.end(), std::mem_fn(&Item::folder)))
        throw InputError("it holds no file, or it is cut short");
    } catch (const InputError& error) {
      download_.items.resize(before);
      refuse(path, error.what());
      if (access(file.c_str(), R_OK) == 0 && file_size(file) <= largest_archive)
        download_.items.back().sha256 = sha256(read_file(file, largest_archive));
    }
  }

  void add_notebook(const fs::path& path, const fs::path& file, Usage& used) {
    for (const auto& [name, text] : files_in_notebook(read_file(file, largest_archive / 4))) {
      used.add(text.size());
      if (const std::optional<fs::path> inner = place(composed(name), path))
        download_.items.push_back({*inner, store(text)});
    }
  }

  void add_item(ArchiveReader& archive, const ArchiveReader::Item& item, const fs::path& parent, Usage& used,
                int depth) {
    using Type = ArchiveReader::Item::Type;
    options_.stop.throw_if_stopped();
    const std::string name = replace_all(name_of(item.name), "\\", "/");
    const std::optional<fs::path> path = place(name, parent);
    if (!path) return;
    const bool folder = item.type == Type::folder || name.ends_with('/');
    if (item.type == Type::link) return refuse(*path, "it is a link");
    if (folder || !(is_code(*path) || is_container(*path) || is_text_file(*path) || path->extension() == ".yml"))
      return download_.items.push_back({.path = *path, .folder = folder});
    if (item.size > largest_archive)
      return refuse(*path, fmt::format("it expands past the limit of {} MiB", largest_archive / mebibyte));
    fs::path stored;
    try {
      stored = unpack(archive, item, *path);
    } catch (const InputError& error) {
      return refuse(*path, error.what());
    }
    if (!is_container(*path)) return download_.items.push_back({*path, stored});
    add_container(*path, stored, used, depth + 1);
    remove(stored);
  }

  // Nothing for an item that is to be passed over.
  std::optional<fs::path> place(const std::string& name, fs::path parent) {
    const fs::path written = to_utf8(name.substr(0, longest_name));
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

  fs::path unpack(ArchiveReader& archive, const ArchiveReader::Item& item, const fs::path& path) {
    const bool whole = !is_code(path) || item.size <= options_.largest_source;
    if (whole && (unpacked_bytes_ += item.size) > largest_download)
      throw InputError(fmt::format("the download expands past the limit of {} MiB", largest_download / mebibyte));
    fs::path stored = store(whole ? archive.read(item) : "");
    resize_file(stored, item.size);
    return stored;
  }

  // Files are stored by number, so that no name from an archive reaches the disk.
  fs::path store(const std::string& bytes) {
    if (!download_.unpacked) download_.unpacked = std::make_shared<const Scratch>();
    fs::path stored = download_.unpacked->path() / std::to_string(++stored_count_);
    try {
      write_file(stored, bytes);
    } catch (const InputError& error) {
      throw std::runtime_error(error.what());  // the disk's fault, and not the archive's
    }
    return stored;
  }

  const DownloadOptions& options_;
  std::uint64_t unpacked_bytes_ = 0;
  int stored_count_ = 0;
  Download download_;
};

}  // namespace

Download open_download(const fs::path& path, const DownloadOptions& options) {
  Opener opener(options);
  try {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) throw InputError(error.message());
    if (access(path.c_str(), is_directory(status) ? R_OK | X_OK : R_OK) != 0) throw InputError("Permission denied");
    if (is_directory(status)) {
      opener.add_folder(path);
    } else if (is_regular_file(status) && is_archive(path)) {
      opener.add_outer_archive(path);
    } else if (is_regular_file(status) && (is_source(without_txt(path)) || is_notebook(path))) {
      opener.add_file(composed(path.filename().string()), path);
    } else {
      throw InputError("it is not a folder, an archive or a source file");
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), error.what()));
  }
  return opener.finish();
}

}  // namespace warplab
