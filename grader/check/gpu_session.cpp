#include "grader/check/gpu_session.h"

#include "grader/base/spin.h"

namespace warplab {
namespace {

constexpr double reply_spin_seconds = 0.02;

Descriptor open_to_read(const std::filesystem::path& file) {
  return Descriptor(checked(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW), "open the device code"));
}

}  // namespace

GpuSession::GpuSession(Program program, const Limits& limits, Tool tool)
    : program_(std::move(program)), limits_(limits), tool_(std::move(tool)) {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "make a socket");
  runner_end_ = Descriptor(ends[0]);
  gpu_end_ = Descriptor(ends[1]);
}

GpuProcess& GpuSession::process() {
  if (process_) return *process_;
  const Descriptor orders = std::move(gpu_end_);
  if (orders.get() < 0) throw GraderError("the runner's GPU process has been given back");
  process_ = program_.testbed().gpu_pool->take(program_.testbed(), tool_);
  process_->await_start(limits_.call_seconds);
  const Descriptor fat_binary = open_to_read(program_.build_folder->path("submission.fatbin"));
  const Descriptor ptx = open_to_read(program_.build_folder->path("submission.ptx"));
  process_->send({.action = Action::open_session, .device_bytes = limits_.device_memory_mib * mebibyte},
                 std::array{orders.get(), fat_binary.get(), ptx.get()});
  if (!process_->receive(in_seconds(limits_.call_seconds))) throw GraderError("the GPU process does not answer");
  return *process_;
}

Reply GpuSession::exchange(Request request, Action action) {
  request.action = action;
  process().send(request);
  if (request.eager) spin_for_input(process_->socket(), reply_spin_seconds);
  const std::optional<Reply> reply = process_->receive(in_seconds(limits_.call_seconds));
  if (!reply || reply->status != Status::done) throw GraderError("the GPU process does not answer");
  return *reply;
}

void GpuSession::release() {
  if (!process_ || !tool_.empty()) return;
  bool reusable = false;
  try {
    reusable = exchange({}, Action::close_session).reusable != 0;
  } catch (const GraderError&) {
    reusable = false;  // the file has had its turn, and the next gets a new process
  }
  if (reusable) program_.testbed().gpu_pool->give_back(program_.testbed(), std::move(process_));
  process_.reset();
}

std::string GpuSession::close() {
  const std::unique_ptr<GpuProcess> process = std::move(process_);
  return process && !tool_.empty() ? process->close() : "";
}

}  // namespace warplab
