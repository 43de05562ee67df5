#pragma once
#include <filesystem>
#include <memory>

#include "grader/compile/build_folder.h"

namespace warplab {

// A student's file, linked with a runner.
struct Program {
  std::shared_ptr<const BuildFolder> build_folder;
  std::filesystem::path executable;
  double slack = 0;  // a peer's; see Peer
  bool emulated = false;
  bool tensor_cores = false;  // used by one of its kernels
  bool one_stream = false;    // it has no way to put work on two streams that could overlap
  std::string block_shape{};  // what warplab::block_shape gives it, in place of its own
  std::shared_ptr<const Source>
      identical_source{};                    // another student's copy of the file, whose name findings then give
  bool forwarded = false;                    // it has the stand-in runtime, and a GPU process carries out its orders
  std::optional<std::string> unforwarded{};  // what it needs that keeps it from that
  std::filesystem::path ptx{};               // of a CUDA file that was compiled here
  std::optional<std::string> caveat{};       // for the result, if it was compiled for another architecture than wanted
  std::vector<std::string> entry_points{};   // the symbols by which the runner calls a submission

  const Source& source() const { return identical_source ? *identical_source : build_folder->source(); }
  const Testbed& testbed() const { return build_folder->testbed(); }
};

}  // namespace warplab
