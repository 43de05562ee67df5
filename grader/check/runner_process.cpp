#include "grader/check/runner_process.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cmath>
#include <csignal>
#include <tuple>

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
    const auto shape = [&](const Call& call) {
      const Buffer& buffer = call.buffer(index);
      return std::tuple(buffer.extent, buffer.type, buffer.kind, buffer.judge, call.is_given(index));
    };
    if (shape(left) != shape(right)) return false;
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

// So far beyond an emulated call's own limits that only a program which sleeps, or a machine in trouble, meets it.
double safety_net_seconds(const Effort& effort, double host_seconds) {
  constexpr double slowest_rate = 2e6;  // instructions a second
  constexpr double week = 7 * 24 * 3600;
  return std::min(week, std::ceil(10 * host_seconds + static_cast<double>(effort.instructions) / slowest_rate));
}

Finding overdue(double seconds, std::vector<Place> places) {
  return {Kind::timeout, fmt::format("the call did not end within {:g} s", seconds), "look for a loop that never ends.",
          std::move(places)};
}

}  // namespace

Runner::Runner(const Lab& lab, Program program, Channel channel)
    : program_(std::move(program)),
      stop_(program_.testbed().stop),
      limits_(lab.settings.limits),
      socket_(std::move(channel.judge_end)),
      runner_end_(std::move(channel.runner_end)),
      arena_(std::move(channel.arena)),
      request_{.host_pointers = lab.host_pointers(),
               .prepare = !lab.optional_signatures.empty(),
               .must_free = lab.has_rule("frees_memory")} {}

Runner::Runner(const Lab& lab, const Program& program, const Launch& launch)
    : Runner(lab, program, program.forwarded ? open_channel_without_arena() : open_channel()) {
  request_.transport = launch.transport;
  stop_ = launch.stop.value_or(stop_);
  Launch own = launch;
  Descriptor orders;
  if (program.forwarded) orders = gpu_.emplace(program, limits_, std::exchange(own.tool, {})).take_runner_end();
  process_ = std::make_unique<Process>(
      runner_command(lab, program, own, {runner_end_.get(), gpu_ ? orders.get() : arena_.descriptor()}), stop_);
  allowance_ = runner_allowance(lab, program, own);
  const std::size_t cores = allowed_cores().size();
  spins_ = lab.cuda() && lab.host_pointers() && !program.emulated && cores > 1;
  // Both ends then keep a core busy, and CUPTI and the judge each have a second thread.
  request_.eager = launch.transport == Transport::drawn && cores >= 4;
  has_no_limits_ = launch.interactive;
  if (!has_no_limits_) process_->allow(allowance_);
  runner_end_ = Descriptor();
}

void Runner::await_start() {
  if (started_) return;
  const Deadline deadline = deadline_in(start_seconds);
  const std::optional<Reply> reply = receive(deadline);
  if (!reply) fail_silent(deadline, start_seconds);
  if (reply->status != Status::started) throw GraderError(to_utf8(reply->fault.message.view()));
  started_ = true;
}

void Runner::lay_out(const Call& call) {
  if (same_buffers(call, request_.call)) return;
  // The first reply shows that the runner works; the second, that the student's static constructors have returned.
  await_start();
  request_.call = call;
  if (request_.fills_from_arena()) arena().lay_out(call);
  allow_arena();
  if (gpu_) request_.pointers = gpu_->exchange(request_, Action::lay_out).pointers;
  exchange(Action::lay_out, limits_.call_seconds);
}

void Runner::claim_device() { exchange(Action::claim_device, limits_.call_seconds); }

void Runner::stop() {
  if (!has_no_limits_ && !std::exchange(stopped_, true)) process_->stop();
}

Measurement Runner::call(const Call& call, Key key, double seconds, const std::function<void()>& meanwhile) {
  request_.call = call;
  request_.key = request_.transport == Transport::drawn ? key : 0;
  Measurement measurement = exchange(Action::call, seconds, meanwhile).measurement;
  if (request_.host_pointers) measurement.wall_us = round_trip_us_;
  shared_memory_read_ = shared_memory_read_ || measurement.shared_memory_read != 0;
  block_threads_ = measurement.block_threads;
  return measurement;
}

Samples Runner::sample(int output_index, const Positions& positions) {
  request_.call = request_.call.about(output_index);
  request_.positions = positions;
  return (gpu_ ? gpu_->exchange(request_, Action::sample) : exchange(Action::sample, limits_.call_seconds)).values;
}

void Runner::fetch_output() {
  arena().lay_out(request_.call);
  allow_arena();
  gpu_ ? gpu_->exchange(request_, Action::fetch_output) : exchange(Action::fetch_output, limits_.call_seconds);
}

void Runner::allow_arena() {
  if (process_ && !has_no_limits_)
    process_->allow({allowance_.resident_bytes + arena_.mapped_bytes(), allowance_.threads});
}

