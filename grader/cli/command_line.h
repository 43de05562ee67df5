// The commands and their options, as CLI11 reads them.
#pragma once
#include <CLI/CLI.hpp>
#include <functional>
#include <memory>
#include <string>

#include "grader/report/console.h"

namespace warplab {

class CommandLine {
 public:
  template <class Options>
  struct Added {
    CLI::App& command;
    Options& options;
  };

  CommandLine();

  // Returns the exit code. Throws InputError.
  int run(int count, char** arguments, const Console& console);

 private:
  using Action = std::function<ExitCode(const Console&)>;

  CLI::App& add(const std::string& name, const std::string& description, const Action& action);

  template <class Options>
  Added<Options> add(const std::string& name, const std::string& description,
                     ExitCode (*function)(const Options&, const Console&)) {
    const auto options = std::make_shared<Options>();
    return {add(name, description, [=](const Console& console) { return function(*options, console); }), *options};
  }

  void add_student_commands();
  void add_grade_command();
  void add_results_commands();
  void add_author_commands();
  void add_machine_commands();
  void complete(const std::vector<std::string>& typed, const Console& console) const;

  CLI::App app_{"CUDA and SIMD labs with an autograder", "warplab"};
  Action chosen_;
};

}  // namespace warplab
