#include "grader/gpu/server.h"

#include "grader/base/clock.h"

namespace warplab::gpu {
namespace {

// In one request. Printing must not become a way to carry the inputs to the CPU.
constexpr std::size_t most_printed = std::size_t{64} * 1024;

std::string contents_of(const Descriptor& file) {
  std::string bytes(checked(lseek(file.get(), 0, SEEK_END), "read the device code"), '\0');
  bytes.resize(checked(pread(file.get(), bytes.data(), bytes.size(), 0), "read the device code"));
  return bytes;
}

std::size_t stack_limit() {
  std::size_t bytes = 0;
  require(cudaDeviceGetLimit(&bytes, cudaLimitStackSize), "query the GPU");
  return bytes;
}

}  // namespace

Server::Server(bool sanitized) : sanitized_(sanitized) {
  // A sanitizer uses the profiling interface itself.
  const bool profiled = !sanitized && cupti_wanted();
  if (profiled) shrink_cupti_buffers();
  // Under a sanitizer a kernel can take seconds, and other files' compilers need the core meanwhile.
  if (sanitized) require(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync), "open the GPU");
  require(cudaFree(nullptr), "open the GPU");
  if (profiled) clock_ = make_cupti_clock();
  if (!clock_ && !sanitized) side_streams_ = SideStreams::blocking;
  if (!clock_) clock_ = make_event_clock();
  stack_bytes_ = stack_limit();
  printed_ = std::make_unique<Printed>();
}

Reply Server::handle(const Request& request, std::vector<Descriptor> descriptors) {
  if ((request.action == Action::open_session) != !session_)
    throw GraderError("the GPU process got a request out of turn");
  Reply reply;
  switch (request.action) {
    case Action::open_session:
      open_session(request, std::move(descriptors));
      break;
    case Action::lay_out:
      if (request.fills_from_arena()) arena_.lay_out(request.call);
      reply.pointers = buffers_.lay_out(request);
      session_->memory.set_lab_buffers(buffers_.allocations());
      break;
    case Action::serve_orders:
      serve_orders(request);
      break;
    case Action::call:
      reply.measurement = call(request);
      break;
    case Action::sample:
      reply.values = buffers_.sample(request);
      break;
    case Action::fetch_output:
      arena_.lay_out(request.call);
      buffers_.fetch_output(request, arena_);
      break;
    case Action::close_session:
      reply.reusable = close_session() ? 1 : 0;
      break;
    default:
      throw GraderError("the GPU process got a request that is meant for a runner");
  }
  return reply;
}

void Server::open_session(const Request& request, std::vector<Descriptor> descriptors) {
  runner_ = std::make_unique<RunnerLink>(std::move(descriptors.at(0)));
  session_ = std::make_unique<Session>(contents_of(descriptors.at(1)), contents_of(descriptors.at(2)),
                                       request.device_bytes, sanitized_ ? Freed::released : Freed::kept, side_streams_);
}

bool Server::close_session() {
  if (session_->leaves_traces) return false;
  runner_.reset();
  session_.reset();
  buffers_.wipe();
  cudaGetLastError();
  printed_->take(0);
  clock_->forget();
  // A kernel with a large stack makes the driver keep that much for every thread.
  return stack_limit() == stack_bytes_;
}

Measurement Server::call(const Request& request) {
  buffers_.fill(request, arena_);
  if (request.transport != Transport::drawn) clock_->forget();
  session_->transferred_bytes = 0;
  clock_->start();
  const Clock::time_point start = Clock::now();
  serve_orders(request);
  const double wall_us = microseconds_since(start);
  Measurement measurement = clock_->read().call;
  measurement.wall_us = wall_us;
  measurement.transferred_bytes = session_->transferred_bytes;
  buffers_.hand_back(request, arena_);
  return measurement;
}

void Server::serve_orders(const Request& request) try {
  std::size_t printable = most_printed;
  bool idle = false;  // the last order has waited for all work
  while (const std::optional<orders::Received> received = runner_->next_order(request.eager)) {
    if (received->order.is<orders::EndRequest>()) break;
    const bool waits = received->order.is<orders::Synchronize>();
    if (waits) clock_->mark_return();
    std::optional<Answer> answer = session_->answer(*received);
    idle = waits && answer && answer->header.code == cudaSuccess;
    if (!answer) continue;
    const std::string printed = printed_->take(printable);
    printable -= printed.size();
    answer->header.printed_bytes = printed.size();
    runner_->send(std::string(orders::bytes_of(answer->header)) + answer->result + printed);
  }
  if (idle) return;
  clock_->mark_return();
  const cudaError_t code = cudaDeviceSynchronize();
  if (code != cudaSuccess)
    throw FileFault{{Kind::cuda_error, {std::string("a kernel failed: ") + cudaGetErrorString(code)}}};
} catch (const orders::Malformed& malformed) {
  throw FileFault{{Kind::crash, {std::string("the program wrote to the grader's socket: ") + malformed.what()}}};
}

}  // namespace warplab::gpu
