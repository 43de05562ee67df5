// The file that a student's command is about.
#pragma once
#include <filesystem>

#include "grader/cli/commands.h"
#include "grader/grading/journal.h"
#include "grader/model/lab.h"
#include "grader/model/machine.h"
#include "grader/model/result.h"

namespace warplab {

struct Assignment {
  Lab lab;
  std::filesystem::path file;
  Source source;

  Journal journal() const { return {file, lab.name}; }
};

Assignment open_assignment(const Options& options);
Machine machine_for(const Lab& lab, const Options& options);

// Prints the findings of a file that cannot be `treated`, such as "explained". Returns the exit code.
int refuse_wrong_file(const Result& result, const std::string& treated);

// Remembers the verdict of a lab's own file, and writes the picture of a wrong output. Returns a line about that.
std::string leave_traces(const Assignment& assignment, const Result& result);

}  // namespace warplab
