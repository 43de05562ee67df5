// The debugger's text.
#pragma once
#include "grader/emulator/debugger/thread.h"

namespace warplab::emulator::debugger {

// The lines of the user's files, which are read when they are first needed.
class Sources {
 public:
  // Empty if the file cannot be read.
  std::string_view text_of(const SourceLine& line);

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

// Such as "(3,0,0)".
std::string triple_text(const Triple& triple);

// `moment` follows the thread's indices, as in "at the fault".
std::string describe_thread(Warp& warp, unsigned lane, const Instruction& instruction, const History& history,
                            std::string_view moment, Dwarfs& dwarfs, Sources& sources);

}  // namespace warplab::emulator::debugger
