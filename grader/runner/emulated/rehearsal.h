// The program's side of check/rehearsal.h.
#pragma once

namespace warplab::emulated {

// From now on, the program is stopped before it does anything that would outlast it.
void begin_rehearsal();

}  // namespace warplab::emulated
