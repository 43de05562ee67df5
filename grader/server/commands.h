// The course server's commands.
#pragma once
#include <optional>
#include <string>

#include "grader/course/encoding.h"
#include "grader/report/invocation.h"

namespace warplab::server {

// Whatever is absent stays as the folder has it.
struct ClassFiles {
  std::optional<std::string> course;
  std::optional<std::string> roster;
  Encoding encoding;
};

struct ServeOptions : ClassFiles {
  std::optional<std::string> folder;
  std::string listen = "127.0.0.1:8080";
  std::optional<std::string> certificate;
  std::optional<std::string> key;
  bool behind_proxy = false;
  bool slurm = false;
  bool demo = false;
};

struct TokensOptions {
  std::string folder;
  std::optional<std::string> reset;
  std::optional<std::string> revoke;
  bool instructor = false;
};

struct BackupOptions {
  std::string folder;
  std::string copy;
};

struct WorkOptions {
  std::string folder;
  std::string job;
  int part = 0;  // of the machine's cores
  int parts = 1;
};

struct StarterOptions {
  std::string lab;
};

struct PublishOptions : ClassFiles {
  std::string folder;
  bool pages = false;  // also writes the pages and tables that grade does
};

ExitCode serve_command(const ServeOptions& options, const Invocation& invocation);
ExitCode tokens_command(const TokensOptions& options, const Invocation& invocation);
ExitCode backup_command(const BackupOptions& options, const Invocation& invocation);

// The server starts these, so that neither a student's file nor a large class can take its memory or end it.
ExitCode work_command(const WorkOptions& options, const Invocation& invocation);
ExitCode starter_command(const StarterOptions& options, const Invocation& invocation);  // fails if it is filled in
ExitCode publish_command(const PublishOptions& options, const Invocation& invocation);

// What publish ends with while another command holds the folder, and when it does not take the course or the roster.
inline constexpr auto exit_folder_in_use = static_cast<ExitCode>(4);
inline constexpr auto exit_refused = static_cast<ExitCode>(5);

}  // namespace warplab::server
