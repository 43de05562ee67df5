#include "grader/gpu/module.h"

#include "grader/gpu/memory.h"
#include "grader/runner/cuda/driver.h"

namespace warplab::gpu {
namespace {

constexpr std::size_t most_declarations = 65536;
constexpr std::size_t most_name_bytes = std::size_t{16} << 20;
constexpr cudaError_t no_such_kernel =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction;

// Empty if the module has none of that name.
std::span<std::byte> variable_in(CUmodule module, const std::string& name) {
  CUdeviceptr start = 0;
  std::size_t bytes = 0;
  if (WARPLAB_DRIVER(cuModuleGetGlobal)(&start, &bytes, module, name.c_str()) != CUDA_SUCCESS) return {};
  return {unchecked_pointer(start), bytes};
}

}  // namespace

Module::Module(std::string fat_binary, std::string_view ptx)
    : fat_binary_(std::move(fat_binary)),
      signatures_(read_signatures(ptx)),
      uses_heap_(ptx.find(") malloc") != std::string_view::npos) {}

// NOLINTNEXTLINE(bugprone-exception-escape): every driver has these functions
Module::~Module() {
  if (module_ == nullptr) return;
  for (const std::string& name : variables_) {
    const std::span<std::byte> variable = variable_in(module_, name);
    if (!variable.empty()) cudaMemset(variable.data(), 0, variable.size());
  }
  cudaDeviceSynchronize();
  WARPLAB_DRIVER(cuModuleUnload)(module_);
}

void Module::admit(std::string_view name) {
  name_bytes_ += name.size();
  if (name_bytes_ > most_name_bytes || kernels_.size() + variables_.size() >= most_declarations)
    throw orders::Malformed("there are too many kernels and variables");
}

void Module::declare_kernel(std::string_view name) {
  admit(name);
  const auto signature = signatures_.find(name);
  kernels_.push_back({std::string(name), signature == signatures_.end() ? nullptr : &signature->second});
}

void Module::declare_variable(std::string_view name) {
  admit(name);
  variables_.emplace_back(name);
}

CUmodule Module::loaded() {
  if (module_ == nullptr) pass_on(WARPLAB_DRIVER(cuModuleLoadData)(&module_, fat_binary_.data()));
  return module_;
}

CUfunction Module::kernel(orders::Handle handle) {
  refuse_unless(handle - 1 < kernels_.size() && kernels_[handle - 1].sizes != nullptr, no_such_kernel);
  Kernel& kernel = kernels_[handle - 1];
  if (kernel.function == nullptr)
    pass_on(WARPLAB_DRIVER(cuModuleGetFunction)(&kernel.function, loaded(), kernel.name.c_str()));
  return kernel.function;
}

std::span<std::byte> Module::variable(orders::Handle handle) {
  refuse_unless(handle - 1 < variables_.size(), cudaErrorInvalidSymbol);
  const std::span<std::byte> found = variable_in(loaded(), variables_[handle - 1]);
  refuse_unless(!found.empty(), cudaErrorInvalidSymbol);
  return found;
}

std::span<const std::uint32_t> Module::parameter_sizes(orders::Handle kernel) const {
  if (kernel - 1 >= kernels_.size() || kernels_[kernel - 1].sizes == nullptr) return {};
  return *kernels_[kernel - 1].sizes;
}

}  // namespace warplab::gpu
