// Ctrl-C becomes an exception, so that child processes and scratch folders are cleared away.
#pragma once

namespace warplab {

struct Interrupted {
  int signal;
};

void catch_interrupts();
void throw_if_interrupted();

}  // namespace warplab
