#pragma once
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include <array>

#include "grader/base/descriptor.h"

namespace warplab {

// What joins a judge to a runner: a socket, and the file behind their arena.
struct Channel {
  Descriptor judge_end;
  Descriptor runner_end;
  Descriptor arena;
};

// For a forwarded runner, whose buffers are in the arena of its GPU process.
inline Channel open_channel_without_arena() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), "make a socket");
  return {Descriptor(ends[0]), Descriptor(ends[1]), Descriptor()};
}

inline Channel open_channel() {
  Channel channel = open_channel_without_arena();
  channel.arena = Descriptor(checked(memfd_create("warplab", MFD_CLOEXEC | MFD_ALLOW_SEALING), "make shared memory"));
  // A runner that could shrink the file would crash the judge.
  checked(fcntl(channel.arena.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL), "seal the shared memory");
  return channel;
}

}  // namespace warplab
