#pragma once
#include <filesystem>
#include <memory>

#include "grader/build/workshop.h"

namespace warplab {

// A student's file, linked with a runner.
struct Program {
  std::shared_ptr<const Workshop> workshop;
  std::filesystem::path executable;
  double slack = 0;  // a peer's; see Peer
  bool emulated = false;
  bool tensor_cores = false;  // used by one of its kernels

  const Source& source() const { return workshop->source(); }
};

}  // namespace warplab
