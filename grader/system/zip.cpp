#include "grader/system/zip.h"

#include <sys/stat.h>
#include <zip.h>

#include <tuple>
#include <utility>

#include "common/files.h"
#include "common/input_error.h"
#include "grader/system/scratch.h"

namespace warplab {
namespace {

zip_t* open_archive(const std::filesystem::path& path, int flags) {
  int code = 0;
  zip_t* const archive = zip_open(path.c_str(), flags, &code);
  if (archive != nullptr) return archive;
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  const std::string why =
      code == ZIP_ER_NOZIP ? "it is not a zip file, or it is cut short" : zip_error_strerror(&error);
  zip_error_fini(&error);
  throw InputError(why);
}

}  // namespace

ZipReader::ZipReader(const std::filesystem::path& path) : archive_(open_archive(path, ZIP_RDONLY), zip_discard) {}

std::vector<ZipReader::Item> ZipReader::items() const {
  std::vector<Item> found;
  for (std::uint64_t index = 0; std::cmp_less(index, zip_get_num_entries(archive_.get(), 0)); ++index) {
    zip_stat_t status;
    if (zip_stat_index(archive_.get(), index, ZIP_FL_ENC_GUESS, &status) != 0) {
      throw InputError(zip_strerror(archive_.get()));
    }
    zip_uint8_t system = 0;
    zip_uint32_t attributes = 0;
    zip_file_get_external_attributes(archive_.get(), index, 0, &system, &attributes);
    found.push_back({index, status.name, status.size, system != ZIP_OPSYS_DOS && S_ISLNK(attributes >> 16)});
  }
  return found;
}

std::string ZipReader::read(const Item& item) const {
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(archive_.get(), item.index, 0),
                                                               zip_fclose);
  if (!file) throw InputError(zip_strerror(archive_.get()));
  std::string bytes(item.size, '\0');
  // The checksum is compared only once the end has been met.
  char past_the_end = 0;
  if (zip_fread(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes) ||
      zip_fread(file.get(), &past_the_end, 1) != 0) {
    throw InputError("it is damaged, or larger than its archive says");
  }
  return bytes;
}

void write_zip(const std::filesystem::path& path, const FileSet& files) {
  const Scratch folder;
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive(open_archive(folder.path() / "zip", ZIP_CREATE), zip_discard);
  const auto require = [&](bool done) {
    if (!done) throw InputError("cannot write " + path.string() + ": " + zip_strerror(archive.get()));
  };
  for (const auto& [name, file] : files) {
    zip_source_t* const source = zip_source_buffer(archive.get(), file.bytes.data(), file.bytes.size(), 0);
    const zip_int64_t index = zip_file_add(archive.get(), name.c_str(), source, ZIP_FL_ENC_UTF_8);
    if (index < 0) zip_source_free(source);
    require(index >= 0);
    const zip_uint32_t mode = S_IFREG | (file.executable ? 0755 : 0644);
    require(zip_file_set_external_attributes(archive.get(), index, 0, ZIP_OPSYS_UNIX, mode << 16) == 0);
  }
  require(zip_close(archive.get()) == 0);
  std::ignore = archive.release();
  write_file(path, read_file(folder.path() / "zip"));
}

}  // namespace warplab
