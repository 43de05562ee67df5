#pragma once
#include <fcntl.h>
#include <sys/file.h>

#include <filesystem>

#include "grader/base/descriptor.h"

namespace warplab {

// Tries to lock a file. The lock ends with this object, or however the process ends.
class Lock {
 public:
  enum Opening { if_it_exists = 0, making_it = O_CREAT };
  enum Patience { at_once = LOCK_NB, waiting = 0 };

  explicit Lock(const std::filesystem::path& path, Opening opening = making_it, Patience patience = at_once)
      : file_(open(path.c_str(), O_RDWR | O_CLOEXEC | opening, 0666)),
        error_(file_.get() >= 0 && flock(file_.get(), LOCK_EX | patience) == 0 ? 0 : errno) {}

  bool held() const { return error_ == 0; }
  // Some file systems have no locks, and then neither is true.
  bool held_by_another() const { return error_ == EWOULDBLOCK; }

 private:
  Descriptor file_;
  int error_;
};

}  // namespace warplab
