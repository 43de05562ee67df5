// The file that a student's command is about.
#pragma once
#include <filesystem>

#include "grader/model/lab.h"
#include "grader/model/machine.h"
#include "grader/model/result.h"
#include "grader/student/commands.h"
#include "grader/student/history.h"

namespace warplab {

struct Assignment {
  Lab lab;
  std::filesystem::path file;
  Source source;

  History history() const { return {file, lab.name}; }
};

Assignment open_assignment(const Installation& installation, const FileOptions& options);
Testbed testbed_for(const Invocation& invocation, const Lab& lab, const FileOptions& options);

// Prints the findings, and that only a right file can be `treated`, which is a word such as "explained".
ExitCode refuse_wrong_file(const Result& result, const std::string& treated, const Console& console);

// Remembers the verdict of a lab's own file, and writes the picture of a wrong output. Returns a line about that.
std::string leave_traces(const Assignment& assignment, const Result& result);

}  // namespace warplab
