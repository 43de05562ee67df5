// A program that prints what the NVIDIA driver says of the first GPU, one name=value a line.
// Given a GPU's bus id, it prints how that one is being used instead.
// It needs no toolkit, and it keeps the driver out of the judge's process.
#include <dlfcn.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace {

// The numbers are those of the driver's CUdevice_attribute.
constexpr std::array<std::pair<const char*, int>, 7> attributes{{{"threads_per_block", 1},
                                                                 {"shared_bytes_per_block", 8},
                                                                 {"multiprocessors", 16},
                                                                 {"compute_mode", 20},
                                                                 {"l2_bytes", 38},
                                                                 {"major", 75},
                                                                 {"minor", 76}}};

constexpr std::array<std::pair<const char*, int>, 3> dispensable_attributes{
    {{"clock_khz", 13}, {"memory_clock_khz", 36}, {"memory_bus_bits", 37}}};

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
  call(driver, "cuDeviceGetPCIBusId", name.data(), static_cast<int>(name.size() - 1), device);
  std::cout << "bus_id=" << name.data() << '\n';
  call(driver, "cuDeviceGetCount", &value);
  std::cout << "count=" << value << '\n';
  for (const auto& [label, attribute] : attributes) {
    call(driver, "cuDeviceGetAttribute", &value, attribute, device);
    std::cout << label << '=' << value << '\n';
  }
  const auto get_attribute = reinterpret_cast<int (*)(int*, int, int)>(dlsym(driver, "cuDeviceGetAttribute"));
  for (const auto& [label, attribute] : dispensable_attributes) {
    if (get_attribute(&value, attribute, device) == 0) std::cout << label << '=' << value << '\n';
  }
}

void describe_use(const char* bus_id) {
  void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  if (library == nullptr) throw std::runtime_error("the driver's management library is not installed");
  void* device = nullptr;
  call(library, "nvmlInit_v2");
  call(library, "nvmlDeviceGetHandleByPciBusId_v2", bus_id, &device);
  unsigned processes = 1024;
  std::vector<std::array<std::uint64_t, 8>> entries(processes);  // room for any nvmlProcessInfo_t
  call(library, "nvmlDeviceGetComputeRunningProcesses_v3", device, &processes, static_cast<void*>(entries.data()));
  std::cout << "processes=" << processes << '\n';
  unsigned long long reasons = 0;
  call(library, "nvmlDeviceGetCurrentClocksThrottleReasons", device, &reasons);
  std::cout << "clock_reasons=" << reasons << '\n';
}

}  // namespace

int main(int count, char** arguments) {
  try {
    if (count > 1) {
      describe_use(arguments[1]);
    } else {
      describe_gpu();
    }
    return 0;
  } catch (const std::exception& error) {
    std::cout << "error=" << error.what() << '\n';
    return 1;
  }
}
