// The GPU process. It holds the GPU, the keys and the clock, and runs no host code of a student's.
#include <sys/socket.h>

#include <cstdlib>
#include <exception>

#include "grader/base/spin.h"
#include "grader/gpu/server.h"
#include "grader/protocol/packets.h"

namespace {

using namespace warplab;

constexpr double eager_seconds = 0.0005;

void send_to_judge(const Reply& reply) { send_packet(socket_descriptor, std::as_bytes(std::span(&reply, 1))); }

void serve(gpu::Server& server) {
  send_to_judge({Status::started});
  Request request;
  while (auto descriptors = receive_packet(socket_descriptor, std::as_writable_bytes(std::span(&request, 1)))) {
    send_to_judge(server.handle(request, std::move(*descriptors)));
    if (request.eager) spin_for_input(socket_descriptor, eager_seconds);
  }
}

}  // namespace

int main() {
  try {
    // It is never destroyed: the driver clears up after a process far sooner than its owner could.
    static gpu::Server& server = *new gpu::Server(std::getenv("WARPLAB_SANITIZED") != nullptr);
    serve(server);
  } catch (const gpu::FileFault& file) {
    send_to_judge({Status::fatal_fault, file.fault});
  } catch (const std::exception& error) {
    send_to_judge({Status::machine_fault, {.message = {error.what()}}});
  }
  _exit(0);
}
