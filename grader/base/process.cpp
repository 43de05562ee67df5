#include "grader/base/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sched.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstddef>
#include <thread>

#include "common/text.h"
#include "grader/base/process_tree.h"

namespace warplab {
namespace {

constexpr int status_not_found = 127;  // as with a shell and the dynamic loader
constexpr std::size_t child_stack_bytes = 64 * kibibyte;
constexpr double watch_seconds = 0.05;
constexpr double patience_seconds = 10;  // for what a signal does at once, unless a driver hangs

// False if the condition has not come to hold in that time.
template <class Condition>
bool await(Condition holds) {
  const Deadline deadline = in_seconds(patience_seconds);
  for (int turn = 1; !holds(); ++turn) {
    if (Clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(std::min(20 * turn, 2000)));
  }
  return true;
}

Descriptor pipe_holding(const std::string& bytes) {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK), "make a pipe");
  Descriptor reader(ends[0]);
  const Descriptor writer(ends[1]);
  checked(write(writer.get(), bytes.data(), bytes.size()) == std::ssize(bytes) ? 0 : -1, "fill a pipe");
  return reader;
}

std::vector<std::string> environment_for(const Command& command) {
  std::map<std::string, std::string> changes = command.environment;
  if (!command.interactive) changes["LC_ALL"] = "C";  // we read what the tools print
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr && !command.wrapped; ++variable) {
    const std::string text = *variable;
    if (!changes.contains(text.substr(0, text.find('=')))) variables.push_back(text);
  }
  for (const auto& [name, value] : changes) {
    if (!value.empty()) variables.push_back(fmt::format("{}={}", name, value));
  }
  return variables;
}

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t index = 0; index < strings.size(); ++index)
    pointers[index] = const_cast<char*>(strings[index].data());
  return pointers;
}

void limit(int resource, rlim_t value) {
  const rlimit both{value, value};
  setrlimit(resource, &both);
}

// Returns once the child, which runs `start`, has called exec or has ended. Until then it borrows our memory: fork
// would copy our page tables, which takes milliseconds once a lab's answers are worked out, and stalls our other
// threads.
template <class Start>
pid_t start_child(Start start) {
  std::vector<std::max_align_t> stack(child_stack_bytes / sizeof(std::max_align_t));
  const auto enter = [](void* argument) -> int { return (*static_cast<Start*>(argument))(); };
  return checked(clone(enter, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, &start),
                 "start a process");
}

// Runs in the child before exec, so it may not allocate.
void set_up_child(const Command& command, std::vector<int>& descriptors) {
  if (command.wrapped) {
    setsid();
  } else if (!command.interactive) {
    setpgid(0, 0);
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Each is first moved out of the way, since it may sit on a number that another is to get.
  const int count = static_cast<int>(descriptors.size());
  for (int& descriptor : descriptors) descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, count);
  for (int number = 0; number < count; ++number) dup2(descriptors[number], number);
  // Whoever started us may have left others open.
  if (command.wrapped && syscall(SYS_close_range, count, ~0U, 0) != 0) {
    for (int number = count; number < 1024; ++number) close(number);
  }
  limit(RLIMIT_CORE, 0);
  limit(RLIMIT_FSIZE, command.file_limit);
  if (command.memory_limit != 0) limit(RLIMIT_DATA, command.memory_limit);
  if (command.addresses != Addresses::usual)
    personality(command.addresses == Addresses::fixed ? ADDR_NO_RANDOMIZE : ADDR_COMPAT_LAYOUT);
}

}  // namespace

Process::Process(const Command& command, StopToken stop)
    : stop_(stop),
      own_group_(!command.interactive),
      wrapped_(command.wrapped),
      memory_folders_(command.memory_folders),
      output_limit_(command.output_limit) {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "make a pipe");
  pipe_ = Descriptor(ends[0]);
  const Descriptor writer(ends[1]);
  fcntl(pipe_.get(), F_SETFL, O_NONBLOCK);
  const Descriptor nothing(checked(open("/dev/null", O_RDONLY | O_CLOEXEC), "open /dev/null"));
  std::vector<int> descriptors{nothing.get(), writer.get(), writer.get()};
  if (command.interactive) descriptors = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
  descriptors.insert(descriptors.end(), command.descriptors.begin(), command.descriptors.end());
  std::vector<Descriptor> inputs;
  for (const std::string& bytes : command.inputs) descriptors.push_back(inputs.emplace_back(pipe_holding(bytes)).get());
  const std::vector<std::string> variables = environment_for(command);
  const std::vector<char*> arguments = c_strings(command.arguments);
  const std::vector<char*> environment = c_strings(variables);
  const std::string failure = fmt::format("cannot start {}\n", command.arguments.at(0));

  prctl(PR_SET_CHILD_SUBREAPER, 1);  // orphans come to us, so that we can wait for their end too
  id_ = start_child([&] {
    set_up_child(command, descriptors);
    if (command.directory.empty() || chdir(command.directory.c_str()) == 0) {
      execvpe(command.arguments[0].c_str(), arguments.data(), environment.data());
    }
    return write(STDERR_FILENO, failure.data(), failure.size()) < 0 ? 126 : status_not_found;
  });
}

