// The GPU process's end of the socket to a runner. Nothing that comes over it is trusted.
#pragma once
#include <optional>
#include <string_view>

#include "grader/base/descriptor.h"
#include "grader/protocol/orders.h"

namespace warplab::gpu {

class RunnerLink {
 public:
  explicit RunnerLink(Descriptor socket) : socket_(std::move(socket)) {}

  // Waits, at first without sleeping if `eager`. Nothing once the runner has gone. Throws orders::Malformed.
  std::optional<orders::Received> next_order(bool eager);
  // A runner that does not read holds this up, until the judge ends both.
  void send(std::string_view bytes) const;

 private:
  Descriptor socket_;
  orders::OrderReader reader_;
};

}  // namespace warplab::gpu
