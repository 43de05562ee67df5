// From a thread and an instruction to a fault with its line.
#pragma once
#include <string>

#include "grader/emulator/scheduler/grid.h"

namespace warplab::emulator {

// Thrown instead of a fault that may come only from the garbage that left-out blocks have not replaced.
struct Abandoned {};

// "thread (1,0,0) of block (0,0,0)"
std::string thread_name(const Launch& launch, std::uint64_t block, unsigned rank);

// A library's kernel has no line of the user's, and gets that of its launch.
Site site_in(const Work& work, std::uint32_t instruction, const std::string& remark);
// With `action`, the remark is "read by thread …", and otherwise "in thread …".
Site site_of(const Instruction& instruction, const Warp& warp, unsigned lane, const std::string& action = "");

// False if the launch has had this finding. It is quick, and spares the making of its words.
bool is_news(const Warp& warp, Kind kind, std::uint32_t instruction, std::uint32_t other = 0);

// Both fill in the fault's site, unless it has one.
void report(const Instruction& instruction, Warp& warp, unsigned lane, Fault fault, const std::string& action);
[[noreturn]] void fail(const Instruction& instruction, Warp& warp, unsigned lane, Fault fault,
                       const std::string& action);

// Sends it, unless it has been sent.
void send(Machine& machine, const Fault& fault);
void send_held(Grid& grid);

}  // namespace warplab::emulator
