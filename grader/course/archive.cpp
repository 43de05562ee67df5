#include "grader/course/archive.h"

#include <archive.h>
#include <archive_entry.h>

#include <clocale>

#include "common/input_error.h"
#include "common/text.h"

namespace warplab {
namespace {

// libarchive gives and takes names in the character set of the thread's locale.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    before_ = uselocale(utf8);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(before_); }

 private:
  locale_t before_;
};

std::optional<std::string> complaint_of(archive* handle) {
  const char* const text = archive_error_string(handle);
  return text == nullptr ? std::nullopt : std::optional(to_utf8(trim(text)));
}

InputError damage_in(archive* handle) {
  if (archive_read_has_encrypted_entries(handle) > 0) return InputError("it is locked with a password");
  const std::optional<std::string> complaint = complaint_of(handle);
  return InputError("it is damaged or cut short" + (complaint ? " (" + *complaint + ")" : ""));
}

}  // namespace

ArchiveReader::ArchiveReader(const std::filesystem::path& path) : archive_(archive_read_new(), archive_read_free) {
  // Only the zip reader that seeks sees the central directory, and so notices a file that was cut short.
  for (const auto support :
       {archive_read_support_format_zip_seekable, archive_read_support_format_tar, archive_read_support_format_7zip,
        archive_read_support_format_rar, archive_read_support_format_rar5, archive_read_support_filter_gzip,
        archive_read_support_filter_bzip2, archive_read_support_filter_xz, archive_read_support_filter_zstd}) {
    support(archive_.get());
  }
  if (archive_read_open_filename(archive_.get(), path.c_str(), 64 * kibibyte) != ARCHIVE_OK) {
    throw InputError("it is not a zip, tar, 7z or rar file, or it is cut short");
  }
}

std::optional<ArchiveReader::Item> ArchiveReader::next() {
  const Utf8Locale locale;
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(archive_.get(), &entry);
  if (status == ARCHIVE_EOF) return std::nullopt;
  if (status < ARCHIVE_WARN || archive_entry_pathname(entry) == nullptr) throw damage_in(archive_.get());
  const auto mode = archive_entry_filetype(entry);
  const bool is_file = mode == AE_IFREG && archive_entry_hardlink(entry) == nullptr;
  return Item{archive_entry_pathname(entry), static_cast<std::uint64_t>(archive_entry_size(entry)),
              is_file            ? Item::Type::file
              : mode == AE_IFDIR ? Item::Type::folder
                                 : Item::Type::link};
}

std::string ArchiveReader::read(const Item& item) {
  // The checksum is compared only once the end has been met, so there is room for one more byte.
  std::string bytes(item.size + 1, '\0');
  std::size_t done = 0;
  for (la_ssize_t count = 1; count > 0 && done < bytes.size(); done += count) {
    count = archive_read_data(archive_.get(), bytes.data() + done, bytes.size() - done);
    if (count < 0) throw damage_in(archive_.get());
  }
  if (done != item.size) throw InputError("it is damaged, or not of the size that its archive says");
  bytes.pop_back();
  return bytes;
}

std::string zip_bytes(const FileSet& files) {
  const Utf8Locale locale;
  std::string bytes;
  const std::unique_ptr<archive, int (*)(archive*)> zip(archive_write_new(), archive_write_free);
  const auto require = [&](la_ssize_t status) {
    if (status < 0) throw std::runtime_error("cannot make a zip file: " + complaint_of(zip.get()).value_or(""));
  };
  const auto append = [](archive* /*zip*/, void* to, const void* block, std::size_t size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(block), size);
    return static_cast<la_ssize_t>(size);
  };
  require(archive_write_set_format_zip(zip.get()));
  require(archive_write_set_bytes_in_last_block(zip.get(), 1));
  require(archive_write_open(zip.get(), &bytes, nullptr, append, nullptr));
  for (const auto& [name, file] : files) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (file.executable ? 0755 : 0644));
    archive_entry_set_size(entry.get(), std::ssize(file.bytes));
    require(archive_write_header(zip.get(), entry.get()));
    require(archive_write_data(zip.get(), file.bytes.data(), file.bytes.size()));
  }
  require(archive_write_close(zip.get()));
  return bytes;
}

}  // namespace warplab
