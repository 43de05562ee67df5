#include "grader/check/rehearsal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/wait.h>

#include <climits>
#include <csignal>

#include "grader/check/emulated_run.h"
#include "grader/machine/syscalls.h"

namespace warplab {
namespace {

struct RehearsalLimits {
  double seconds;
  std::uint64_t instructions;  // of a warp
};

constexpr RehearsalLimits before_gpu{5, UINT64_MAX};
constexpr RehearsalLimits for_unset_variables{2, 20'000'000};
constexpr Allowance rehearsal_allowance{2048 * mebibyte, 1024};

// A pipe with all that standard input holds, if that is a pipe whose writer has finished.
std::optional<Descriptor> copy_of_piped_input() {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  const int capacity = fcntl(STDIN_FILENO, F_GETPIPE_SZ);
  if (capacity < 0 || poll(&input, 1, 0) != 1 || (input.revents & POLLHUP) == 0) return std::nullopt;
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "make a pipe");
  Descriptor reader(ends[0]);
  const Descriptor writer(ends[1]);
  if (fcntl(writer.get(), F_SETPIPE_SZ, capacity) < 0 || tee(STDIN_FILENO, writer.get(), INT_MAX, 0) < 0)
    return std::nullopt;
  return reader;
}

// Standard input, to be read without using it up. Nothing if it is still to come, as from a terminal.
std::optional<Descriptor> copy_of_input() {
  const off_t position = isatty(STDIN_FILENO) != 0 ? -1 : lseek(STDIN_FILENO, 0, SEEK_CUR);
  if (position < 0) return copy_of_piped_input();
  Descriptor file(open("/proc/self/fd/0", O_RDONLY | O_CLOEXEC));
  if (lseek(file.get(), position, SEEK_SET) < 0) return std::nullopt;
  return file;
}

// It stands in for input that cannot be copied. The rehearsal ends where the program would read it.
Descriptor empty_pipe() {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "make a pipe");
  close(ends[1]);
  return Descriptor(ends[0]);
}

std::string at_line_of(const Finding& finding) {
  return finding.places.empty() ? "" : fmt::format("at {}:{} ", finding.places[0].file, finding.places[0].line);
}

void take_finding(const Finding& finding, Rehearsal& rehearsal) {
  const bool doubtful = finding.kind == Kind::crash || finding.kind == Kind::out_of_memory;
  if (doubtful || finding.kind == Kind::unsupported)
    rehearsal.cut_short = fmt::format("{}({})", at_line_of(finding), finding.message);
  if (finding.kind != Kind::unsupported) add_new(doubtful ? rehearsal.doubtful : rehearsal.findings, {finding});
}

void note_end(Process& process, Deadline deadline, const RehearsalLimits& limits, Rehearsal& rehearsal) {
  const std::optional<int> status = process.wait_for_exit(deadline);
  if (!status) {
    rehearsal.cut_short = fmt::format("after {} s", limits.seconds);
  } else if (process.excess() != Excess::none) {
    rehearsal.cut_short = process.excess() == Excess::memory ? "at its limit of memory" : "at its limit of threads";
  } else if (WIFSIGNALED(*status) && WTERMSIG(*status) == SIGSYS) {  // it had blocked the signal, as system() does
    rehearsal.cut_short = "(it would do what may be done only once)";
  } else if (WIFSIGNALED(*status)) {
    rehearsal.cut_short = fmt::format("with a signal ({})", strsignal(WTERMSIG(*status)));
  } else {
    rehearsal.exit_code = WEXITSTATUS(*status);
  }
}

Rehearsal rehearse_within(const RehearsalLimits& limits, const WholeProgram& program,
                          const std::vector<std::string>& arguments) {
  Rehearsal rehearsal;
  try {
    std::optional<Descriptor> input = copy_of_input();
    const std::string filter = rehearsal_filter(input ? StandardInput::readable : StandardInput::banned);
    if (!input) input = empty_pipe();
    Command command{.arguments = arguments,
                    .environment = {{"WARPLAB_REHEARSAL", std::to_string(limits.instructions)}},
                    .descriptors = {input->get()},
                    .inputs = {filter},
                    .output_limit = 0};
    command.arguments.insert(command.arguments.begin(), program.executable);
    const Deadline deadline = in_seconds(limits.seconds);
    EmulatedRun run(program, command);
    run.process().allow(rehearsal_allowance);
    while (const std::optional<Finding> finding = run.next_finding(deadline)) take_finding(*finding, rehearsal);
    if (!rehearsal.cut_short) note_end(run.process(), deadline, limits, rehearsal);
  } catch (const GraderError& error) {
    rehearsal.cut_short = fmt::format("({})", error.what());
  }
  return rehearsal;
}

}  // namespace

Rehearsal rehearse(const WholeProgram& emulated, const std::vector<std::string>& arguments) {
  return rehearse_within(before_gpu, emulated, arguments);
}

Findings unset_variables_in(const WholeProgram& emulated, const std::vector<std::string>& arguments) {
  if (emulated.unoptimised_ptx.empty()) return {};
  WholeProgram unoptimised = emulated;
  unoptimised.ptx = emulated.unoptimised_ptx;
  Findings findings = rehearse_within(for_unset_variables, unoptimised, arguments).findings;
  std::erase_if(findings, [](const Finding& finding) { return finding.kind != Kind::uninitialized_read; });
  return findings;
}

}  // namespace warplab
