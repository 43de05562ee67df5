#pragma once
#include <filesystem>
#include <memory>

namespace warplab {

// TMPDIR, or /tmp.
std::filesystem::path temporary_folder();

// A new temporary folder, removed with all that it holds. If the process is killed, the next one removes it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path& path() const { return path_; }

 private:
  class Parent;  // of all this process's scratch folders

  std::shared_ptr<Parent> parent_;
  std::filesystem::path path_;
};

}  // namespace warplab
