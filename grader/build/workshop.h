// A scratch folder in which one file is compiled, linked and run.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "grader/model/source.h"
#include "grader/system/process.h"
#include "grader/system/scratch.h"

namespace warplab {

// The source lies here under a plain name, and the kit behind a link named `kit`. So no tool sees a space or an accent.
class Workshop {
 public:
  explicit Workshop(Source source);

  const Source& source() const { return source_; }
  std::filesystem::path path(const std::string& name = "") const { return folder_.path() / name; }

  // Runs a compiler or linker here, within limits of time and memory.
  Completed run_tool(std::vector<std::string> arguments) const;

  static constexpr int tool_seconds = 60;

 private:
  Source source_;
  Scratch folder_;
};

}  // namespace warplab
