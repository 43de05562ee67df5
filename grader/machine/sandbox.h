// Bubblewrap, with a seccomp filter, round the compilers and the runners.
#pragma once
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "grader/base/process.h"
#include "grader/machine/mounts.h"

namespace warplab {

// What one command gets besides the system's files.
struct Access {
  std::vector<Mount> mounts{};
  bool starts_processes = false;
  bool gpu = false;
};

// This machine allows no sandbox.
class NoSandbox : public std::runtime_error {
 public:
  NoSandbox(const std::string& why, std::string how) : std::runtime_error(why), remedy(std::move(how)) {}

  std::string remedy;
};

class Sandbox {
 public:
  // Tries a sandbox, and throws NoSandbox. The kit, the home and temporary folders and the `secrets` stay unseen even
  // where they lie within a folder of the system's.
  Sandbox(const Installation& installation, StopToken stop, std::vector<std::filesystem::path> secrets = {});

  // Scratch folders each hold as much as the command's `file_limit`. With bubblewrap 0.6 they count as its memory
  // instead.
  Command confine(Command command, const Access& access) const;

 private:
  void rehearse(const Installation& installation, StopToken stop) const;

  std::filesystem::path program_;
  std::vector<Mount> mounts_;
  bool sizes_scratch_ = true;  // bubblewrap can since 0.7
};

// For running strangers' files. Throws GraderError, with the remedy, where none can be made.
std::shared_ptr<const Sandbox> required_sandbox(const Installation& installation, StopToken stop,
                                                const std::vector<std::filesystem::path>& secrets);

}  // namespace warplab
