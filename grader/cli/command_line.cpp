#include "grader/cli/command_line.h"

#include "common/input_error.h"
#include "grader/config/course_rules.h"
#include "grader/student/commands.h"

namespace warplab {
namespace {

void add_device_option(CLI::App& command, DeviceChoice& device) {
  static const std::map<std::string, DeviceChoice> devices{
      {"auto", DeviceChoice::automatic}, {"gpu", DeviceChoice::gpu}, {"emulated", DeviceChoice::emulated}};
  command
      .add_option_function<std::string>(
          "--device", [&](const std::string& name) { device = devices.at(name); },
          "Where CUDA code runs; auto falls back to the emulator")
      ->check(CLI::IsMember({"auto", "gpu", "emulated"}));
}

void add_file_options(CLI::App& command, FileOptions& options) {
  command.add_option("LAB", options.lab, "See warplab list")->required();
  command.add_option("FILE", options.file, "Default: the lab's starter");
  command.add_option("--course", options.course, "A course.toml whose rules and sizes apply");
}

CLI::Option& add_remote_flag(CLI::App& command, bool& remote) {
  return *command
              .add_flag("--remote", remote,
                        "Send the file to the course's server, and run it there; it is not handed in")
              ->excludes("--device");
}

}  // namespace

CommandLine::CommandLine() : chosen_(status_command) {
  app_.require_subcommand(0, 1);
  add_student_commands();
  add_server_commands();
  add_exec_command();
  add_machine_commands();
}

int CommandLine::run(int count, char** arguments, const Invocation& invocation) {
  if (count > 1 && std::string_view(arguments[1]) == "complete") {
    complete({arguments + 2, arguments + count}, invocation);
    return exit_accepted;
  }
  if (count > 1 && (std::string_view(arguments[1]) == "exec" || std::string_view(arguments[1]) == "explain")) {
    char** const dashes = std::find(arguments, arguments + count, std::string_view("--"));
    if (dashes != arguments + count) program_arguments_.assign(dashes + 1, arguments + count);
    count = static_cast<int>(dashes - arguments);
  }
  try {
    app_.parse(count, arguments);
  } catch (const CLI::Success& request) {
    return app_.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; see warplab --help");
  }
  return chosen_(invocation);
}

CLI::App& CommandLine::add(const std::string& name, const std::string& description, const Action& action) {
  return *app_.add_subcommand(name, description)->callback([this, action] { chosen_ = action; });
}

// Prints what may follow the words so far, the last of which is being typed. Nothing means a file's name.
void CommandLine::complete(const std::vector<std::string>& typed, const Invocation& invocation) const {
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
    for (const Lab& lab : load_course_rules(invocation.installation).labs) choices.push_back(lab.name);
  }
  for (const std::string& choice : choices) {
    if (typed.empty() || choice.starts_with(typed.back())) invocation.console.print(choice + "\n");
  }
}

