// The whole program: a student's commands, and those of instructors and authors.
#include <unistd.h>

#include "common/input_error.h"
#include "grader/author/commands.h"
#include "grader/cli/command_line.h"
#include "grader/cli/encoding_option.h"
#include "grader/cli/run_program.h"
#include "grader/cli/server_help.h"
#include "grader/course/commands.h"

namespace warplab {
namespace {

void add_class_options(CLI::App& command, ClassOptions& options) {
  command.add_option("SUBMISSIONS", options.submissions, "A course system's download, or a folder of students' files");
  command.add_option("--lab", options.lab, "This lab only; it is also the lab of files whose names give none");
  command.add_option("--course", options.course, "A course.toml");
  command.add_option("--roster", options.roster, "A gradebook, or a CSV file of id,name,email,aliases,group");
  add_encoding_option(command, options.encoding);
}

// It is listed in the help, and the launcher never passes it on.
void add_launcher_command(CommandLine& line, const std::string& name, const std::string& description) {
  line.add(name, description, [name](const Invocation& /*invocation*/) -> ExitCode {
    throw InputError(name + " is run by the launcher: ./warplab " + name);
  });
}

// The server's program takes this process's place, and reads the options itself.
void hand_to_server(CommandLine& line, const CommandHelp& help) {
  const auto words = std::make_shared<std::vector<std::string>>();
  CLI::App& command = line.add(help.name, help.description, [=](const Invocation& invocation) -> ExitCode {
    std::string program = invocation.installation.programs / "warplab_server";
    std::string name = help.name;
    std::vector<char*> arguments{program.data(), name.data()};
    for (std::string& word : *words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    execv(program.c_str(), arguments.data());
    throw GraderError("the server is not built; the launcher does that: ./warplab " + name);
  });
  command.prefix_command()
      ->parse_complete_callback([words, &command] { *words = command.remaining(); })
      ->set_help_flag();
}

void add_grade_command(CommandLine& line) {
  const auto [command, options] =
      line.add("grade", "Add a download to a results folder, and grade and rank the class", grade_command);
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

void add_results_commands(CommandLine& line) {
  const auto fill = line.add("export", "Fill one column of your gradebook with the scores", export_command);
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

  const auto withdraw = line.add("withdraw", "Set aside an attempt that was graded by mistake", withdraw_command);
  withdraw.command.add_option("DIR", withdraw.options.results, "The results of grade")->required();
  withdraw.command.add_option("STUDENT", withdraw.options.student, "An id, an address, a name or a group")->required();
  withdraw.command.add_option("--lab", withdraw.options.lab, "The attempt's lab")->required();
  withdraw.command.add_option("--attempt", withdraw.options.attempt,
                              "Its number, from 1 for the oldest; default: the one that counts");
  withdraw.command.add_flag("--undo", withdraw.options.undo, "Bring it back");

  const auto replay = line.add("replay", "Run a student's stored file again with the stored seed", replay_command);
  replay.command.add_option("DIR", replay.options.results, "The results of grade")->required();
  replay.command.add_option("STUDENT", replay.options.student, "An id, an address or a name")->required();
  replay.command.add_option("--lab", replay.options.lab, "This lab only");
  replay.command.add_flag("--no-sandbox", replay.options.no_sandbox, "Build and run the file with your own rights");

  const auto similar = line.add("similar", "List files that are alike", similar_command);
  add_class_options(similar.command, similar.options);
  similar.command.get_option("SUBMISSIONS")->required();
  similar.command.add_option("--previous", similar.options.previous, "An earlier class's submissions")
      ->allow_extra_args(false);
  similar.command.add_option("--at-least", similar.options.least_percent, "In percent; default 30")
      ->check(CLI::Range(1, 100));
  add_json_flag(similar.command, similar.options.json);

  const auto gradescope = line.add("gradescope", "", gradescope_command);
  gradescope.command.group("")->add_option("SUBMISSION", gradescope.options.submission)->required();
  gradescope.command.add_option("--course", gradescope.options.course);
}

void add_author_commands(CommandLine& line) {
  const auto kit = line.add("kit", "Write the students' copy, without the solutions", kit_command);
  kit.command.add_option("--out", kit.options.out, "Its folder")->required();
  kit.command.add_option("--course", kit.options.course, "The course.toml whose labs and rules it gets");
  kit.command.add_flag("--gradescope", kit.options.gradescope, "Write autograder.zip for Gradescope instead");

  const auto new_lab = line.add("new-lab", "Make a working lab in labs/NAME", new_lab_command);
  new_lab.command.add_option("NAME", new_lab.options.lab)->required();
  const auto demo = line.add("demo", "Grade the example class", demo_command);
  demo.command.add_option("--out", demo.options.out, "Default: demo-results");

  const auto records = line.add("records", "Time the kit's solutions, peers and ceilings", records_command);
  records.command.add_option("--lab", records.options.lab, "This lab only");
  add_json_flag(records.command, records.options.json);
  records.command.add_option("--from", records.options.from, "Show a run that --json saved, and time nothing")
      ->excludes("--json");
  records.command.add_option("--into", records.options.pages, "Write that run's tables into these Markdown pages")
      ->needs("--from");
  add_launcher_command(line, "test", "Build and run the project's tests");
  add_launcher_command(line, "experiments", "Build and run the experiments of the problems' pages");
}

void add_instructor_commands(CommandLine& line) {
  add_grade_command(line);
  add_results_commands(line);
  for (const CommandHelp& command : server_commands) hand_to_server(line, command);
  add_author_commands(line);
}

}  // namespace
}  // namespace warplab

int main(int count, char** arguments) {
  return warplab::run_program(count, arguments, warplab::add_instructor_commands);
}
