#include "grader/runner/emulated/kernels.h"

#include <algorithm>

#include "grader/runner/emulated/card.h"
#include "grader/runner/emulated/carry_out.h"
#include "grader/runner/emulated/findings.h"

namespace warplab::emulated {
namespace {

// PTX does not tell. With so few, registers never limit the occupancy.
constexpr int assumed_registers = 32;

std::uint64_t bytes_left(std::uint64_t all, std::uint64_t used) { return all - std::min(all, used); }

}  // namespace

std::uint64_t most_dynamic_shared_bytes(const HostKernel& kernel) {
  return kernel.most_dynamic_shared_bytes.value_or(bytes_left(default_shared_bytes, kernel.decoded->shared_bytes));
}

std::uint64_t most_threads(const HostKernel& kernel) {
  return kernel.decoded->most_threads.value_or(most_block_threads);
}

int resident_blocks(const HostKernel& kernel, std::uint64_t threads, std::uint64_t dynamic_shared_bytes) {
  if (threads > most_threads(kernel) || dynamic_shared_bytes > most_dynamic_shared_bytes(kernel)) return 0;
  const Multiprocessor each = multiprocessor();
  const std::uint64_t shared = kernel.decoded->shared_bytes + dynamic_shared_bytes + each.reserved_shared_bytes;
  return std::min<std::uint64_t>({static_cast<std::uint64_t>(each.blocks), each.warps / ((threads + 31) / 32),
                                  each.shared_bytes / std::max<std::uint64_t>(shared, 1)});
}

Result carry_out(const orders::ParameterSizes& order, Payload /*none*/) {
  Result sizes;
  for (const std::uint32_t bytes : kernel_of(order.kernel).decoded->parameter_bytes) sizes += orders::bytes_of(bytes);
  return sizes;
}

Result carry_out(const orders::GetKernelAttributes& order, Payload /*none*/) {
  const HostKernel& kernel = kernel_of(order.kernel);
  cudaFuncAttributes attributes{};
  attributes.sharedSizeBytes = kernel.decoded->shared_bytes;
  attributes.localSizeBytes = kernel.decoded->local_bytes;
  engine().memory().for_each([&](const Region& region) {
    if (region.variable && region.is == Region::Is::constant) attributes.constSizeBytes += region.bytes;
  });
  attributes.maxThreadsPerBlock = most_threads(kernel);
  attributes.numRegs = assumed_registers;
  attributes.ptxVersion = attributes.binaryVersion = engine().architecture();
  attributes.maxDynamicSharedSizeBytes = most_dynamic_shared_bytes(kernel);
  attributes.preferredShmemCarveout = kernel.carveout;
  return result_of(attributes);
}

Result carry_out(const orders::SetKernelAttribute& order, Payload /*none*/) {
  HostKernel& kernel = kernel_of(order.kernel);
  if (order.attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    const std::uint64_t limit = multiprocessor().block_shared_bytes;
    if (order.value < 0 || kernel.decoded->shared_bytes + order.value > limit) {
      const int architecture = engine().architecture();
      throw Refused{cudaErrorInvalidValue, "a card of compute capability " + std::to_string(architecture / 10) + "." +
                                               std::to_string(architecture % 10) + " gives a block at most " +
                                               std::to_string(limit / 1024) + " KiB of shared memory."};
    }
    kernel.most_dynamic_shared_bytes = order.value;
  } else if (order.attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    refuse_unless(order.value >= cudaSharedmemCarveoutDefault && order.value <= cudaSharedmemCarveoutMaxShared,
                  cudaErrorInvalidValue, "the carveout is a percentage.");
    kernel.carveout = order.value;
  } else {
    refuse_unless(order.attribute > cudaFuncAttributePreferredSharedMemoryCarveout &&
                  order.attribute < cudaFuncAttributeMax);
    cannot_run("thread block clusters");
  }
  return {};
}

Result carry_out(const orders::SetKernelCache& order, Payload /*none*/) {
  kernel_of(order.kernel);
  return {};
}

Result carry_out(const orders::ActiveBlocks& order, Payload /*none*/) {
  refuse_unless(order.threads > 0);
  return result_of(resident_blocks(kernel_of(order.kernel), order.threads, order.shared_bytes));
}

Result carry_out(const orders::AvailableShared& order, Payload /*none*/) {
  const HostKernel& kernel = kernel_of(order.kernel);
  refuse_unless(order.blocks > 0 && order.threads > 0 && resident_blocks(kernel, order.threads, 0) >= order.blocks);
  const Multiprocessor each = multiprocessor();
  const std::uint64_t used = kernel.decoded->shared_bytes + each.reserved_shared_bytes;
  return result_of(std::min(bytes_left(each.shared_bytes / order.blocks, used), most_dynamic_shared_bytes(kernel)));
}

Result carry_out(const orders::ActiveClusters& /*order*/, Payload /*none*/) { cannot_run("thread block clusters"); }

Result carry_out(const orders::LargestCluster& /*order*/, Payload /*none*/) { cannot_run("thread block clusters"); }

}  // namespace warplab::emulated
