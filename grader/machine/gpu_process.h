// The judge's end of one GPU process.
#pragma once
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "grader/base/process.h"
#include "grader/base/scratch.h"
#include "grader/protocol/arena.h"
#include "grader/protocol/channel.h"
#include "grader/protocol/protocol.h"

namespace warplab {

struct Testbed;

// A program with its arguments, such as compute-sanitizer, that starts another. Empty for none.
using Tool = std::vector<std::string>;

// Reads and removes a file that a tool has written. Empty if there is none, or it is too large to be a report.
std::string take_report(const std::filesystem::path& file);

class GpuProcess {
 public:
  // Does not wait for it. It ends with the calling thread. A tool may write the file `log`, in its working folder.
  GpuProcess(const Testbed& testbed, Tool tool);

  static constexpr const char* log_name = "tool.log";

  const Tool& tool() const { return tool_; }
  Arena& arena() { return arena_; }

  // Returns when it has opened the GPU. Throws GraderError.
  void await_start(double seconds);
  void send(const Request& request, std::span<const int> descriptors = {});
  // Nothing if the deadline passes. Throws GraderError if the process has ended, or tells of a fault of the machine.
  std::optional<Reply> receive(Deadline deadline);
  int socket() const { return channel_.judge_end.get(); }

  // Lets the process end by itself, so that its tool finishes the log. Returns that.
  std::string close();

 private:
  Tool tool_;
  Scratch folder_;
  Channel channel_ = open_channel();
  Arena arena_{std::move(channel_.arena)};
  std::unique_ptr<Process> process_;
  bool started_ = false;
};

}  // namespace warplab