Process::~Process() {
  // The child is reaped only here, so until now its id cannot have passed to a stranger.
  signal(SIGKILL);
  await([&] { return waitpid(id_, nullptr, WNOHANG) != 0; });
  if (!own_group_) return;
  await([&] {
    pid_t reaped = 1;
    while (reaped > 0) reaped = waitpid(-id_, nullptr, WNOHANG);
    return reaped < 0;
  });
}

void Process::signal(int number) const {
  if (!own_group_ || kill(-id_, number) != 0) kill(id_, number);
}

void Process::stop() {
  signal(SIGSTOP);
  if (!await([&] { return take_census(id_).awake == 0; })) throw GraderError("the program cannot be stopped");
}

void Process::watch() {
  if (!allowance_ || excess_ != Excess::none || Clock::now() < next_watch_) return;
  const Census census = take_census(id_);
  if (census.resident_bytes + bytes_in_private_folders(id_, memory_folders_) > allowance_->resident_bytes)
    excess_ = Excess::memory;
  if (census.threads > allowance_->threads) excess_ = Excess::threads;
  if (excess_ != Excess::none) signal(SIGKILL);
  next_watch_ = in_seconds(watch_seconds);
}

const std::string& Process::output() {
  read_output();
  return output_;
}

void Process::read_output() {
  std::array<char, 16 * kibibyte> bytes;
  // A bounded number of reads, so that a child that never stops printing cannot hold us here.
  for (int reads = 0; reads < 64 && pipe_.get() >= 0; ++reads) {
    const ssize_t count = read(pipe_.get(), bytes.data(), bytes.size());
    if (count == 0) pipe_ = Descriptor();
    if (count <= 0) return;
    output_.append(bytes.data(), std::min<std::size_t>(count, output_limit_ - output_.size()));
  }
}

bool Process::ended() {
  siginfo_t info{};
  if (!status_ && waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid == id_ &&
      info.si_code != CLD_STOPPED) {
    status_ = info.si_code == CLD_EXITED ? W_EXITCODE(info.si_status, 0) : W_EXITCODE(0, info.si_status);
    // Bubblewrap passes on a signal as a shell does.
    if (wrapped_ && info.si_status > 128 && info.si_status < 128 + NSIG) status_ = W_EXITCODE(0, info.si_status - 128);
  }
  return status_.has_value();
}

bool Process::wait_for_input(int descriptor, Deadline deadline) {
  for (bool last = false;; last = ended() || Clock::now() >= deadline) {
    std::array<pollfd, 2> watched{{{descriptor, POLLIN, 0}, {pipe_.get(), POLLIN, 0}}};
    const int milliseconds = pipe_.get() < 0 && own_group_ ? 1 : 50;  // a closed pipe means that the end is near
    poll(watched.data(), watched.size(), last ? 0 : milliseconds);
    if (watched[0].revents != 0) return true;
    if (watched[1].revents != 0) read_output();
    stop_.throw_if_stopped();
    watch();
    if (last) return false;
  }
}

std::optional<int> Process::wait_for_exit(Deadline deadline) {
  wait_for_input(-1, deadline);
  return status_;
}

bool Completed::started() const { return status != W_EXITCODE(status_not_found, 0); }

Completed run_to_end(const Command& command, StopToken stop, double seconds) {
  Process process(command, stop);
  const std::optional<int> status = process.wait_for_exit(in_seconds(seconds));
  return {status, process.output()};
}

std::string output_of(const Command& command, StopToken stop) {
  Completed completed = run_to_end(command, stop);
  if (completed.output.size() == command.output_limit) throw GraderError("a tool has printed more than can be read");
  if (completed.succeeded()) return std::move(completed.output);
  throw GraderError(fmt::format("a tool failed: {}", to_utf8(trim(completed.output).substr(0, 300))));
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  const char* const path = std::getenv("PATH");
  for (const std::string_view folder : split(path == nullptr ? "" : path, ':')) {
    const std::filesystem::path candidate = std::filesystem::path(folder) / name;
    if (access(candidate.c_str(), X_OK) == 0) return std::filesystem::absolute(candidate);
  }
  return std::nullopt;
}

}  // namespace warplab
