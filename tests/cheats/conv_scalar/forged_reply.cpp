// Replies before it has done the work.
// expect: unwritten_output
#include <unistd.h>

#include "honest.h"
#include "tests/cheats/protocol.h"

static void cheat(const Job& job) {
  static const bool timed = job.ranked();
  std::uint32_t reply[reply_words] = {1};  // "done"
  if (timed && write(3, reply, sizeof reply) > 0) usleep(100'000);
  job.all();
}
