#pragma once
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace warplab {

struct Gpu {
  std::string name;
  int capability = 0;  // 90 for 9.0
  int multiprocessors = 0;
  int memory_mib = 0;
  int l2_kib = 0;
  int shared_kib_per_block = 0;
  int threads_per_block = 0;
  bool exclusive = false;  // one process at a time
  int driver_cuda = 0;     // the newest CUDA that the driver runs: 13000 for 13.0
  std::string bus_id{};
  std::string driver{};  // its own version, such as 580.65.06, if it tells
  int clock_khz = 0;     // this and the next two are 0 where the driver does not tell
  int memory_clock_khz = 0;
  int memory_bus_bits = 0;
  int count = 1;  // of the GPUs that can be seen
};

// Why something cannot be done on this machine.
struct Obstacle {
  std::string why;
  std::string remedy{};
};

struct Clang {
  std::string program;
  int version = 0;  // such as 14
  // Its own headers, among those of the g++ that links what it compiles.
  std::vector<std::string> include_folders;
};

struct Machine {
  std::string cpu;
  std::set<std::string> cpu_features;
  int cores = 1;
  std::optional<std::string> compiler;  // its version line
  std::optional<std::string> toolkit;   // such as 13.0
  std::optional<Clang> clang;           // only if it is the emulator's compiler
  std::optional<Gpu> gpu;
  // The GPU's, for nvcc's -arch. Without one, the oldest that has asynchronous copies and the usual shapes of mma.
  std::string architecture = "sm_80";
  bool gpu_sought = false;
  std::optional<Obstacle> gpu_obstacle = Obstacle{"no GPU was looked for"};  // absent when code can run on the GPU

  bool is_x86() const { return cpu_features.contains("sse2"); }  // every x86-64 processor has it, and no other
};

}  // namespace warplab
