#include "grader/gpu/runner_link.h"

#include <sys/socket.h>

#include "grader/base/spin.h"

namespace warplab::gpu {

std::optional<orders::Received> RunnerLink::next_order(bool eager) {
  constexpr double spin_seconds = 0.002;
  for (std::array<char, 65536> bytes;;) {
    if (const auto received = reader_.next()) return received;
    if (eager) spin_for_input(socket_.get(), spin_seconds);
    const ssize_t count = recv(socket_.get(), bytes.data(), bytes.size(), 0);
    if (count > 0) reader_.add({bytes.data(), static_cast<std::size_t>(count)});
    if (count == 0 || (count < 0 && errno != EINTR)) return std::nullopt;
  }
}

void RunnerLink::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    if (count > 0) bytes.remove_prefix(count);
  }
}

}  // namespace warplab::gpu
