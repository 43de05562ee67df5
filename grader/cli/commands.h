// Each command returns its exit code, and throws InputError for wrong usage or unreadable input.
#pragma once
#include <optional>
#include <string>
#include <vector>

namespace warplab {

enum ExitCode { exit_accepted = 0, exit_rejected = 1, exit_usage = 2, exit_no_verdict = 3 };

struct Options {
  std::string lab;
  std::optional<std::string> file;
  std::optional<std::string> course;
  std::string device = "auto";
  std::string input;
  std::string output;
  std::optional<std::string> filter;
  std::optional<std::string> submissions;
  std::string out = "demo-results";
  std::optional<std::string> roster;
  std::optional<std::string> marks;
  std::optional<std::string> received;
  std::optional<std::string> encoding;
  std::optional<int> attempt;
  std::vector<std::string> due;
  std::string results;
  std::string student;
  std::string gradebook;
  std::string column;
  std::vector<std::string> previous;
  std::optional<std::string> from;
  std::vector<std::string> pages;
  std::optional<std::string> shapes;
  std::optional<std::string> sizes;
  std::optional<int> size;
  std::optional<int> share;
  int shares = 1;
  int least_percent = 30;
  bool no_emulator = false;
  bool debug = false;
  bool json = false;
  bool history = false;
  bool best = false;
  bool no_sandbox = false;
  bool slurm = false;
  bool beside_others = false;
  bool sum = false;
  bool overwrite = false;
  bool scale = false;
  bool undo = false;
  bool gradescope = false;
};

int status_command(const Options& options);
int watch_command(const Options& options);
int explain_command(const Options& options);
int sweep_command(const Options& options);
int hint_command(const Options& options);
int check_command(const Options& options);
int bench_command(const Options& options);
int run_command(const Options& options);
int judge_parent_command(const Options& options);
int grade_command(const Options& options);
int demo_command(const Options& options);
int export_command(const Options& options);
int withdraw_command(const Options& options);
int replay_command(const Options& options);
int similar_command(const Options& options);
int kit_command(const Options& options);
int gradescope_command(const Options& options);
int new_lab_command(const Options& options);
int records_command(const Options& options);
int list_command(const Options& options);
int doctor_command(const Options& options);

}  // namespace warplab
