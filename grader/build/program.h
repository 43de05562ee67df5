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
  std::string block_shape{};  // what warplab::block_shape gives it, in place of its own

  const Source& source() const { return workshop->source(); }
};

}  // namespace warplab