void CommandLine::add_student_commands() {
  const auto add_for_file = [&](const char* name, const char* description, auto function) {
    const auto added = add(name, description, function);
    add_file_options(added.command, added.options);
    add_device_option(added.command, added.options.device);
    return added;
  };
  const auto check =
      add_for_file("check", "Compile a file, run it on the lab's cases and give the verdict", check_command);
  add_json_flag(check.command, check.options.json);
  check.command.add_flag("--no-emulator", check.options.no_emulator,
                         "Show what the GPU and its sanitizers find by themselves");
  check.command
      .add_flag("--debug", check.options.debug, "Then show the thread that is at fault, or open gdb on host code")
      ->excludes("--json");
  check.command.add_flag("--thorough", check.options.thorough,
                         "Have the emulator run the ranked size whole, on all cores; it can take minutes");
  add_for_file("watch", "Check a file each time that it is saved", watch_command);
  const auto explain = add_for_file("explain", "Say, line by line, why a file is slow", explain_command);
  add_json_flag(explain.command, explain.options.json);
  explain.command.add_flag("--ptx", explain.options.ptx, "Also show the instructions of each line of a kernel");
  explain.command.footer(
      "In place of LAB, name a .cu file that has its own main. Whatever follows -- is passed to it.");
  explain.command.preparse_callback(
      [this, &options = explain.options](std::size_t /*left*/) { options.arguments = program_arguments_; });

  const auto sweep = add_for_file("sweep", "Time a file over block shapes and sizes, beside the CPU", sweep_command);
  sweep.command.add_option("--shapes", sweep.options.shapes,
                           "Such as 32x8,256; 'own' is the file's own. Default: the lab's");
  sweep.command.add_option("--sizes", sweep.options.sizes,
                           "Such as 100,1000; each sets every dimension. Default: the lab's");
  sweep.command.add_option("--out", sweep.options.output,
                           "The folder for the CSV file and the chart; default: this one");
  add_remote_flag(sweep.command, sweep.options.remote);
  add_for_file("hint", "Give one more hint, on the present fault or on going faster", hint_command);

  const auto bench =
      add_for_file("bench", "Check a file, then time it beside the reference and your best", bench_command);
  add_json_flag(bench.command, bench.options.json);
  bench.command.add_flag("--history", bench.options.history, "Only list the versions that were timed")
      ->excludes("--json");
  bench.command.add_flag("--best", bench.options.best, "Only bring back the best version")
      ->excludes("--json")
      ->excludes("--history");
  add_remote_flag(bench.command, bench.options.remote).excludes("--history")->excludes("--best");

  const auto run = add_for_file("run", "Run a file on a picture, a sparse matrix or HEVC records", run_command);
  add_json_flag(run.command, run.options.json);
  run.command.add_option("--input", run.options.input, "A picture, a Matrix Market file, or a file of records")
      ->required();
  run.command.add_option("--output", run.options.output, "The result, in the format that the lab's page names")
      ->required();
  run.command.add_option("--filter", run.options.filter,
                         "box, edges, gaussian (default), identity, sharpen, or a file");
  run.command.add_option("--size", run.options.size, "The records' block size; default: the lab's largest");
  add_for_file("judge-parent", "", judge_parent_command).command.group("");
}

void CommandLine::add_server_commands() {
  const auto login = add("login", "Give your token for the course's server, once", login_command);
  login.command.add_option("URL", login.options.url, "Default: the one that your course names");
  // A token that is given by mistake must not be quoted in the refusal.
  login.command.allow_extras()->parse_complete_callback([&command = login.command] {
    if (command.remaining_size() > 0)
      throw InputError(
          "login takes only an address and --ca; it then asks for the token, to keep that out of your shell's history");
  });
  login.command.add_option("--ca", login.options.certificate, "The class's own certificate, to trust for this server");
  login.command.add_option("--course", login.options.course, "A course.toml that names the server");
  login.command.footer("It asks for the token, or reads it from standard input.");

  const auto submit = add("submit", "Hand a file in to the course's server, which checks and times it", submit_command);
  add_file_options(submit.command, submit.options);
  add_json_flag(submit.command, submit.options.json);
}

void CommandLine::add_exec_command() {
  const auto exec = add("exec", "Build and run a whole CUDA program, under the same checks", exec_command);
  ExecOptions& options = exec.options;
  exec.command.add_option("FILE", options.files, "Its .cu, .cpp and .c files")->required();
  add_device_option(exec.command, options.device);
  exec.command.add_option("-I", options.include_folders, "A folder to search for headers")->allow_extra_args(false);
  exec.command.add_option("-D", options.definitions, "A macro, as NAME or NAME=VALUE")->allow_extra_args(false);
  exec.command.add_option("--course", options.course, "A course.toml that names the class's architecture");
  exec.command.footer("Whatever follows -- is passed to the program.");
  exec.command.preparse_callback([&](std::size_t /*left*/) { options.arguments = program_arguments_; });
}

void CommandLine::add_machine_commands() {
  add("list", "List the labs", Action(list_command));
  add("doctor", "Show what this machine has, what it lacks, and how to mend that", Action(doctor_command));
  add("describe-labs", "", Action(describe_labs_command)).group("");
}

}  // namespace warplab
