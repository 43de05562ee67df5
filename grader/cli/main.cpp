#include <CLI/CLI.hpp>
#include <csignal>

#include "common/input_error.h"
#include "grader/base/interrupt.h"
#include "grader/cli/commands.h"
#include "grader/cli/console.h"
#include "grader/kit/course.h"

namespace warplab {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.require_subcommand(0, 1);
    add_student_commands();
    add_class_commands();
    add_results_commands();
    add_kit_commands();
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
    if (count > 1 && std::string_view(arguments[1]) == "complete") return complete({arguments + 2, arguments + count});
    try {
      app_.parse(count, arguments);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      throw InputError(std::string(error.what()) + "; see warplab --help");
    }
    return chosen_(options_);
  }

 private:
  using Function = int (*)(const Options&);

  CLI::App* add(const std::string& name, const std::string& description, Function function) {
    return app_.add_subcommand(name, description)->callback([this, function] { chosen_ = function; });
  }

  // Prints what may follow the words so far, the last of which is being typed. Nothing means a file's name.
  int complete(const std::vector<std::string>& typed) {
    std::vector<std::string> choices;
    const std::string before = typed.size() > 1 ? typed[typed.size() - 2] : "";
    for (const CLI::App* command :
         app_.get_subcommands([](const CLI::App* each) { return !each->get_group().empty(); })) {
      if (typed.size() <= 1) choices.push_back(command->get_name());
      if (typed.size() <= 1 || command->get_name() != typed[0]) continue;
      for (const CLI::Option* option : command->get_options()) {
        if (typed.back().starts_with('-') && option->nonpositional() && !option->get_group().empty())
          choices.push_back(option->get_name());
      }
      if (before == "--device") choices = {"auto", "gpu", "emulated"};
      if (before != "--lab" && (typed.size() != 2 || command->get_option_no_throw("LAB") == nullptr)) continue;
      for (const Lab& lab : load_course().labs) choices.push_back(lab.name);
    }
    for (const std::string& choice : choices) {
      if (typed.empty() || choice.starts_with(typed.back())) print(choice + "\n");
    }
    return exit_accepted;
  }

  CLI::App* add_for_file(const std::string& name, const std::string& description, Function function, bool json = true) {
    CLI::App* const command = add(name, description, function);
    command->add_option("LAB", options_.lab, "See warplab list")->required();
    command->add_option("FILE", options_.file, "Default: the lab's starter");
    command->add_option("--device", options_.device, "Where a CUDA lab runs; auto falls back to the emulator")
        ->check(CLI::IsMember({"auto", "gpu", "emulated"}));
    command->add_option("--course", options_.course, "A course.toml whose rules and sizes apply");
    if (json) command->add_flag("--json", options_.json, "Print one JSON document");
    return command;
  }

  void add_student_commands() {
    CLI::App* const check =
        add_for_file("check", "Compile a file, run it on the lab's cases and give the verdict", check_command);
    check->add_flag("--no-emulator", options_.no_emulator, "Show what the GPU and its sanitizers find by themselves");
    check->add_flag("--debug", options_.debug, "Then open gdb on the failing case")->excludes("--json");
    add_for_file("watch", "Check a file each time that it is saved", watch_command, false);
    add_for_file("explain", "Say, line by line, why a file is slow", explain_command, false);
    CLI::App* const sweep =
        add_for_file("sweep", "Time a file over block shapes and sizes, beside the CPU", sweep_command, false);
    sweep->add_option("--shapes", options_.shapes, "Such as 32x8,256; 'own' is the file's own. Default: the lab's");
    sweep->add_option("--sizes", options_.sizes, "Such as 100,1000; each sets every dimension. Default: the lab's");
    sweep->add_option("--out", options_.output, "The folder for the CSV file and the chart; default: this one");
    add_for_file("hint", "Give one more hint, on the present fault or on going faster", hint_command, false);
    CLI::App* const bench =
        add_for_file("bench", "Check a file, then time it beside the reference and your best", bench_command);
    bench->add_flag("--history", options_.history, "Only list the versions that were timed")->excludes("--json");
    bench->add_flag("--best", options_.best, "Only bring back the best version")
        ->excludes("--json")
        ->excludes("--history");
    CLI::App* const run = add_for_file("run", "Run a file on a picture or on HEVC records", run_command);
    run->add_option("--input", options_.input, "A picture, or a file of records")->required();
    run->add_option("--output", options_.output, "The PNG, or the reconstructed samples")->required();
    run->add_option("--filter", options_.filter, "box, edges, gaussian (default), identity, sharpen, or a file");
    run->add_option("--size", options_.size, "The records' block size; default: the lab's largest");
  }

  CLI::App* add_for_class(const std::string& name, const std::string& description, Function function) {
    CLI::App* const command = add(name, description, function);
    command->add_option("SUBMISSIONS", options_.submissions,
                        "A course system's download, or a folder of students' files");
    command->add_option("--lab", options_.lab, "This lab only; it is also the lab of files whose names give none");
    command->add_option("--course", options_.course, "A course.toml");
    command->add_option("--roster", options_.roster, "A gradebook, or a CSV file of id,name,email,aliases,group");
    add_encoding(command);
    return command;
  }

  void add_encoding(CLI::App* command) {
    command->add_option("--encoding", options_.encoding,
                        "Of CSV files and zip names that are not Unicode, such as windows-1252");
  }

  void add_results_commands() {
    CLI::App* const fill = add("export", "Fill one column of your gradebook with the scores", export_command);
    fill->add_option("DIR", options_.results, "The results of grade")->required();
    fill->add_option("--gradebook", options_.gradebook, "As Canvas, Moodle, Blackboard or Brightspace exports it")
        ->required();
    fill->add_option("--column", options_.column, "Its heading")->required();
    fill->add_option("--out", options_.output, "The file to upload")->required();
    CLI::Option* const lab = fill->add_option("--lab", options_.lab, "Which of several labs");
    fill->add_flag("--sum", options_.sum, "Add up the scores of all labs, by their weights")->excludes(lab);
    fill->add_flag("--overwrite", options_.overwrite, "Also replace marks that export did not write; never an excusal");
    fill->add_flag("--scale", options_.scale, "Scale the scores, so that full points are the column's maximum");
    add_encoding(fill);
    CLI::App* const withdraw = add("withdraw", "Set aside an attempt that was graded by mistake", withdraw_command);
    withdraw->add_option("DIR", options_.results, "The results of grade")->required();
    withdraw->add_option("STUDENT", options_.student, "An id, an address, a name or a group")->required();
    withdraw->add_option("--lab", options_.lab, "The attempt's lab")->required();
    withdraw->add_option("--attempt", options_.attempt,
                         "Its number, from 1 for the oldest; default: the one that counts");
    withdraw->add_flag("--undo", options_.undo, "Bring it back");
    CLI::App* const replay = add("replay", "Run a student's stored file again with the stored seed", replay_command);
    replay->add_option("DIR", options_.results, "The results of grade")->required();
    replay->add_option("STUDENT", options_.student, "An id, an address or a name")->required();
    replay->add_option("--lab", options_.lab, "This lab only");
    replay->add_flag("--no-sandbox", options_.no_sandbox, "Build and run the file with your own rights");
    CLI::App* const similar = add_for_class("similar", "List files that are alike", similar_command);
    similar->get_option("SUBMISSIONS")->required();
    similar->add_option("--previous", options_.previous, "An earlier class's submissions")->allow_extra_args(false);
    similar->add_option("--at-least", options_.least_percent, "In percent; default 30")->check(CLI::Range(1, 100));
    similar->add_flag("--json", options_.json, "Print one JSON document");
  }

  void add_kit_commands() {
    CLI::App* const copy = add("kit", "Write the students' copy, without the solutions", kit_command);
    copy->add_option("--out", options_.out, "Its folder")->required();
    copy->add_option("--course", options_.course, "The course.toml whose labs and rules it gets");
    copy->add_flag("--gradescope", options_.gradescope, "Write autograder.zip for Gradescope instead");
    add("new-lab", "Make a working lab in labs/NAME", new_lab_command)->add_option("NAME", options_.lab)->required();
    CLI::App* const gradescope = add("gradescope", "", gradescope_command)->group("");
    gradescope->add_option("SUBMISSION", options_.submissions)->required();
    gradescope->add_option("--course", options_.course);
  }

  void add_class_commands() {
    CLI::App* const grade =
        add_for_class("grade", "Add a download to a results folder, and grade and rank the class", grade_command);
    grade->add_option("--out", options_.out, "The folder for the results")->required();
    grade->add_option("--received", options_.received, "When the files that have no time of their own were handed in");
    grade->add_option("--marks", options_.marks, "A CSV file with the points that were given by hand");
    grade->add_flag("--slurm", options_.slurm, "Spread the work over a cluster");
    grade->add_flag("--no-sandbox", options_.no_sandbox, "Build and run the files with your own rights");
    grade->add_option("--due", options_.due)->group("")->delimiter(',');
    grade->add_option("--share", options_.share)->group("");
    grade->add_option("--shares", options_.shares)->group("")->check(CLI::PositiveNumber);
    grade->add_flag("--beside-others", options_.beside_others)->group("");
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
  Function chosen_ = status_command;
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
