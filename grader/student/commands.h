// The commands that students use.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "grader/report/invocation.h"

namespace warplab {

// Where a CUDA lab runs.
enum class DeviceChoice { automatic, gpu, emulated };

// The file that a command is about.
struct FileOptions {
  std::string lab;
  std::optional<std::string> file;  // the lab's starter by default
  std::optional<std::string> course;
  DeviceChoice device = DeviceChoice::automatic;
};

struct CheckOptions : FileOptions {
  bool json = false;
  bool no_emulator = false;
  bool debug = false;
  bool thorough = false;
};

struct SubmitOptions : FileOptions {
  bool json = false;
};

struct BenchOptions : FileOptions {
  bool json = false;
  bool remote = false;
  bool history = false;
  bool best = false;
};

struct ExplainOptions : FileOptions {
  bool json = false;
  bool ptx = false;
  std::vector<std::string> arguments;  // of a whole program
};

struct RunOptions : FileOptions {
  bool json = false;
  std::string input;
  std::string output;
  std::optional<std::string> filter;
  std::optional<int> size;
};

// A whole program, with its own main.
struct ExecOptions {
  std::vector<std::string> files;
  std::vector<std::string> include_folders;
  std::vector<std::string> definitions;
  std::vector<std::string> arguments;
  std::optional<std::string> course;
  DeviceChoice device = DeviceChoice::automatic;
};

struct SweepOptions : FileOptions {
  std::optional<std::string> shapes;
  std::optional<std::string> sizes;
  std::string output;
  bool remote = false;
};

struct LoginOptions {
  std::optional<std::string> url;
  std::optional<std::string> certificate;
  std::optional<std::string> course;
};

ExitCode check_command(const CheckOptions& options, const Invocation& invocation);
ExitCode watch_command(const FileOptions& options, const Invocation& invocation);
ExitCode hint_command(const FileOptions& options, const Invocation& invocation);
ExitCode bench_command(const BenchOptions& options, const Invocation& invocation);
ExitCode submit_command(const SubmitOptions& options, const Invocation& invocation);
ExitCode login_command(const LoginOptions& options, const Invocation& invocation);
ExitCode explain_command(const ExplainOptions& options, const Invocation& invocation);
// For explain_command, when it is given a .cu file in place of a lab.
ExitCode explain_program(const ExplainOptions& options, const Invocation& invocation);
ExitCode sweep_command(const SweepOptions& options, const Invocation& invocation);
ExitCode run_command(const RunOptions& options, const Invocation& invocation);
ExitCode exec_command(const ExecOptions& options, const Invocation& invocation);
// A lab's own program starts this as its child, to be judged by it.
ExitCode judge_parent_command(const FileOptions& options, const Invocation& invocation);

// Writes what CMake and editors need to know about the labs. The launcher runs it after each build.
ExitCode describe_labs_command(const Invocation& invocation);

ExitCode status_command(const Invocation& invocation);
ExitCode list_command(const Invocation& invocation);
ExitCode doctor_command(const Invocation& invocation);

}  // namespace warplab
