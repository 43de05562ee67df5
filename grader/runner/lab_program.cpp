// The entry of a lab's own program. This process is the runner, so that a debugger finds the student's code in it,
// and it starts the judge as its child.
#include <unistd.h>

#include <cstdio>

#include "grader/protocol/channel.h"
#include "grader/runner/report.h"
#include "grader/runner/serve.h"

namespace {

// Moves the two to the numbers that the protocol gives them.
void keep(const warplab::Descriptor& socket, const warplab::Descriptor& arena) {
  dup2(socket.get(), warplab::socket_descriptor);
  dup2(arena.get(), warplab::arena_descriptor);
}

}  // namespace

int runner_main() {
  // Hold those numbers, so that the channel does not get them.
  dup2(STDERR_FILENO, warplab::socket_descriptor);
  dup2(STDERR_FILENO, warplab::arena_descriptor);
  {
    const warplab::Channel channel = warplab::open_channel();
    const pid_t judge = warplab::checked(fork(), "start the judge");
    keep(judge == 0 ? channel.judge_end : channel.runner_end, channel.arena);
    if (judge == 0) {
      execl(WARPLAB_GRADER, "warplab", "judge-parent", WARPLAB_LAB, nullptr);
      std::perror("cannot start " WARPLAB_GRADER);
      _exit(3);
    }
    warplab::adopt_judge(judge);
  }
  warplab::start_runner();
  warplab::serve();
}
