#include "grader/base/scratch.h"

#include <sys/stat.h>

#include <cstdlib>
#include <mutex>
#include <string>

#include "grader/base/lock.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr const char* lock_name = "scratch.lock";

fs::path make_folder(const fs::path& parent, const char* pattern) {
  std::string name = parent / pattern;
  const std::string action = "make a scratch folder in " + parent.string();
  checked(mkdtemp(name.data()) == nullptr ? -1 : 0, action.c_str());
  return name;
}

void remove_quietly(const fs::path& folder) {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

void remove_abandoned() {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(temporary_folder(), ignored)) {
    const fs::path& folder = entry.path();
    struct stat status {};
    if (!folder.filename().string().starts_with("warplab-") || lstat(folder.c_str(), &status) != 0) continue;
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid()) continue;
    if (const Lock lock(folder / lock_name, Lock::if_it_exists); lock.held()) remove_quietly(folder);
  }
}

}  // namespace

class Scratch::Parent {
 public:
  // The lock gets its name only once it is held.
  Parent() {
    std::error_code ignored;
    if (lock_.held()) fs::rename(path_ / "new.lock", path_ / lock_name, ignored);
  }
  Parent(const Parent&) = delete;
  Parent& operator=(const Parent&) = delete;
  ~Parent() { remove_quietly(path_); }

  static std::shared_ptr<Parent> shared() {
    static std::once_flag swept;
    static std::mutex mutex;
    static std::weak_ptr<Parent> current;
    std::call_once(swept, remove_abandoned);
    const std::lock_guard guard(mutex);
    std::shared_ptr<Parent> parent = current.lock();
    if (!parent) current = parent = std::make_shared<Parent>();
    return parent;
  }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_ = make_folder(temporary_folder(), "warplab-XXXXXX");
  Lock lock_{path_ / "new.lock"};
};

fs::path temporary_folder() {
  const char* const chosen = std::getenv("TMPDIR");
  return fs::absolute(chosen != nullptr && *chosen != 0 ? chosen : "/tmp");
}

Scratch::Scratch() : parent_(Parent::shared()), path_(make_folder(parent_->path(), "XXXXXX")) {}

Scratch::~Scratch() { remove_quietly(path_); }

}  // namespace warplab
