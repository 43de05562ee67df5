#pragma once

namespace emu {

// With `sampling`, each launch runs its first and last block, and others only while a budget lasts.
void begin_call(bool sampling);

}  // namespace emu
