#pragma once
#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/files.h"
#include "grader/base/clock.h"
#include "grader/base/descriptor.h"
#include "grader/base/stop_token.h"

namespace warplab {

// Where the kernel puts a process's mappings.
enum class Addresses {
  usual,
  fixed,
  apart  // upwards from the middle, and so far from those of any usual process
};

struct Command {
  std::vector<std::string> arguments;
  std::filesystem::path directory{};
  std::map<std::string, std::string> environment{};  // changes to ours; an empty value removes the variable
  std::vector<int> descriptors{};                    // the child gets these as 3, 4, …
  std::vector<std::string> inputs{};                 // and after them, pipes that hold these few bytes
  std::size_t memory_limit = 0;                      // of what it allocates; 0 for none
  std::size_t file_limit = 1024 * mebibyte;
  std::size_t output_limit = 64 * mebibyte;  // the rest is read and dropped
  Addresses addresses = Addresses::usual;
  bool interactive = false;  // it stays in our process group, with our standard streams
  bool wrapped = false;      // it is bubblewrap, and gets no variable of ours and no terminal
  std::vector<std::filesystem::path> memory_folders{};  // in the sandbox; what they hold counts as its memory
};

// For a process together with all that it starts. These are watched, not enforced by the kernel.
struct Allowance {
  std::size_t resident_bytes;
  int threads;
};

enum class Excess { none, memory, threads };

// A child in a process group of its own, which ends when this object does. Its output and errors share one pipe.
class Process {
 public:
  // The waiting functions throw Interrupted when `stop` asks for it.
  explicit Process(const Command& command, StopToken stop = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Waits until `descriptor` can be read. False when the deadline passes or the child ends first.
  bool wait_for_input(int descriptor, Deadline deadline);
  // The status as waitpid gives it, or nothing when the deadline passes first.
  std::optional<int> wait_for_exit(Deadline deadline);

  void signal(int number) const;
  // Returns once the child and all that it has started have stopped. SIGCONT wakes them.
  void stop();

  void allow(const Allowance& allowance) { allowance_ = allowance; }
  // Kills the child if it is past its allowance. The waiting functions do this too.
  void watch();
  Excess excess() const { return excess_; }
  const std::string& output();

 private:
  void read_output();
  bool ended();

  pid_t id_ = -1;
  StopToken stop_;
  bool own_group_;
  bool wrapped_;
  std::vector<std::filesystem::path> memory_folders_;
  std::optional<Allowance> allowance_;
  Deadline next_watch_{};
  Excess excess_ = Excess::none;
  Descriptor pipe_;
  std::size_t output_limit_;
  std::string output_;
  std::optional<int> status_;
};

struct Completed {
  std::optional<int> status;  // nothing after a timeout
  std::string output;

  bool succeeded() const { return status == 0; }
  // False if the program, or a library that it needs, is not there.
  bool started() const;
};

Completed run_to_end(const Command& command, StopToken stop, double seconds = 60);

// For a tool that has no good reason to fail. Throws GraderError.
std::string output_of(const Command& command, StopToken stop);

std::optional<std::filesystem::path> find_program(const std::string& name);

}  // namespace warplab
