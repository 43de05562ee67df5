#include "grader/cli/command_line.h"

#include "common/input_error.h"
#include "grader/author/commands.h"
#include "grader/config/course.h"
#include "grader/course/commands.h"
#include "grader/student/commands.h"

namespace warplab {
namespace {

void add_file_options(CLI::App& command, FileOptions& options) {
  static const std::map<std::string, DeviceChoice> devices{
      {"auto", DeviceChoice::automatic}, {"gpu", DeviceChoice::gpu}, {"emulated", DeviceChoice::emulated}};
  command.add_option("LAB", options.lab, "See warplab list")->required();
  command.add_option("FILE", options.file, "Default: the lab's starter");
  command
      .add_option_function<std::string>(
          "--device", [&](const std::string& name) { options.device = devices.at(name); },
          "Where a CUDA lab runs; auto falls back to the emulator")
      ->check(CLI::IsMember({"auto", "gpu", "emulated"}));
  command.add_option("--course", options.course, "A course.toml whose rules and sizes apply");
}

void add_json_flag(CLI::App& command, bool& json) { command.add_flag("--json", json, "Print one JSON document"); }

void add_encoding_option(CLI::App& command, Encoding& encoding) {
  command.add_option("--encoding", encoding, "Of CSV files and zip names that are not Unicode, such as windows-1252")
      ->check([](const std::string& name) {
        return is_encoding(name) ? "" : "'" + name + "' is no encoding; iconv -l lists them, such as windows-1252";
      });
}

void add_class_options(CLI::App& command, ClassOptions& options) {
  command.add_option("SUBMISSIONS", options.submissions, "A course system's download, or a folder of students' files");
  command.add_option("--lab", options.lab, "This lab only; it is also the lab of files whose names give none");
  command.add_option("--course", options.course, "A course.toml");
  command.add_option("--roster", options.roster, "A gradebook, or a CSV file of id,name,email,aliases,group");
  add_encoding_option(command, options.encoding);
}

}  // namespace

CommandLine::CommandLine() : chosen_(status_command) {
  app_.require_subcommand(0, 1);
  add_student_commands();
  add_grade_command();
  add_results_commands();
  add_author_commands();
  add_machine_commands();
}

int CommandLine::run(int count, char** arguments, const Console& console) {
  if (count > 1 && std::string_view(arguments[1]) == "complete") {
    complete({arguments + 2, arguments + count}, console);
    return exit_accepted;
  }
  try {
    app_.parse(count, arguments);
  } catch (const CLI::Success& request) {
    return app_.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; see warplab --help");
  }
  return chosen_(console);
}

CLI::App& CommandLine::add(const std::string& name, const std::string& description, const Action& action) {
  return *app_.add_subcommand(name, description)->callback([this, action] { chosen_ = action; });
}

// Prints what may follow the words so far, the last of which is being typed. Nothing means a file's name.
void CommandLine::complete(const std::vector<std::string>& typed, const Console& console) const {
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
    if (typed.empty() || choice.starts_with(typed.back())) console.print(choice + "\n");
  }
}

void CommandLine::add_student_commands() {
  const auto add_for_file = [&](const char* name, const char* description, auto function) {
    const auto added = add(name, description, function);
    add_file_options(added.command, added.options);
    return added;
  };
  const auto check =
      add_for_file("check", "Compile a file, run it on the lab's cases and give the verdict", check_command);
  add_json_flag(check.command, check.options.json);
  check.command.add_flag("--no-emulator", check.options.no_emulator,
                         "Show what the GPU and its sanitizers find by themselves");
  check.command.add_flag("--debug", check.options.debug, "Then open gdb on the failing case")->excludes("--json");
  add_for_file("watch", "Check a file each time that it is saved", watch_command);
  add_for_file("explain", "Say, line by line, why a file is slow", explain_command);

  const auto sweep = add_for_file("sweep", "Time a file over block shapes and sizes, beside the CPU", sweep_command);
  sweep.command.add_option("--shapes", sweep.options.shapes,
                           "Such as 32x8,256; 'own' is the file's own. Default: the lab's");
  sweep.command.add_option("--sizes", sweep.options.sizes,
                           "Such as 100,1000; each sets every dimension. Default: the lab's");
  sweep.command.add_option("--out", sweep.options.output,
                           "The folder for the CSV file and the chart; default: this one");
  add_for_file("hint", "Give one more hint, on the present fault or on going faster", hint_command);

  const auto bench =
      add_for_file("bench", "Check a file, then time it beside the reference and your best", bench_command);
  add_json_flag(bench.command, bench.options.json);
  bench.command.add_flag("--history", bench.options.history, "Only list the versions that were timed")
      ->excludes("--json");
  bench.command.add_flag("--best", bench.options.best, "Only bring back the best version")
      ->excludes("--json")
      ->excludes("--history");

  const auto run = add_for_file("run", "Run a file on a picture or on HEVC records", run_command);
  add_json_flag(run.command, run.options.json);
  run.command.add_option("--input", run.options.input, "A picture, or a file of records")->required();
  run.command.add_option("--output", run.options.output, "The PNG, or the reconstructed samples")->required();
  run.command.add_option("--filter", run.options.filter,
                         "box, edges, gaussian (default), identity, sharpen, or a file");
  run.command.add_option("--size", run.options.size, "The records' block size; default: the lab's largest");
  add_for_file("judge-parent", "", judge_parent_command).command.group("");
}

