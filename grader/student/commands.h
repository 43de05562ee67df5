// The commands that students use.
#pragma once
#include <optional>
#include <string>

#include "grader/report/console.h"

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
};

struct BenchOptions : FileOptions {
  bool json = false;
  bool history = false;
  bool best = false;
};

struct RunOptions : FileOptions {
  bool json = false;
  std::string input;
  std::string output;
  std::optional<std::string> filter;
  std::optional<int> size;
};

struct SweepOptions : FileOptions {
  std::optional<std::string> shapes;
  std::optional<std::string> sizes;
  std::string output;
};

ExitCode check_command(const CheckOptions& options, const Console& console);
ExitCode watch_command(const FileOptions& options, const Console& console);
ExitCode hint_command(const FileOptions& options, const Console& console);
ExitCode bench_command(const BenchOptions& options, const Console& console);
ExitCode explain_command(const FileOptions& options, const Console& console);
ExitCode sweep_command(const SweepOptions& options, const Console& console);
ExitCode run_command(const RunOptions& options, const Console& console);
// A lab's own program starts this as its child, to be judged by it.
ExitCode judge_parent_command(const FileOptions& options, const Console& console);

ExitCode status_command(const Console& console);
ExitCode list_command(const Console& console);
ExitCode doctor_command(const Console& console);

}  // namespace warplab
