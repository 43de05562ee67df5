// What the rewriter turns a launch, a kernel's first line and inline PTX into.
#pragma once
#include <cstddef>
#include <type_traits>

#include "vector_types.h"

using cudaStream_t = struct CUstream_st*;

namespace emu {

struct Configuration {
  Configuration(dim3 grid, dim3 block, std::size_t shared_bytes = 0, cudaStream_t = nullptr)
      : grid(grid), block(block), shared_bytes(shared_bytes) {}

  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
};

struct Argument {
  const void* address;
  std::size_t bytes;
  bool is_pointer;
};

void run_grid(const Configuration& configuration, void (*thread)(void*), void* closure, const Argument* arguments);
// A thread's accesses are checked from here on.
void enter_kernel(unsigned most_threads = 1024, unsigned least_blocks = 0, unsigned cluster_blocks = 0);
// These three are never defined: a file that reaches one cannot be emulated.
void inline_ptx();
void grid_sync();
void wide_tile();
extern char dynamic_shared[];

template <class Kernel, class... Arguments>
void run_kernel(const Configuration& configuration, Kernel kernel, Arguments&... arguments) {
  auto thread = [&] { kernel(arguments...); };
  const Argument listed[] = {{&arguments, sizeof arguments, std::is_pointer_v<Arguments>}..., {nullptr, 0, false}};
  run_grid(
      configuration, [](void* closure) { (*static_cast<decltype(thread)*>(closure))(); }, &thread, listed);
}

// For a kernel that is overloaded, or whose template arguments are deduced.
template <class Call, class Pointer = void>
struct Launch {
  template <class... Arguments>
  void operator()(Arguments... arguments) const {
    run_kernel(configuration, call, arguments...);
  }

  Configuration configuration;
  Call call;
};

// When the parameters are known, 0, NULL and braces convert to them as in any call.
template <class Call, class... Parameters>
struct Launch<Call, void (*)(Parameters...)> {
  void operator()(Parameters... arguments) const { run_kernel(configuration, call, arguments...); }

  template <class... Arguments>
  std::enable_if_t<(sizeof...(Arguments) < sizeof...(Parameters))> operator()(Arguments... arguments) const {
    run_kernel(configuration, call, arguments...);  // the rest have defaults
  }

  Configuration configuration;
  Call call;
};

template <class... Parameters>
auto pointer_to(int, void (*kernel)(Parameters...)) -> decltype(kernel);

// `probe` is callable only if the kernel's name stands for one function.
template <class Probe, class Call>
auto launch(Probe, Call call, const Configuration& configuration) {
  if constexpr (std::is_invocable_v<Probe, int>) {
    return Launch<Call, std::invoke_result_t<Probe, int>>{configuration, call};
  } else {
    return Launch<Call>{configuration, call};
  }
}

}  // namespace emu
