#include <CLI/CLI.hpp>
#include <csignal>

#include "common/input_error.h"
#include "grader/cli/commands.h"
#include "grader/cli/console.h"
#include "grader/system/interrupt.h"

namespace warplab {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.require_subcommand(0, 1);
    add_student_commands();
    add_class_commands();
    add("list", "List the labs", list_command);
    add("doctor", "Show what this machine has, what it lacks, and how to mend that", doctor_command);
    add("test", "Build and run the project's tests",
        [](const Options&) -> int { throw InputError("the tests are run by the launcher: ./warplab test"); });
    add("experiments", "Build and run the experiments of the problems' pages", [](const Options&) -> int {
      throw InputError("the experiments are run by the launcher: ./warplab experiments");
    });
    add("judge-parent", "", judge_parent_command)->group("")->add_option("LAB", options_.lab)->required();
  }

  int run(int count, char** arguments) {
    try {
      app_.parse(count, arguments);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      throw InputError(std::string(error.what()) + "; see warplab --help");
    }
    if (chosen_ != nullptr) return chosen_(options_);
    print(app_.help());
    return exit_accepted;
  }

 private:
  using Function = int (*)(const Options&);

  CLI::App* add(const std::string& name, const std::string& description, Function function) {
    return app_.add_subcommand(name, description)->callback([this, function] { chosen_ = function; });
  }

  CLI::App* add_for_file(const std::string& name, const std::string& description, Function function) {
    CLI::App* const command = add(name, description, function);
    command->add_option("LAB", options_.lab, "See warplab list")->required();
    command->add_option("FILE", options_.file, "Default: the lab's starter");
    command->add_option("--device", options_.device, "Where a CUDA lab runs; auto falls back to the emulator")
        ->check(CLI::IsMember({"auto", "gpu", "emulated"}));
    command->add_option("--course", options_.course, "A course.toml whose rules and sizes apply");
    command->add_flag("--json", options_.json, "Print one JSON document");
    return command;
  }

  void add_student_commands() {
    CLI::App* const check =
        add_for_file("check", "Compile a file, run it on the lab's cases and give the verdict", check_command);
    check->add_flag("--no-emulator", options_.no_emulator, "Show what the GPU and its sanitizers find by themselves");
    check->add_flag("--debug", options_.debug, "Then open gdb on the failing case")->excludes("--json");
    add_for_file("bench", "Check a file, then time it beside the reference", bench_command);
    CLI::App* const run = add_for_file("run", "Run a file on a picture or on HEVC records", run_command);
    run->add_option("--input", options_.input, "A picture, or a file of records")->required();
    run->add_option("--output", options_.output, "The PNG, or the reconstructed samples")->required();
    run->add_option("--filter", options_.filter, "box, edges, gaussian (default), identity, sharpen, or a file");
    run->add_option("--size", options_.size, "The records' block size; default: the lab's largest");
  }

  void add_class_commands() {
    CLI::App* const grade = add("grade", "Grade and rank a folder of submissions", grade_command);
    grade->add_option("SUBMISSIONS", options_.submissions, "Holds <student>/<lab>.cu or <lab>_<student>.cu")
        ->required();
    grade->add_option("--out", options_.out, "The folder for the results")->required();
    grade->add_option("--lab", options_.lab, "Grade this lab only; it is also the lab of cuda_main_<SURNAME>.cu");
    grade->add_option("--course", options_.course, "A course.toml");
    grade->add_flag("--no-sandbox", options_.no_sandbox, "Build and run the files with your own rights");
    add("demo", "Grade the example class", demo_command)->add_option("--out", options_.out, "Default: demo-results");
    CLI::App* const records = add("records", "Time the kit's solutions, peers and ceilings", records_command);
    records->add_option("--lab", options_.lab, "This lab only");
    records->add_flag("--json", options_.json, "Print one JSON document");
    CLI::Option* const from =
        records->add_option("--from", options_.from, "Show a run that --json saved, and time nothing")
            ->excludes("--json");
    records->add_option("--into", options_.pages, "Write that run's tables into these Markdown pages")->needs(from);
  }

  CLI::App app_{"CUDA and SIMD labs with an autograder", "warplab"};
  Options options_;
  Function chosen_ = nullptr;
};

}  // namespace
}  // namespace warplab

int main(int count, char** arguments) {
  using namespace warplab;
  try {
    catch_interrupts();
    return CommandLine().run(count, arguments);
  } catch (const Interrupted& interrupted) {
    print("");
    std::signal(interrupted.signal, SIG_DFL);
    std::raise(interrupted.signal);
  } catch (const InputError& error) {
    print_error(error.what());
    return exit_usage;
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return exit_no_verdict;
}
