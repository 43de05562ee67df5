// A scratch folder in which one file is compiled, linked and run.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "grader/base/process.h"
#include "grader/base/scratch.h"
#include "grader/machine/testbed.h"
#include "grader/model/lab.h"
#include "grader/model/source.h"

namespace warplab {

// A compiler or linker was killed, or did not end in time. That says nothing about the file.
class ToolStopped : public GraderError {
 public:
  using GraderError::GraderError;
};

// The source lies here under a plain name, and the kit behind a link named `kit`. So no tool sees a space or an accent.
class BuildFolder {
 public:
  BuildFolder(const Lab& lab, Source source, Testbed testbed);

  const Source& source() const { return source_; }
  const Testbed& testbed() const { return testbed_; }
  const Installation& installation() const { return testbed_.installation; }
  std::filesystem::path path(const std::string& name = "") const { return folder_.path() / name; }

  // Runs a compiler or linker here, within limits of time and memory. Throws ToolStopped and GraderError.
  Completed run_tool(std::vector<std::string> arguments) const;
  // For a tool that reads what the compiler has made, and has no good reason to fail. Throws GraderError.
  std::string output_of(std::vector<std::string> arguments) const;

 private:
  Command command_for(std::vector<std::string> arguments) const;

  Lab lab_;
  Source source_;
  Testbed testbed_;
  Scratch folder_;
};

}  // namespace warplab
