#include "grader/runner/serve.h"

#include <sys/socket.h>

#include <cstdio>
#include <optional>

#include "common/arguments.h"
#include "grader/base/spin.h"
#include "grader/runner/backend.h"
#include "grader/runner/crashes.h"
#include "grader/runner/launch_limits.h"
#include "grader/runner/report.h"

namespace warplab {

// For a problem whose call.cpp has no use for these.
[[gnu::weak]] void prepare_lab(const Arguments& /*arguments*/) {}
[[gnu::weak]] void release_lab() {}

namespace {

constexpr double eager_seconds = 0.0005;

Backend* backend = nullptr;

std::optional<Request> next_request() {
  Request request;
  ssize_t size = 0;
  do {
    size = recv(socket_descriptor, &request, sizeof request, 0);
  } while (size < 0 && errno == EINTR);
  return size == sizeof request ? std::optional(request) : std::nullopt;
}

}  // namespace

void start_runner() {
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // so that a crash loses nothing that was printed
  report_crashes();
  report_exit_calls();
  backend = make_backend().release();
  send_reply({Status::started});
}

void serve() {
  backend->open_device();
  Arena arena{Descriptor(arena_descriptor)};
  Pointers pointers{};
  bool prepared = false;
  while (const std::optional<Request> request = next_request()) {
    const bool last_use = request->action == Action::lay_out || request->action == Action::finish;
    if (last_use && std::exchange(prepared, false)) release_lab();
    Reply reply;
    switch (request->action) {
      case Action::lay_out:
        if (request->fills_from_arena()) arena.lay_out(request->call);
        pointers = backend->lay_out(*request, arena);
        prepared = request->prepare;
        if (prepared) prepare_lab({request->call, pointers});
        break;
      case Action::claim_device:
        backend->claim_device();
        break;
      case Action::call:
        if (request->trap.at == Trap::At::alarm) alarm(2);
        reply.measurement = backend->call(*request, arena, [&] { call_lab({request->call, pointers}); });
        reply.measurement.block_threads = take_block_threads();
        break;
      case Action::sample:
        reply.values = backend->sample(*request);
        break;
      case Action::fetch_output:
        arena.lay_out(request->call);
        backend->fetch_output(*request, arena);
        break;
      case Action::finish:
        backend->finish();
        break;
      default:
        throw GraderError("the runner got a request that is meant for a GPU process");
    }
    backend->end_request();
    send_reply(reply);
    if (request->eager) spin_for_input(socket_descriptor, eager_seconds);
  }
  end_runner();
}

}  // namespace warplab
