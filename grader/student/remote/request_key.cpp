#include "grader/student/remote/request_key.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <random>

#include "common/files.h"
#include "grader/base/descriptor.h"
#include "grader/base/sha256.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t key_digits = 32;

}  // namespace

RequestKey::RequestKey(const fs::path& folder, const std::string& request)
    : file_(folder / ("unfinished-" + sha256(request).substr(0, key_digits))) {
  if (on_disk()) text_ = read_file(file_);
  from_earlier_run_ = text_.size() == key_digits && text_.find_first_not_of("0123456789abcdef") == std::string::npos;
  if (!from_earlier_run_) renew();
}

bool RequestKey::on_disk() const {
  std::error_code absent;
  return is_regular_file(file_, absent);
}

void RequestKey::renew() {
  std::random_device random;
  text_.clear();
  while (text_.size() < key_digits) text_ += fmt::format("{:08x}", random());
  from_earlier_run_ = false;
  try {
    create_directories(file_.parent_path());
    write_file(file_, text_);
  } catch (const std::runtime_error&) {
    return;  // the key still serves this run's retries
  }
  // It must outlast a battery that runs out.
  for (const fs::path& path : {file_, file_.parent_path()})
    fsync(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)).get());
}

void RequestKey::forget() const {
  std::error_code ignored;
  fs::remove(file_, ignored);
}

}  // namespace warplab