void Runner::finish() { exchange(Action::finish, limits_.call_seconds); }

void Runner::release_gpu() {
  if (gpu_) gpu_->release();
}

std::string Runner::close() {
  socket_ = Descriptor();
  if (!process_) return "";
  process_->signal(SIGCONT);
  process_->wait_for_exit(deadline_in(request_.transport == Transport::exact && !gpu_ ? 10 : 0));
  std::string printed = process_->output();
  process_.reset();
  if (gpu_) gpu_log_ = gpu_->close();
  const bool whole = printed.size() < limits_.printed_kib * kibibyte;
  return to_utf8(whole ? printed : printed.substr(0, printed.rfind('\n')) + "\n[cut]");
}

Reply Runner::exchange(Action action, double seconds, const std::function<void()>& meanwhile) {
  // Waiting checks these too, but a quick reply leaves no wait.
  stop_token().throw_if_stopped();
  if (process_) process_->watch();
  if (program_.emulated) {
    request_.host_seconds = has_no_limits_ ? 0 : seconds;
    seconds = safety_net_seconds(request_.effort, seconds);
  }
  const Deadline deadline = deadline_in(seconds);
  const Clock::time_point start = Clock::now();
  send_request(action);
  if (std::exchange(stopped_, false)) process_->signal(SIGCONT);
  if (meanwhile) meanwhile();
  if (request_.eager || (action == Action::call && spins_)) spin_for_input(socket_.get(), spin_seconds);
  Reply reply = await_reply(deadline, seconds);
  if (gpu_) {
    const std::uint32_t block_threads = reply.measurement.block_threads;
    reply.measurement = await_gpu(deadline, seconds);
    reply.measurement.block_threads = block_threads;
  }
  round_trip_us_ = microseconds_since(start);
  return reply;
}

void Runner::send_request(Action action) {
  Request request = request_;
  if (gpu_) {
    request.action = action == Action::call ? action : Action::serve_orders;
    gpu_->process().send(request);
    // The runner learns only the call's sizes, scalars and pointers.
    request = {.transport = Transport::drawn,
               .host_pointers = false,
               .prepare = request.prepare,
               .eager = request.eager,
               .call = request.call.without_fills(),
               .pointers = request.pointers};
  }
  request.action = action;
  send(socket_.get(), &request, sizeof request, MSG_NOSIGNAL | MSG_DONTWAIT);
}

Measurement Runner::await_gpu(Deadline deadline, double seconds) {
  GpuProcess& gpu = gpu_->process();
  if (request_.eager) spin_for_input(gpu.socket(), spin_seconds);
  // The runner stays under watch meanwhile. If it has ended, the GPU process soon replies.
  process_->wait_for_input(gpu.socket(), deadline);
  const std::optional<Reply> reply = gpu.receive(deadline);
  if (!reply) throw RunnerEnded{overdue(seconds, {})};
  require_no_gpu_fault(reply);
  return reply->measurement;
}

void Runner::require_no_gpu_fault(const std::optional<Reply>& reply) const {
  if (reply && reply->status != Status::done) throw RunnerEnded{finding_from(reply->fault)};
}

Reply Runner::await_reply(Deadline deadline, double seconds) {
  while (const std::optional<Reply> reply = receive(deadline)) {
    if (reply->status == Status::done) return *reply;
    if (reply->status == Status::unsupported && gpu_) throw CannotForward(to_utf8(reply->fault.message.view()));
    if (reply->status == Status::machine_fault) throw GraderError(to_utf8(reply->fault.message.view()));
    if (reply->status == Status::unsupported && program_.emulated) {
      Finding obstacle = finding_from(reply->fault);
      obstacle.severity = Severity::warning;
      throw CannotRun(obstacle);
    }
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
  const ReceivedReply received = receive_reply(socket_.get(), 0);
  if (received.malformed) throw RunnerEnded{malformed_reply};
  return received.reply;
}

Finding Runner::finding_from(const Fault& fault) const {
  return warplab::finding_from(fault, program_.source(), [&](const auto& stack) { return place_of(program_, stack); });
}

void Runner::fail_silent(Deadline deadline, double seconds) {
  if (!process_) throw RunnerEnded{{Kind::crash, "the program ended instead of returning"}};
  const std::optional<int> status = process_->wait_for_exit(deadline);
  if (has_no_limits_) throw RunnerEnded{{Kind::crash, "the debugger has ended"}};
  // A runner also ends when its GPU process has.
  if (gpu_ && gpu_->is_open()) require_no_gpu_fault(gpu_->process().receive(Clock::now()));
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
  const std::vector<Place> places = last ? finding_from(last->fault).places : std::vector<Place>{};
  if (program_.emulated) {
    throw CannotRun({Kind::unsupported, fmt::format("the emulator has not finished a call after {:g} s", seconds), "",
                     places, Severity::warning});
  }
  throw RunnerEnded{overdue(seconds, places)};
}

}  // namespace warplab
