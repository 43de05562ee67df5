// One file's device code. The driver loads it, since the runtime never unloads what has been registered with it.
#pragma once
#include <span>
#include <string>
#include <vector>

#include "grader/gpu/refusal.h"
#include "grader/gpu/signatures.h"

namespace warplab::gpu {

class Module {
 public:
  // Both come from the judge, which has had the rules checked on them.
  Module(std::string fat_binary, std::string_view ptx);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  // Wipes the variables, and unloads the code.
  ~Module();

  // These two throw orders::Malformed.
  void declare_kernel(std::string_view name);
  void declare_variable(std::string_view name);

  // These two throw Refused.
  CUfunction kernel(orders::Handle handle);
  std::span<std::byte> variable(orders::Handle handle);
  // Empty for an unknown handle.
  std::span<const std::uint32_t> parameter_sizes(orders::Handle kernel) const;

  // Its kernels can allocate, on a heap that outlasts the module.
  bool uses_heap() const { return uses_heap_; }

 private:
  struct Kernel {
    std::string name;
    const std::vector<std::uint32_t>* sizes;  // null if the PTX has no such kernel
    CUfunction function = nullptr;
  };

  void admit(std::string_view name);
  CUmodule loaded();

  std::string fat_binary_;
  Signatures signatures_;
  bool uses_heap_;
  std::vector<Kernel> kernels_;
  std::vector<std::string> variables_;
  std::size_t name_bytes_ = 0;
  CUmodule module_ = nullptr;
};

}  // namespace warplab::gpu
