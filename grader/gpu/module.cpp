#include "grader/gpu/module.h"

#include "grader/gpu/registration.h"

namespace warplab::gpu {
namespace {

constexpr std::size_t most_declarations = 65536;
constexpr std::size_t most_name_bytes = std::size_t{16} << 20;
const char nothing_registered = 0;

}  // namespace

Module::Registered& Module::keep_for_good(std::string fat_binary) {
  static auto& all = *new std::deque<Registered>;
  Registered& registered = all.emplace_back(Registered{std::move(fat_binary)});
  registered.wrapper.image = registered.fat_binary.data();
  return registered;
}

Module::Module(std::string fat_binary, std::string_view ptx)
    : registered_(keep_for_good(std::move(fat_binary))),
      signatures_(read_signatures(ptx)),
      uses_heap_(ptx.find(") malloc") != std::string_view::npos) {}

Module::~Module() {
  if (registration_ == nullptr) return;
  for (const Variable& variable : registered_.variables) {
    void* start = nullptr;
    std::size_t bytes = 0;
    if (cudaGetSymbolAddress(&start, &variable) == cudaSuccess && cudaGetSymbolSize(&bytes, &variable) == cudaSuccess)
      cudaMemset(start, 0, bytes);
  }
  cudaDeviceSynchronize();
  unregister_binary(registration_);
}

void Module::admit(std::string_view name) {
  name_bytes_ += name.size();
  if (registration_ != nullptr) throw orders::Malformed("a declaration comes after the module is loaded");
  if (name_bytes_ > most_name_bytes || registered_.kernels.size() + registered_.variables.size() >= most_declarations)
    throw orders::Malformed("there are too many kernels and variables");
}

void Module::declare_kernel(std::string_view name) {
  admit(name);
  const auto signature = signatures_.find(name);
  registered_.kernels.push_back({std::string(name), signature == signatures_.end() ? nullptr : &signature->second});
}

void Module::declare_variable(std::string_view name, const orders::DeclareVariable& declaration) {
  admit(name);
  registered_.variables.push_back({std::string(name), declaration});
}

void Module::load() {
  if (registration_ != nullptr) throw orders::Malformed("the module is loaded twice");
  registration_ = register_binary(&registered_.wrapper);
  for (const Kernel& each : registered_.kernels) {
    if (each.sizes != nullptr) register_kernel(registration_, &each, each.name.c_str(), each.name.c_str());
  }
  for (const Variable& each : registered_.variables) {
    const char* const name = each.name.c_str();
    register_variable(registration_, &each, name, name, 0, each.declaration.bytes,
                      each.declaration.constant != 0 ? 1 : 0);
  }
  end_binary(registration_);
}

const void* Module::kernel(orders::Handle handle) const {
  return handle - 1 < registered_.kernels.size() ? static_cast<const void*>(&registered_.kernels[handle - 1])
                                                 : &nothing_registered;
}

const void* Module::variable(orders::Handle handle) const {
  return handle - 1 < registered_.variables.size() ? static_cast<const void*>(&registered_.variables[handle - 1])
                                                   : &nothing_registered;
}

std::span<const std::uint32_t> Module::parameter_sizes(orders::Handle kernel) const {
  if (kernel - 1 >= registered_.kernels.size() || registered_.kernels[kernel - 1].sizes == nullptr) return {};
  return *registered_.kernels[kernel - 1].sizes;
}

}  // namespace warplab::gpu
