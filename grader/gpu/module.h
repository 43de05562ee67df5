// One file's device code. It is registered with the runtime just as a shared library's would be, so each call that
// names a kernel or a variable is the real one, with the real errors.
#pragma once
#include <deque>
#include <span>
#include <string>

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

  // These three throw orders::Malformed.
  void declare_kernel(std::string_view name);
  void declare_variable(std::string_view name, const orders::DeclareVariable& declaration);
  void load();

  // What the runtime knows them by. For an unknown handle, it is an address that the runtime does not know either.
  const void* kernel(orders::Handle handle) const;
  const void* variable(orders::Handle handle) const;
  std::span<const std::uint32_t> parameter_sizes(orders::Handle kernel) const;

  // Its kernels can allocate, on a heap that outlasts the module.
  bool uses_heap() const { return uses_heap_; }

 private:
  struct Kernel {
    std::string name;
    const std::vector<std::uint32_t>* sizes;  // null if the PTX has no such kernel
  };
  struct Variable {
    std::string name;
    orders::DeclareVariable declaration;
  };
  // The layout is that of __fatBinC_Wrapper_t, in the toolkit's fatbinary_section.h.
  struct Wrapper {
    int magic = 0x466243b1;
    int version = 1;
    const void* image = nullptr;
    const void* unused = nullptr;
  };

  // All that the runtime is given the address of. It remembers a kernel by its address even after the module is
  // unloaded, and would run it in place of a later one. So these are never freed.
  struct Registered {
    std::string fat_binary;
    Wrapper wrapper{};
    std::deque<Kernel> kernels{};
    std::deque<Variable> variables{};
  };

  static Registered& keep_for_good(std::string fat_binary);
  void admit(std::string_view name);

  Registered& registered_;
  Signatures signatures_;
  bool uses_heap_;
  std::size_t name_bytes_ = 0;
  void** registration_ = nullptr;
};

}  // namespace warplab::gpu
