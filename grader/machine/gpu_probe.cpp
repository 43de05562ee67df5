// A program that prints what the NVIDIA driver says of the first GPU, one name=value a line.
// Given a GPU's bus id, it prints how that one is being used instead.
// It needs no toolkit, and it keeps the driver out of the judge's process. It uses only the C library, so that a
// prebuilt one runs on a system with an older libstdc++.
#include <dlfcn.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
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

constexpr std::array<std::pair<const char*, int>, 3> dispensable_attributes{
    {{"clock_khz", 13}, {"memory_clock_khz", 36}, {"memory_bus_bits", 37}}};

[[noreturn]] void fail(const char* why) {
  std::printf("error=%s\n", why);
  std::exit(1);
}

template <class... Arguments>
void call(void* driver, const char* name, Arguments... arguments) {
  constexpr int no_device = 100;
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
  const int code = function == nullptr ? -1 : function(arguments...);
  if (code == no_device) fail("the NVIDIA driver sees no GPU");
  if (code == 0) return;
  std::array<char, 128> why{};
  std::snprintf(why.data(), why.size(), "the NVIDIA driver gives error %d in %s", code, name);
  fail(why.data());
}

void describe_gpu() {
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr) fail("no NVIDIA driver is installed");
  int device = 0;
  int value = 0;
  std::size_t bytes = 0;
  std::array<char, 256> name{};
  call(driver, "cuInit", 0U);
  call(driver, "cuDeviceGet", &device, 0);
  call(driver, "cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1), device);
  call(driver, "cuDeviceTotalMem_v2", &bytes, device);
  call(driver, "cuDriverGetVersion", &value);
  std::printf("name=%s\nmemory_mib=%zu\ndriver_cuda=%d\n", name.data(), bytes >> 20, value);
  call(driver, "cuDeviceGetPCIBusId", name.data(), static_cast<int>(name.size() - 1), device);
  std::printf("bus_id=%s\n", name.data());
  call(driver, "cuDeviceGetCount", &value);
  std::printf("count=%d\n", value);
  for (const auto& [label, attribute] : attributes) {
    call(driver, "cuDeviceGetAttribute", &value, attribute, device);
    std::printf("%s=%d\n", label, value);
  }
  const auto get_attribute = reinterpret_cast<int (*)(int*, int, int)>(dlsym(driver, "cuDeviceGetAttribute"));
  for (const auto& [label, attribute] : dispensable_attributes) {
    if (get_attribute(&value, attribute, device) == 0) std::printf("%s=%d\n", label, value);
  }
}

void describe_use(const char* bus_id) {
  void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  if (library == nullptr) fail("the driver's management library is not installed");
  void* device = nullptr;
  call(library, "nvmlInit_v2");
  call(library, "nvmlDeviceGetHandleByPciBusId_v2", bus_id, &device);
  std::array<std::array<std::uint64_t, 8>, 1024> entries{};  // room for any nvmlProcessInfo_t
  unsigned processes = entries.size();
  call(library, "nvmlDeviceGetComputeRunningProcesses_v3", device, &processes, static_cast<void*>(entries.data()));
  std::printf("processes=%u\n", processes);
  unsigned long long reasons = 0;
  call(library, "nvmlDeviceGetCurrentClocksThrottleReasons", device, &reasons);
  std::printf("clock_reasons=%llu\n", reasons);
}

}  // namespace

int main(int count, char** arguments) {
  if (count > 1) {
    describe_use(arguments[1]);
  } else {
    describe_gpu();
  }
}
