// The commands that work on the kit itself.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "grader/report/invocation.h"

namespace warplab {

struct KitOptions {
  std::string out;
  std::optional<std::string> course;
  bool gradescope = false;
};

struct NewLabOptions {
  std::string lab;
};

struct DemoOptions {
  std::string out = "demo-results";
};

struct RecordsOptions {
  std::optional<std::string> lab;
  std::optional<std::string> from;
  std::vector<std::string> pages;
  bool json = false;
};

ExitCode kit_command(const KitOptions& options, const Invocation& invocation);
ExitCode new_lab_command(const NewLabOptions& options, const Invocation& invocation);
ExitCode demo_command(const DemoOptions& options, const Invocation& invocation);
ExitCode records_command(const RecordsOptions& options, const Invocation& invocation);

}  // namespace warplab
