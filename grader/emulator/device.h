// The emulated GPU, as the runtime sees it. All work is done before the call that starts it returns. What might have
// run at the same time on a real GPU is checked for races all the same.
#pragma once
#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "grader/emulator/memory.h"
#include "grader/emulator/textures.h"
#include "grader/protocol/protocol.h"

namespace warplab::emulator {

// Thrown for a fault after which nothing can go on. With Kind::unsupported, the program gets no verdict.
struct FatalFault {
  Fault fault;
};

// Bytes of a region that some work has used.
struct Touch {
  Region* region = nullptr;
  bool writes = false;
  std::uint64_t offset = 0;
  std::uint64_t width = 0;
  std::uint64_t rows = 1;
  std::uint64_t pitch = 0;
};

// A launch, a copy, a memset, or what the host does itself.
struct Work {
  enum class Is { kernel, copy, host };

  Is is = Is::copy;
  std::string name{};  // as a finding has it: "the kernel add", "a copy", "the host"
  Site site{};         // of the call that started it
  // For a kernel, the device fills in the rest. Each touch then spans its first to its last byte in the region.
  std::vector<Touch> touches{};
  Tick first_tick = 0;
  Tick last_tick = 0;
  const struct Code* code = nullptr;
  std::string_view hint{};  // for a later race with it, if the usual one would not explain that
};

// The earlier work that neither a stream, nor an event, nor a wait by the host puts before the present one.
using Unordered = std::span<const Work* const>;

using Triple = std::array<std::uint32_t, 3>;

struct Kernel {
  std::string symbol;
  std::string name;  // as in the source, without its parameters
  std::vector<std::uint32_t> parameter_bytes;
  std::uint64_t shared_bytes = 0;  // static
  std::uint64_t local_bytes = 0;
  std::optional<std::uint64_t> most_threads{};
  const struct Code* code = nullptr;
};

struct Launch {
  const Kernel* kernel = nullptr;
  Triple grid{};
  Triple block{};
  std::uint64_t dynamic_shared_bytes = 0;
  std::string_view arguments{};  // packed
  bool cooperative = false;
  bool others_may_run = false;  // the host or another stream could give a kernel what it waits for

  std::uint64_t blocks() const { return std::uint64_t{grid[0]} * grid[1] * grid[2]; }
  unsigned block_threads() const { return block[0] * block[1] * block[2]; }
};

class Listener;

struct Settings {
  Effort effort{};
  bool lenient = false;  // a kernel may run just past a buffer, as on a GPU
  // Of any of a lab's buffers, in elements. They tell whether a thread lacks its guard.
  std::int64_t longest_side = 0;
  std::int64_t most_elements = 0;
  std::vector<Listener*> listeners{};
};

class Device {
 public:
  static constexpr unsigned multiprocessors = 4;

  struct Outlets {
    std::function<void(const Fault&)> report;  // a fault or a warning after which the work goes on
    std::function<void(std::string_view)> print;
  };

  // `library_paths` are parts of the paths of files that are not the user's. Throws FatalFault.
  Device(std::vector<std::string> modules, std::vector<std::string> library_paths, Outlets outlets);
  ~Device();

  int architecture() const;  // 80 for sm_80
  Memory& memory();
  std::map<std::uint64_t, Texture>& textures();  // by handle

  // Both are null if no module has it. They look in `module` first.
  const Kernel* kernel(std::string_view symbol, std::size_t module = 0);
  Region* variable(std::string_view symbol, std::size_t module = 0);
  // Makes a variable managed, with its bytes where the host code has them. It comes before any use of a kernel.
  Region* place_variable(std::string_view symbol, std::size_t module, std::byte* storage);

  // Starts a call of a lab's function, or a whole program.
  void begin_call(const Settings& settings);
  // Reports an output that the launched blocks are too few to fill.
  Outcome end_call();
  // Since begin_call. Memory may then hold anything.
  bool has_left_blocks_out() const;
  // Whether a kernel has read shared memory since begin_call.
  bool shared_memory_read() const;

  // The caller has checked the launch against the device's limits. Throws FatalFault.
  void launch(const Launch& launch, Work& work, Unordered unordered);
  // For a copy or a memset, before the caller moves the bytes: reports a race, and notes what is written.
  void transfer(const Work& work, Unordered unordered);
  // The race, if any, between the work's touches and earlier work. It changes nothing.
  std::optional<Fault> race_of(const Work& work, Unordered unordered);

  // Why a copy or a kernel cannot use these bytes. `what` is, say, "a source of 12 bytes".
  Fault outside(std::uint64_t address, const std::string& what) const;

 private:
  std::unique_ptr<struct Machine> machine_;
};

}  // namespace warplab::emulator
