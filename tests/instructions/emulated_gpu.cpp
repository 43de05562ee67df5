#include "tests/instructions/emulated_gpu.h"

#include <algorithm>
#include <stdexcept>

namespace warplab::instructions {
namespace {

[[noreturn]] void throw_fault(const Fault& fault) { throw std::runtime_error(std::string(fault.message.view())); }

}  // namespace

EmulatedGpu::EmulatedGpu(const std::string& ptx) try : device_({ptx}, {}, {throw_fault, [](std::string_view) {}}) {
} catch (const emulator::FatalFault& fatal) {
  throw_fault(fatal.fault);
}

emulator::Region& EmulatedGpu::upload(const Bytes& bytes, const std::string& name) {
  emulator::Region& region =
      *device_.memory().allocate(std::max<std::size_t>(bytes.size(), 1), emulator::Region::Is::global, name);
  emulator::Work copy{.name = "a copy"};
  copy.touches.push_back({.region = &region, .writes = true, .width = region.bytes});
  device_.transfer(copy, {});
  std::copy(bytes.begin(), bytes.end(), reinterpret_cast<std::uint8_t*>(region.data));
  return region;
}

Bytes EmulatedGpu::run(const Case& test, const std::string& kernel) try {
  device_.begin_call({});
  const emulator::Region& output = upload(Bytes(test.output_bytes), "output");
  Bytes arguments;
  append(arguments, upload(test.input, "input").address);
  append(arguments, output.address);
  if (test.texture) {
    constexpr std::uint64_t handle = 1;
    emulator::Texture& texture = device_.textures()[handle] = test.texture->description;
    texture.address = upload(test.texture->texels, "texels").address;
    texture.pitch = texture.extent[0] * texture.channels * texture.channel_bytes;
    append(arguments, handle);
  }
  const emulator::Launch launch{.kernel = device_.kernel(kernel),
                                .grid = {1, 1, 1},
                                .block = {test.threads, 1, 1},
                                .arguments = {reinterpret_cast<const char*>(arguments.data()), arguments.size()}};
  if (launch.kernel == nullptr) throw std::runtime_error("there is no kernel " + kernel);
  emulator::Work work{.is = emulator::Work::Is::kernel, .name = "the kernel"};
  device_.launch(launch, work, {});
  device_.end_call();
  const auto* const first = reinterpret_cast<const std::uint8_t*>(output.data);
  return {first, first + test.output_bytes};
} catch (const emulator::FatalFault& fatal) {
  throw_fault(fatal.fault);
}

std::string disagreement(const Case& test, ByteView gpu) try {
  const Bytes emulated = EmulatedGpu(test.ptx).run(test);
  if (test.compare) return test.compare(gpu, emulated);
  const auto [ours, theirs] = std::mismatch(emulated.begin(), emulated.end(), gpu.begin());
  if (ours == emulated.end()) return "";
  return "byte " + std::to_string(ours - emulated.begin()) + " is " + std::to_string(*ours) + ", not " +
         std::to_string(*theirs);
} catch (const std::runtime_error& error) {
  return error.what();
}

}  // namespace warplab::instructions
