// The commands and their options, as CLI11 reads them.
#pragma once
#include <CLI/CLI.hpp>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "grader/report/invocation.h"

namespace warplab {

class CommandLine {
 public:
  template <class Options>
  struct Added {
    CLI::App& command;
    Options& options;
  };

  // Has a student's commands.
  CommandLine();

  // Returns the exit code. Throws InputError.
  int run(int count, char** arguments, const Invocation& invocation);

  using Action = std::function<ExitCode(const Invocation&)>;

  CLI::App& add(const std::string& name, const std::string& description, const Action& action);

  template <class Options>
  Added<Options> add(const std::string& name, const std::string& description,
                     ExitCode (*function)(const Options&, const Invocation&)) {
    const auto options = std::make_shared<Options>();
    return {add(name, description, [=](const Invocation& invocation) { return function(*options, invocation); }),
            *options};
  }

 private:
  void add_student_commands();
  void add_server_commands();
  void add_exec_command();
  void add_machine_commands();
  void complete(const std::vector<std::string>& typed, const Invocation& invocation) const;

  CLI::App app_{"CUDA and SIMD labs with an autograder", "warplab"};
  Action chosen_;
  std::vector<std::string> program_arguments_;  // what follows --, for a whole program
};

inline void add_json_flag(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Print one JSON document");
}

}  // namespace warplab