void CommandLine::add_grade_command() {
  const auto [command, options] =
      add("grade", "Add a download to a results folder, and grade and rank the class", grade_command);
  add_class_options(command, options);
  command.add_option("--out", options.out, "The folder for the results")->required();
  command.add_option("--received", options.received, "When the files that have no time of their own were handed in");
  command.add_option("--marks", options.marks, "A CSV file with the points that were given by hand");
  command.add_flag("--slurm", options.slurm, "Spread the work over a cluster");
  command.add_flag("--no-sandbox", options.no_sandbox, "Build and run the files with your own rights");
  command.add_option("--due", options.due)->group("")->delimiter(',');
  command.add_option("--share", options.share)->group("");
  command.add_option("--shares", options.shares)->group("")->check(CLI::PositiveNumber);
  command.add_flag("--beside-others", options.beside_others)->group("");
}

void CommandLine::add_results_commands() {
  const auto fill = add("export", "Fill one column of your gradebook with the scores", export_command);
  fill.command.add_option("DIR", fill.options.results, "The results of grade")->required();
  fill.command
      .add_option("--gradebook", fill.options.gradebook, "As Canvas, Moodle, Blackboard or Brightspace exports it")
      ->required();
  fill.command.add_option("--column", fill.options.column, "Its heading")->required();
  fill.command.add_option("--out", fill.options.output, "The file to upload")->required();
  fill.command.add_option("--lab", fill.options.lab, "Which of several labs");
  fill.command.add_flag("--sum", fill.options.sum, "Add up the scores of all labs, by their weights")
      ->excludes("--lab");
  fill.command.add_flag("--overwrite", fill.options.overwrite,
                        "Also replace marks that export did not write; never an excusal");
  fill.command.add_flag("--scale", fill.options.scale,
                        "Scale the scores, so that full points are the column's maximum");
  add_encoding_option(fill.command, fill.options.encoding);

  const auto withdraw = add("withdraw", "Set aside an attempt that was graded by mistake", withdraw_command);
  withdraw.command.add_option("DIR", withdraw.options.results, "The results of grade")->required();
  withdraw.command.add_option("STUDENT", withdraw.options.student, "An id, an address, a name or a group")->required();
  withdraw.command.add_option("--lab", withdraw.options.lab, "The attempt's lab")->required();
  withdraw.command.add_option("--attempt", withdraw.options.attempt,
                              "Its number, from 1 for the oldest; default: the one that counts");
  withdraw.command.add_flag("--undo", withdraw.options.undo, "Bring it back");

  const auto replay = add("replay", "Run a student's stored file again with the stored seed", replay_command);
  replay.command.add_option("DIR", replay.options.results, "The results of grade")->required();
  replay.command.add_option("STUDENT", replay.options.student, "An id, an address or a name")->required();
  replay.command.add_option("--lab", replay.options.lab, "This lab only");
  replay.command.add_flag("--no-sandbox", replay.options.no_sandbox, "Build and run the file with your own rights");

  const auto similar = add("similar", "List files that are alike", similar_command);
  add_class_options(similar.command, similar.options);
  similar.command.get_option("SUBMISSIONS")->required();
  similar.command.add_option("--previous", similar.options.previous, "An earlier class's submissions")
      ->allow_extra_args(false);
  similar.command.add_option("--at-least", similar.options.least_percent, "In percent; default 30")
      ->check(CLI::Range(1, 100));
  add_json_flag(similar.command, similar.options.json);

  const auto gradescope = add("gradescope", "", gradescope_command);
  gradescope.command.group("")->add_option("SUBMISSION", gradescope.options.submission)->required();
  gradescope.command.add_option("--course", gradescope.options.course);
}

void CommandLine::add_author_commands() {
  const auto kit = add("kit", "Write the students' copy, without the solutions", kit_command);
  kit.command.add_option("--out", kit.options.out, "Its folder")->required();
  kit.command.add_option("--course", kit.options.course, "The course.toml whose labs and rules it gets");
  kit.command.add_flag("--gradescope", kit.options.gradescope, "Write autograder.zip for Gradescope instead");

  const auto new_lab = add("new-lab", "Make a working lab in labs/NAME", new_lab_command);
  new_lab.command.add_option("NAME", new_lab.options.lab)->required();
  const auto demo = add("demo", "Grade the example class", demo_command);
  demo.command.add_option("--out", demo.options.out, "Default: demo-results");

  const auto records = add("records", "Time the kit's solutions, peers and ceilings", records_command);
  records.command.add_option("--lab", records.options.lab, "This lab only");
  add_json_flag(records.command, records.options.json);
  records.command.add_option("--from", records.options.from, "Show a run that --json saved, and time nothing")
      ->excludes("--json");
  records.command.add_option("--into", records.options.pages, "Write that run's tables into these Markdown pages")
      ->needs("--from");
}

void CommandLine::add_machine_commands() {
  add("list", "List the labs", Action(list_command));
  add("doctor", "Show what this machine has, what it lacks, and how to mend that", Action(doctor_command));
  add("test", "Build and run the project's tests", [](const Console& /*console*/) -> ExitCode {
    throw InputError("the tests are run by the launcher: ./warplab test");
  });
  add("experiments", "Build and run the experiments of the problems' pages",
      [](const Console& /*console*/) -> ExitCode {
        throw InputError("the experiments are run by the launcher: ./warplab experiments");
      });
}

}  // namespace warplab
