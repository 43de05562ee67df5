#include "grader/check/runner_process.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <csignal>

#include "common/text.h"
#include "grader/base/cores.h"
#include "grader/base/spin.h"
#include "grader/compile/lines.h"
#include "grader/protocol/replies.h"

namespace warplab {
namespace {

constexpr double start_seconds = 60;
constexpr double spin_seconds = 0.02;
constexpr std::size_t most_faults = 20;

bool same_buffers(const Call& left, const Call& right) {
  for (int index = 0; index < max_buffers; ++index) {
    if (left.buffer(index).extent != right.buffer(index).extent) return false;
  }
  return left.buffer_count() == right.buffer_count();
}

const Finding malformed_reply{Kind::crash, "the program wrote to the grader's socket"};

Finding ended_early(int status) {
  // This kind is tried again alone. The sandbox reports a signal as an exit status above 128.
  if ((WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128) == SIGKILL)
    return {Kind::out_of_memory, "the program was killed, as happens when the machine runs out of memory"};
  if (WIFSIGNALED(status)) return {Kind::crash, fmt::format("the program was ended: {}", strsignal(WTERMSIG(status)))};
  return {Kind::crash, fmt::format("the program exited with status {} instead of returning", WEXITSTATUS(status))};
}

}  // namespace

Runner::Runner(const Lab& lab, Program program, Channel channel)
    : program_(std::move(program)),
      limits_(lab.settings.limits),
      socket_(std::move(channel.judge_end)),
      runner_end_(std::move(channel.runner_end)),
      arena_(std::move(channel.arena)),
      request_{.host_pointers = lab.host_pointers(),
               .prepare = !lab.optional_signatures.empty(),
               .must_free = lab.has_rule("frees_memory")} {}

Runner::Runner(const Lab& lab, const Program& program, const Launch& launch) : Runner(lab, program, open_channel()) {
  request_.transport = launch.transport;
  process_ = std::make_unique<Process>(runner_command(lab, program, launch, {runner_end_.get(), arena_.descriptor()}),
                                       program.testbed().stop);
  allowance_ = runner_allowance(lab, launch);
  const std::size_t cores = allowed_cores().size();
  spins_ = lab.cuda() && lab.host_pointers() && cores > 1;
  // Both ends then keep a core busy, and CUPTI and the judge each have a second thread.
  request_.eager = launch.transport == Transport::drawn && !program.emulated && cores >= 4;
  has_no_limits_ = launch.interactive;
  if (!has_no_limits_) process_->allow(allowance_);
  runner_end_ = Descriptor();
}

void Runner::lay_out(const Call& call) {
  if (same_buffers(call, request_.call)) return;
  // The first reply shows that the runner works; the second, that the student's static constructors have returned.
  if (!started_) {
    const Deadline deadline = deadline_in(start_seconds);
    const std::optional<Reply> reply = receive(deadline);
    if (!reply) fail_silent(deadline, start_seconds);
    if (reply->status != Status::started) throw GraderError(to_utf8(reply->fault.message.view()));
    started_ = true;
  }
  if (request_.transport != Transport::drawn) arena_.lay_out(call);
  allow_arena();
  request_.call = call;
  exchange(Order::lay_out, limits_.call_seconds);
}

void Runner::claim_device() { exchange(Order::claim_device, limits_.call_seconds); }

void Runner::stop() {
  if (!std::exchange(stopped_, true)) process_->stop();
}

Measurement Runner::call(const Call& call, Key key, double seconds, const std::function<void()>& meanwhile) {
  request_.call = call;
  request_.key = request_.transport == Transport::drawn ? key : 0;
  Measurement measurement = exchange(Order::call, seconds, meanwhile).measurement;
  if (request_.host_pointers) measurement.wall_us = round_trip_us_;
  shared_memory_read_ = shared_memory_read_ || measurement.shared_memory_read != 0;
  block_threads_ = measurement.block_threads;
  return measurement;
}

std::array<double, samples_per_call> Runner::sample(const Positions& positions) {
  request_.positions = positions;
  return exchange(Order::sample, limits_.call_seconds).values;
}

void Runner::fetch_output() {
  arena_.lay_out(request_.call);
  allow_arena();
  exchange(Order::fetch_output, limits_.call_seconds);
}

void Runner::allow_arena() {
  if (process_ && !has_no_limits_)
    process_->allow({allowance_.resident_bytes + arena_.mapped_bytes(), allowance_.threads});
}

void Runner::finish() { exchange(Order::finish, limits_.call_seconds); }

std::string Runner::close() {
  socket_ = Descriptor();
  if (!process_) return "";
  process_->signal(SIGCONT);
  process_->wait_for_exit(deadline_in(request_.transport == Transport::exact ? 10 : 0));
  std::string printed = process_->output();
  process_.reset();
  const bool whole = printed.size() < limits_.printed_kib * kibibyte;
  return to_utf8(whole ? printed : printed.substr(0, printed.rfind('\n')) + "\n[cut]");
}

Reply Runner::exchange(Order order, double seconds, const std::function<void()>& meanwhile) {
  request_.order = order;
  if (process_) process_->watch();
  const Deadline deadline = deadline_in(seconds);
  const Clock::time_point start = Clock::now();
  send(socket_.get(), &request_, sizeof request_, MSG_NOSIGNAL | MSG_DONTWAIT);
  if (std::exchange(stopped_, false)) process_->signal(SIGCONT);
  if (meanwhile) meanwhile();
  if (request_.eager || (order == Order::call && spins_)) spin_for_input(socket_.get(), spin_seconds);
  while (const std::optional<Reply> reply = receive(deadline)) {
    round_trip_us_ = microseconds_since(start);
    if (reply->status == Status::done) return *reply;
    if (reply->status == Status::machine_fault) throw GraderError(to_utf8(reply->fault.message.view()));
    if (reply->status == Status::unsupported && program_.emulated) throw CannotRun(finding_from(reply->fault));
    if (reply->status == Status::fatal_fault) throw RunnerEnded{finding_from(reply->fault)};
    if (reply->status != Status::fault) throw RunnerEnded{malformed_reply};
    const bool crowded = faults_.size() >= (reply->fault.warning != 0 ? most_faults / 2 : most_faults);
    if (!crowded) faults_.push_back(finding_from(reply->fault));
    if (process_ && Clock::now() > deadline) break;
  }
  fail_silent(deadline, seconds);
}

std::optional<Reply> Runner::receive(Deadline deadline) {
  if (process_ && !process_->wait_for_input(socket_.get(), deadline)) return std::nullopt;
  std::array<std::byte, sizeof(Reply) + 1> packet;
  const ssize_t size = recv(socket_.get(), packet.data(), packet.size(), 0);
  if (size <= 0) return std::nullopt;
  if (const std::optional<Reply> reply = read_reply(std::span(packet).first(size))) return reply;
  throw RunnerEnded{malformed_reply};
}

Finding Runner::finding_from(const Fault& fault) const {
  return warplab::finding_from(fault, program_.source(), [&](const auto& stack) { return place_of(program_, stack); });
}

void Runner::fail_silent(Deadline deadline, double seconds) {
  if (!process_) throw RunnerEnded{{Kind::crash, "the program ended instead of returning"}};
  const std::optional<int> status = process_->wait_for_exit(deadline);
  if (has_no_limits_) throw RunnerEnded{{Kind::crash, "the debugger has ended"}};
  if (process_->excess() == Excess::memory) {
    throw RunnerEnded{
        {Kind::out_of_memory, fmt::format("the program went past the limit of {} MiB", limits_.memory_mib)}};
  }
  if (process_->excess() == Excess::threads) {
    throw RunnerEnded{
        {Kind::forbidden_call, fmt::format("the program went past the limit of {} threads", limits_.threads)}};
  }
  if (!started_) {
    throw GraderError("the runner does not start: " + to_utf8(trim(process_->output()).substr(0, 300)));
  }
  if (status) throw RunnerEnded{ended_early(*status)};
  // This signal asks the runner where it is.
  process_->signal(SIGALRM);
  const std::optional<Reply> last = receive(in_seconds(1));
  throw RunnerEnded{{Kind::timeout, fmt::format("the call did not end within {:g} s", seconds),
                     "look for a loop that never ends.",
                     last ? finding_from(last->fault).places : std::vector<Place>{}}};
}

}  // namespace warplab
