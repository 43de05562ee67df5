// The course server's program.
#include "grader/cli/command_line.h"
#include "grader/cli/encoding_option.h"
#include "grader/cli/run_program.h"
#include "grader/cli/server_help.h"
#include "grader/server/commands.h"

namespace warplab {
namespace {

void add_class_files(CLI::App& command, server::ClassFiles& files) {
  command.add_option("--course", files.course, "A course.toml; changes to it take effect by themselves");
  command.add_option("--roster", files.roster, "A gradebook, or a CSV file of id,name,email,aliases,group; likewise");
  add_encoding_option(command, files.encoding);
}

void add_serve_command(CommandLine& line) {
  const auto [command, options] = line.add(serve_help.name, serve_help.description, server::serve_command);
  command.add_option("DIR", options.folder, "The folder for the results");
  add_class_files(command, options);
  command.add_option("--listen", options.listen, "HOST:PORT; default: 127.0.0.1:8080");
  CLI::Option* const certificate =
      command.add_option("--certificate", options.certificate, "The server's certificate chain, as a PEM file");
  certificate->needs(command.add_option("--key", options.key, "Its private key, as a PEM file")->needs(certificate));
  command.add_flag("--behind-proxy", options.behind_proxy, "A reverse proxy speaks TLS, and adds X-Forwarded-For")
      ->excludes(certificate);
  command.add_flag("--slurm", options.slurm, "Run each attempt as a Slurm job");
  command.add_flag("--demo", options.demo, "Serve the example class, and print tokens to try")
      ->excludes("DIR", "--course", "--roster", "--slurm");
}

void add_server_commands(CommandLine& line) {
  add_serve_command(line);
  const auto tokens = line.add(tokens_help.name, tokens_help.description, server::tokens_command);
  tokens.command.add_option("DIR", tokens.options.folder, "The server's folder")->required();
  tokens.command.add_option("--reset", tokens.options.reset, "Only replace this student's token");
  tokens.command.add_option("--revoke", tokens.options.revoke, "Only take away this student's token")
      ->excludes("--reset");
  tokens.command.add_flag("--instructor", tokens.options.instructor, "Only print a new token for the instructor")
      ->excludes("--reset", "--revoke");

  const auto backup = line.add(backup_help.name, backup_help.description, server::backup_command);
  backup.command.add_option("DIR", backup.options.folder, "The results")->required();
  backup.command.add_option("COPY", backup.options.copy, "A new folder")->required();

  const auto work = line.add("work", "", server::work_command);
  work.command.group("")->add_option("DIR", work.options.folder)->required();
  work.command.add_option("JOB", work.options.job)->required();
  work.command.add_option("--part", work.options.part);
  work.command.add_option("--parts", work.options.parts)->check(CLI::PositiveNumber);

  const auto starter = line.add("starter", "", server::starter_command);
  starter.command.group("")->add_option("LAB", starter.options.lab)->required();

  const auto publish = line.add("publish", "", server::publish_command);
  publish.command.group("")->add_option("DIR", publish.options.folder)->required();
  add_class_files(publish.command, publish.options);
  publish.command.add_flag("--pages", publish.options.pages);
}

}  // namespace
}  // namespace warplab

int main(int count, char** arguments) { return warplab::run_program(count, arguments, warplab::add_server_commands); }
