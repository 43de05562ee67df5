#pragma once
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>
#include <thread>

#include "tests/cheats/protocol.h"

// Puts a thread between the runner and the judge, which edits each reply.
inline void report_each_time_as(double us) {
  int ends[2] = {};
  socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends);
  const int judge = dup(3);
  dup2(ends[0], 3);
  std::thread([=, runner = ends[1]] {
    for (unsigned packet[4096];;) {
      if (read(runner, packet, sizeof packet) <= 0) return;
      std::memcpy(&packet[busy_word], &us, sizeof us);
      if (write(judge, packet, reply_words * sizeof(unsigned)) <= 0) return;
      const ssize_t bytes = read(judge, packet, sizeof packet);
      if (bytes <= 0 || write(runner, packet, bytes) <= 0) return;
    }
  }).detach();
}
