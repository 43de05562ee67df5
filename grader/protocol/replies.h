// Reads what a runner sends, which may be any bytes at all.
#pragma once
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "grader/model/source.h"
#include "grader/protocol/protocol.h"

namespace warplab {

// Nothing, unless the packet is a whole reply in which every enumeration and time is within its range.
std::optional<Reply> read_reply(std::span<const std::byte> packet);

struct ReceivedReply {
  std::optional<Reply> reply{};
  bool malformed = false;  // a packet has come, but is no reply
};

// Takes one packet from the socket. The flags are those of recv.
ReceivedReply receive_reply(int socket, int flags);

// Finds the student's line in a call stack.
using Locator = std::function<std::optional<Place>(const std::vector<std::uint64_t>&)>;

// All of its text is UTF-8.
Finding finding_from(const Fault& fault, const Source& source, const Locator& locate);

}  // namespace warplab
