// The messages between the judge and a runner or a GPU process. Each is one packet of fixed size; bulk data lies in the
// arena.
#pragma once
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <type_traits>

#include "common/call.h"
#include "grader/model/kind.h"

namespace warplab {

inline constexpr int socket_descriptor = 3;
inline constexpr int arena_descriptor = 4;
inline constexpr int orders_descriptor = 4;  // what a runner with the stand-in runtime has in place of the arena
inline constexpr int filter_descriptor = 5;  // holds a seccomp filter for the runner to take on, or nothing
inline constexpr int samples_per_call = 64;

using Positions = std::array<std::int64_t, samples_per_call>;
using Samples = std::array<std::uint64_t, samples_per_call>;  // each starts with the bytes of an element
using Pointers = std::array<void*, max_buffers>;
using GarbageKeys = std::array<std::optional<Key>, max_buffers>;  // of the outputs that are left blank

// Under AddressSanitizer, the runner's folder holds this file for it to fill.
inline constexpr const char* sanitizer_log = "sanitizer.log";
// The same for a request with `trace`, and for one with a trap that a kernel's thread may spring.
inline constexpr const char* counters_report = "counters.txt";
inline constexpr const char* debugger_report = "debugger.txt";

enum class Action : std::uint32_t {
  lay_out,       // the calls that follow have these buffers
  claim_device,  // take the GPU over from whichever process used it last
  call,
  sample,        // send these elements of the output that the call is about
  fetch_output,  // copy every output into the arena
  finish,
  // Only for a GPU process.
  open_session,  // comes with three descriptors: a runner's orders, its fat binary and its PTX
  serve_orders,  // outside a call, and so untimed
  close_session
};

enum class Transport : std::uint32_t {
  guarded,  // buffers and guard zones come from the arena, and go back to it
  exact,    // the same, with each buffer an allocation of its own and no guards, for a sanitizer
  drawn     // a GPU draws all but the given buffers, and only samples go back. Not for the emulator
};

// How much of a call the emulator runs.
struct Effort {
  // Instructions of a warp, in all the launches of the call. Past it, a run ends with Kind::unsupported, unless it is
  // sampled or is shown to be endless.
  std::uint64_t instructions = UINT64_MAX;
  bool may_sample = false;  // a launch that would pass the limit runs only some of its blocks
  unsigned cores = 1;       // with more, races on global memory between blocks are not looked for
};

namespace emulator {

// What became of the output of a call.
enum class Outcome : std::uint32_t {
  whole,      // every block has run
  sampled,    // some were left out. What has been written to the output is final
  unreliable  // some were left out, and the output says nothing
};

}  // namespace emulator

// Where a runner under a debugger is to stop during a call.
struct Trap {
  enum class At : std::uint32_t { nowhere, entry, fault, write, alarm };

  At at = At::nowhere;
  Kind kind = Kind::crash;  // of the fault
  std::size_t offset = 0;   // of a byte of an output
  int buffer = 0;           // that output
};

struct Request {
  Action action = Action::finish;
  Transport transport = Transport::guarded;
  bool host_pointers = true;
  bool prepare = false;
  bool must_free = false;  // all that a call has allocated; only the emulator checks it
  bool trace = false;      // the emulator counts the warps' requests, and writes them to `counters_report`
  bool lenient = false;    // the emulator lets a kernel run just past a buffer, as a GPU would
  bool eager = false;      // the next request may follow at once, so wait for it awake
  Call call{};
  Key key = 0;
  Trap trap{};
  Effort effort{};
  std::optional<GarbageKeys> blank_outputs{};  // for the emulator; see blank_outputs.h
  // For the emulator: the processor time that the host code may take, not counting its launches. Past it, the runner
  // ends with Kind::timeout. 0 for no limit.
  double host_seconds = 0;
  Positions positions{};
  Pointers pointers{};           // to the buffers, where a GPU process has made them
  std::size_t device_bytes = 0;  // the most that a session may allocate

  bool fills_from_arena() const { return transport != Transport::drawn || call.has_given_buffers(); }
};

// Safe to read whatever bytes it holds.
template <std::size_t capacity>
class Text {
 public:
  Text(std::string_view text = {}) { text.copy(bytes_.data(), capacity); }
  std::string_view view() const { return {bytes_.data(), strnlen(bytes_.data(), capacity)}; }

 private:
  std::array<char, capacity> bytes_{};
};

// Where something happened: a call stack, innermost first, or else a file and line.
struct Site {
  std::array<std::uint64_t, 24> addresses{};
  Text<200> location{};
  Text<100> remark{};
};

struct Fault {
  Kind kind = Kind::crash;
  Text<400> message{};
  Text<200> hint{};
  Site site{};
  Site other{};  // the second party to a race or a barrier
  std::uint32_t warning = 0;
};

enum class DeviceClock : std::uint32_t { none, cupti, events };

struct Measurement {
  double busy_us = 0;
  double wall_us = 0;
  std::uint64_t transferred_bytes = 0;  // between host and device
  std::uint32_t dropped_records = 0;
  DeviceClock clock = DeviceClock::none;
  std::uint32_t shared_memory_read = 0;  // only the emulator knows
  std::uint32_t block_threads = 0;       // of one block of each launch, added up
  emulator::Outcome outcome = emulator::Outcome::whole;
};

enum class Status : std::uint32_t {
  started,       // sent once, before any of the student's code runs
  done,          // the request was carried out
  fault,         // the runner goes on, and more follows
  fatal_fault,   // the runner ends
  unsupported,   // the runner ends, at something that it cannot do
  machine_fault  // the runner ends, through no fault of the student's
};

struct Reply {
  Status status = Status::done;
  Fault fault{};
  Measurement measurement{};
  Samples values{};
  Pointers pointers{};         // from a GPU process, as is the next
  std::uint32_t reusable = 0;  // nothing is left of the session that it has closed
};

static_assert(std::is_trivially_copyable_v<Request> && std::is_trivially_copyable_v<Reply>);

}  // namespace warplab
