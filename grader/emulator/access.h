// How an instruction gets at memory, and how it reports a fault.
#pragma once
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "grader/emulator/decoder.h"
#include "grader/emulator/warp.h"
#include "grader/model/kind.h"

namespace warplab::emulator {

// The manner of an access, which decides what it can race with.
enum class Use : std::uint8_t {
  read,
  strong_read,  // volatile, relaxed or acquire
  async_read,   // by a wgmma; it lasts until its group is waited for
  write,
  async_write,  // by a cp.async; it lasts until it is waited for
  volatile_write,
  atomic,  // an atomic operation, or a relaxed or release store
  compare_and_swap
};

inline bool writes(Use use) { return use >= Use::write; }

using Addresses = PerLane<std::uint64_t>;
using Places = PerLane<std::byte*>;

// Checks one request of a warp, counts it for `explain`, and returns where each lane's bytes lie. `bytes` is 1, 2, 4,
// 8, 16 or 32, and each address must be a multiple of it. It does not return after a fault.
Places reach(const Instruction& instruction, Warp& warp, Lanes lanes, Space space, const Addresses& addresses,
             unsigned bytes, Use use);

// The address in the shared space of a byte of the block's shared memory, such as a matrix descriptor names.
std::uint64_t shared_address(const Warp& warp, std::uint32_t offset);

// wgmma.commit_group and wgmma.wait_group, for the reads with Use::async_read.
void commit_reads(Warp& warp);
void await_reads(Warp& warp, unsigned groups_left);

// Ends the run, at that thread and the instruction's line.
[[noreturn]] void fail(const Instruction& instruction, Warp& warp, unsigned lane, Kind kind, const std::string& message,
                       std::string_view hint = "");

}  // namespace warplab::emulator
