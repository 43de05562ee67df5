// A program that prints what the NVIDIA driver says of the first GPU, one name=value a line.
// It needs no toolkit, and it keeps the driver out of the judge's process.
#include <dlfcn.h>

#include <array>
#include <cstddef>
#include <iostream>
#include <stdexcept>
#include <string>
#include <utility>

namespace {

// The numbers are those of the driver's CUdevice_attribute.
constexpr std::array<std::pair<const char*, int>, 7> attributes{{{"threads_per_block", 1},
                                                                 {"shared_bytes_per_block", 8},
                                                                 {"multiprocessors", 16},
                                                                 {"compute_mode", 20},
                                                                 {"l2_bytes", 38},
                                                                 {"major", 75},
                                                                 {"minor", 76}}};

template <class... Arguments>
void call(void* driver, const char* name, Arguments... arguments) {
  constexpr int no_device = 100;
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
  const int code = function == nullptr ? -1 : function(arguments...);
  if (code == no_device) throw std::runtime_error("the NVIDIA driver sees no GPU");
  if (code != 0) throw std::runtime_error("the NVIDIA driver gives error " + std::to_string(code) + " in " + name);
}

void describe_gpu() {
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr) throw std::runtime_error("no NVIDIA driver is installed");
  int device = 0;
  int value = 0;
  std::size_t bytes = 0;
  std::array<char, 256> name{};
  call(driver, "cuInit", 0U);
  call(driver, "cuDeviceGet", &device, 0);
  call(driver, "cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1), device);
  call(driver, "cuDeviceTotalMem_v2", &bytes, device);
  call(driver, "cuDriverGetVersion", &value);
  std::cout << "name=" << name.data() << "\nmemory_mib=" << (bytes >> 20) << "\ndriver_cuda=" << value << '\n';
  for (const auto& [label, attribute] : attributes) {
    call(driver, "cuDeviceGetAttribute", &value, attribute, device);
    std::cout << label << '=' << value << '\n';
  }
}

}  // namespace

int main() {
  try {
    describe_gpu();
    return 0;
  } catch (const std::exception& error) {
    std::cout << "error=" << error.what() << '\n';
    return 1;
  }
}
