// Packets between the judge and a GPU process, which may carry open files.
#pragma once
#include <sys/socket.h>

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "grader/base/descriptor.h"

namespace warplab {

inline constexpr std::size_t most_descriptors = 3;

struct Envelope {
  explicit Envelope(std::span<std::byte> packet) : data{packet.data(), packet.size()} {
    message.msg_iov = &data;
    message.msg_iovlen = 1;
    message.msg_control = control.data();
    message.msg_controllen = control.size();
  }
  Envelope(const Envelope&) = delete;
  Envelope& operator=(const Envelope&) = delete;

  iovec data;
  msghdr message{};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(most_descriptors * sizeof(int))> control{};
};

// If the other end has gone, the next wait for it tells.
inline void send_packet(int socket, std::span<const std::byte> packet, std::span<const int> descriptors = {}) {
  Envelope envelope({const_cast<std::byte*>(packet.data()), packet.size()});
  cmsghdr& header = *reinterpret_cast<cmsghdr*>(envelope.control.data());
  header.cmsg_level = SOL_SOCKET;
  header.cmsg_type = SCM_RIGHTS;
  header.cmsg_len = CMSG_LEN(descriptors.size_bytes());
  if (!descriptors.empty()) std::memcpy(CMSG_DATA(&header), descriptors.data(), descriptors.size_bytes());
  envelope.message.msg_controllen = descriptors.empty() ? 0 : CMSG_SPACE(descriptors.size_bytes());
  while (sendmsg(socket, &envelope.message, MSG_NOSIGNAL) < 0 && errno == EINTR) {
  }
}

// Fills `packet`, and returns the descriptors that came with it. Nothing once the other end has gone.
inline std::optional<std::vector<Descriptor>> receive_packet(int socket, std::span<std::byte> packet) {
  Envelope envelope(packet);
  ssize_t size = 0;
  do {
    size = recvmsg(socket, &envelope.message, MSG_CMSG_CLOEXEC);
  } while (size < 0 && errno == EINTR);
  if (size != std::ssize(packet)) return std::nullopt;
  std::vector<Descriptor> descriptors;
  const cmsghdr* const header = CMSG_FIRSTHDR(&envelope.message);
  for (std::size_t at = 0; header != nullptr && CMSG_LEN(at) < header->cmsg_len; at += sizeof(int)) {
    int number = 0;
    std::memcpy(&number, CMSG_DATA(header) + at, sizeof number);
    descriptors.emplace_back(number);
  }
  return descriptors;
}

}  // namespace warplab
