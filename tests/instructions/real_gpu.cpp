#include "tests/instructions/real_gpu.h"

#include <cuda.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>
#include <stdexcept>

// cuda.h renames most functions, as in cuMemAlloc_v2. The second macro sees the new name.
#define WARPLAB_DRIVER(function, ...) WARPLAB_DRIVER_AS(function, __VA_ARGS__)
#define WARPLAB_DRIVER_AS(function, ...) check(entry<decltype(function)>(#function)(__VA_ARGS__), #function)

namespace warplab::instructions {
namespace {

template <class Function>
Function* entry(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* const address = driver != nullptr ? dlsym(driver, name) : nullptr;
  if (address == nullptr) throw std::runtime_error(std::string("no driver with ") + name);
  return reinterpret_cast<Function*>(address);
}

void check(CUresult result, const std::string& call) {
  if (result != CUDA_SUCCESS) throw std::runtime_error(call + " gave error " + std::to_string(result));
}

class DeviceBuffer {
 public:
  explicit DeviceBuffer(const Bytes& bytes) {
    WARPLAB_DRIVER(cuMemAlloc, &address, std::max<std::size_t>(bytes.size(), 1));
    if (!bytes.empty()) WARPLAB_DRIVER(cuMemcpyHtoD, address, bytes.data(), bytes.size());
  }
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;
  ~DeviceBuffer() { free_(address); }

  CUdeviceptr address = 0;

 private:
  decltype(cuMemFree)* free_ = entry<decltype(cuMemFree)>("cuMemFree_v2");
};

CUarray_format array_format(const emulator::Texture& texture) {
  using Channel = emulator::Texture::Channel;
  if (texture.channel == Channel::floating) return texture.channel_bytes == 2 ? CU_AD_FORMAT_HALF : CU_AD_FORMAT_FLOAT;
  const int of_bytes =
      texture.channel == Channel::signed_integer ? CU_AD_FORMAT_SIGNED_INT8 : CU_AD_FORMAT_UNSIGNED_INT8;
  return static_cast<CUarray_format>(of_bytes + std::countr_zero(texture.channel_bytes));
}

CUarray array_of(const CaseTexture& texture) {
  const emulator::Texture& description = texture.description;
  const auto [width, height, depth] = description.extent;
  const CUDA_ARRAY3D_DESCRIPTOR shape{width,
                                      texture.dimensions > 1 ? height : 0,
                                      texture.dimensions > 2 ? depth : 0,
                                      array_format(description),
                                      description.channels,
                                      0};
  CUarray array = nullptr;
  WARPLAB_DRIVER(cuArray3DCreate, &array, &shape);
  CUDA_MEMCPY3D copy{};
  copy.srcMemoryType = CU_MEMORYTYPE_HOST;
  copy.srcHost = texture.texels.data();
  copy.srcPitch = copy.WidthInBytes = width * description.channels * description.channel_bytes;
  copy.srcHeight = copy.Height = std::max<std::size_t>(height, 1);
  copy.Depth = std::max<std::size_t>(depth, 1);
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.dstArray = array;
  WARPLAB_DRIVER(cuMemcpy3D, &copy);
  return array;
}

// It lasts as long as the process.
CUtexObject texture_object(const CaseTexture& texture, const DeviceBuffer& texels) {
  const emulator::Texture& description = texture.description;
  CUDA_RESOURCE_DESC resource{};
  if (description.linear_memory) {
    resource.resType = CU_RESOURCE_TYPE_LINEAR;
    resource.res.linear = {texels.address, array_format(description), description.channels, texture.texels.size()};
  } else {
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    resource.res.array.hArray = array_of(texture);
  }
  CUDA_TEXTURE_DESC sampling{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    sampling.addressMode[axis] = static_cast<CUaddress_mode>(description.addressing[axis]);
  }
  sampling.filterMode = description.interpolates ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
  if (description.normalized_coordinates) sampling.flags |= CU_TRSF_NORMALIZED_COORDINATES;
  if (!description.normalized_values && description.channel != emulator::Texture::Channel::floating) {
    sampling.flags |= CU_TRSF_READ_AS_INTEGER;
  }
  std::copy(description.border.begin(), description.border.end(), sampling.borderColor);
  CUtexObject object = 0;
  WARPLAB_DRIVER(cuTexObjectCreate, &object, &resource, &sampling, nullptr);
  return object;
}

std::string driver_release() {
  std::ifstream file("/proc/driver/nvidia/version");
  for (std::string word; file >> word;) {
    if (word.find_first_not_of("0123456789.") == std::string::npos) return word;
  }
  return "unknown";
}

}  // namespace

std::string open_gpu() {
  CUdevice device = 0;
  CUcontext context = nullptr;
  std::array<char, 100> name{};
  int version = 0;
  WARPLAB_DRIVER(cuInit, 0);
  WARPLAB_DRIVER(cuDeviceGet, &device, 0);
  WARPLAB_DRIVER(cuDevicePrimaryCtxRetain, &context, device);
  WARPLAB_DRIVER(cuCtxSetCurrent, context);
  // While this lives, the driver serves small buffers from the pages that it has mapped for it.
  CUdeviceptr kept = 0;
  WARPLAB_DRIVER(cuMemAlloc, &kept, 1);
  WARPLAB_DRIVER(cuDeviceGetName, name.data(), name.size(), device);
  WARPLAB_DRIVER(cuDriverGetVersion, &version);
  return std::string(name.data()) + ", driver " + driver_release() + " for CUDA " + std::to_string(version / 1000) +
         "." + std::to_string(version % 1000 / 10);
}

Bytes run_on_gpu(const Case& test) {
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  WARPLAB_DRIVER(cuModuleLoadData, &module, test.ptx.c_str());
  WARPLAB_DRIVER(cuModuleGetFunction, &kernel, module, "test");
  Bytes result(test.output_bytes);
  DeviceBuffer input(test.input), output(result);
  std::optional<DeviceBuffer> texels;
  CUtexObject texture = test.texture ? texture_object(*test.texture, texels.emplace(test.texture->texels)) : 0;
  std::array<void*, 3> arguments{&input.address, &output.address, &texture};
  WARPLAB_DRIVER(cuLaunchKernel, kernel, 1, 1, 1, test.threads, 1, 1, 0, nullptr, arguments.data(), nullptr);
  WARPLAB_DRIVER(cuMemcpyDtoH, result.data(), output.address, result.size());
  WARPLAB_DRIVER(cuModuleUnload, module);
  return result;
}

}  // namespace warplab::instructions
