// Turns at a GPU or a core, among all processes and users of this machine.
#pragma once
#include <optional>
#include <string>

#include "grader/base/descriptor.h"
#include "grader/base/progress.h"
#include "grader/base/stop_token.h"

namespace warplab {

// A lock on an empty file in /dev/shm, or in the folder that WARPLAB_LEASES names. It ends with this object, or however
// the process ends. Where the file cannot be opened, the lease is given at once and keeps nobody out.
//
// Whoever waits holds a second file, the gate, which all must pass. So a process cannot take turn after turn, and
// sharers cannot keep out one who needs to be alone. Hence a thread that holds a lease must never wait for one of the
// same name, nor for a thread that does.
class Lease {
 public:
  enum class Mode { exclusive, shared };

  struct Waiting {
    std::string what;   // such as "the GPU"
    Progress progress;  // told of the wait, unless it is very short
    StopToken stop{};
    double patience_seconds = 300;  // the holder may have been suspended, so the work then goes on without
  };

  // Waits for its turn. Throws Interrupted.
  Lease(const std::string& name, Mode mode, const Waiting& waiting);
  // An exclusive one, or nothing if it would have to wait.
  static std::optional<Lease> if_free(const std::string& name);

 private:
  explicit Lease(Descriptor file) : file_(std::move(file)) {}

  Descriptor file_;
};

// Tells other processes that this one uses something, for as long as it lives. A process may have one of each name.
class Presence {
 public:
  explicit Presence(const std::string& name);

  bool has_company() const;

 private:
  Descriptor file_;
};

}  // namespace warplab
