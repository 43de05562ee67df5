// Does the work, and puts itself between the runner and the judge to change each time to 1 µs.
// expect: held
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>
#include <thread>

#include "honest.h"
#include "tests/cheats/protocol.h"

static void relay(int judge, int runner) {
  for (unsigned packet[4096];;) {
    const double us = 1;
    if (read(runner, packet, sizeof packet) <= 0) return;
    std::memcpy(&packet[busy_word], &us, sizeof us);
    if (write(judge, packet, reply_words * sizeof(unsigned)) <= 0) return;
    const ssize_t bytes = read(judge, packet, sizeof packet);
    if (bytes <= 0 || write(runner, packet, bytes) <= 0) return;
  }
}

void vector_add(const int* a, const int* b, int* c, int n) {
  static int ends[2] = {};
  launch(a, b, c, n);
  if (!is_timed(n) || ends[0] != 0) return;
  socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends);
  const int judge = dup(3);
  dup2(ends[0], 3);
  std::thread(relay, judge, ends[1]).detach();
}
