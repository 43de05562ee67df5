#include "grader/base/lease.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <mutex>
#include <set>

#include "grader/base/environment.h"
#include "grader/base/pause.h"

namespace warplab {
namespace {

constexpr double lease_poll_seconds = 0.01;
constexpr double silent_seconds = 0.2;

// Anyone may have put anything under that name, so no link is followed, and nothing is written.
Descriptor open_lease_file(const std::string& name) {
  const std::string folder = environment_variable("WARPLAB_LEASES");
  const std::string path = (folder.empty() ? "/dev/shm" : folder) + "/warplab-" + name;
  constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  constexpr mode_t readable_by_all = 0444;
  // In a sticky folder, Linux may refuse a plain O_CREAT on another user's file.
  Descriptor made(open(path.c_str(), flags | O_CREAT | O_EXCL, readable_by_all));
  if (made.get() < 0) return Descriptor(open(path.c_str(), flags));
  fchmod(made.get(), readable_by_all);  // whatever the umask
  return made;
}

// False only if another holds it.
bool try_flock(const Descriptor& file, int operation) {
  return flock(file.get(), operation | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

// The leases for which this process has waited in vain, and which it has not had since.
class StuckLeases {
 public:
  bool has(const std::string& name) {
    const std::lock_guard lock(mutex_);
    return names_.contains(name);
  }
  void note(const std::string& name, bool stuck) {
    const std::lock_guard lock(mutex_);
    names_.erase(name);
    if (stuck) names_.insert(name);
  }

 private:
  std::mutex mutex_;
  std::set<std::string> names_;
};

struct flock whole_file(short type) {
  struct flock range {};
  range.l_type = type;
  return range;
}

}  // namespace

Lease::Lease(const std::string& name, Mode mode, const Waiting& waiting) : file_(open_lease_file(name)) {
  static StuckLeases stuck;
  const Descriptor gate = open_lease_file(name + ".gate");
  const bool waited_in_vain = stuck.has(name);
  const Deadline deadline = in_seconds(waiting.patience_seconds);
  const Deadline silence = in_seconds(silent_seconds);
  bool announced = false;
  while (!try_flock(gate, LOCK_EX) || !try_flock(file_, mode == Mode::exclusive ? LOCK_EX : LOCK_SH)) {
    if (waited_in_vain) return;
    if (Clock::now() >= deadline) {
      waiting.progress("another process does not give up " + waiting.what + ", so the work goes on beside it");
      stuck.note(name, true);
      return;
    }
    if (Clock::now() >= silence && !std::exchange(announced, true))
      waiting.progress("waiting for " + waiting.what + ", which another warplab is using");
    pause_for(lease_poll_seconds, waiting.stop);
  }
  stuck.note(name, false);
}

std::optional<Lease> Lease::if_free(const std::string& name) {
  const Descriptor gate = open_lease_file(name + ".gate");
  Descriptor file = open_lease_file(name);
  if (!try_flock(gate, LOCK_EX) || !try_flock(file, LOCK_EX)) return std::nullopt;
  return Lease(std::move(file));
}

// Unlike flock's, these locks belong to a process, which can ask whether any other has one.
Presence::Presence(const std::string& name) : file_(open_lease_file(name + ".present")) {
  struct flock range = whole_file(F_RDLCK);
  fcntl(file_.get(), F_SETLK, &range);
}

bool Presence::has_company() const {
  struct flock range = whole_file(F_WRLCK);
  return fcntl(file_.get(), F_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

}  // namespace warplab
