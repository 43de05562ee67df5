// The commands that instructors use.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "grader/course/export.h"
#include "grader/course/withdrawal.h"
#include "grader/report/invocation.h"

namespace warplab {

// A class's files, and what is needed to read them.
struct ClassOptions {
  std::optional<std::string> submissions;
  std::optional<std::string> lab;
  std::optional<std::string> course;
  std::optional<std::string> roster;
  Encoding encoding;
};

struct GradeOptions : ClassOptions {
  std::string out;
  std::optional<std::string> received;
  std::optional<std::string> marks;
  bool slurm = false;
  bool no_sandbox = false;
  bool sandbox_optional = false;  // the files are the kit's own
  // Grade gives the rest to the processes that it starts.
  std::vector<std::string> due;
  std::optional<int> share;
  int shares = 1;
  bool beside_others = false;
};

struct WithdrawOptions : Withdrawal {
  std::string results;
};

struct ReplayOptions {
  std::string results;
  std::string student;
  std::optional<std::string> lab;
  bool no_sandbox = false;
};

struct SimilarOptions : ClassOptions {
  std::vector<std::string> previous;
  int least_percent = 30;
  bool json = false;
};

struct GradescopeOptions {
  std::string submission;
  std::optional<std::string> course;
};

ExitCode grade_command(const GradeOptions& options, const Invocation& invocation);
ExitCode export_command(const ExportRequest& options, const Invocation& invocation);
ExitCode withdraw_command(const WithdrawOptions& options, const Invocation& invocation);
ExitCode replay_command(const ReplayOptions& options, const Invocation& invocation);
ExitCode similar_command(const SimilarOptions& options, const Invocation& invocation);
// Gradescope's script runs this, and takes its output as results.json.
ExitCode gradescope_command(const GradescopeOptions& options, const Invocation& invocation);

}  // namespace warplab
