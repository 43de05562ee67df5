// Stands in for libcuda.so.1, as the driver of a GTX 1080. With WARPLAB_HUNG it is a newer card, which
// answers questions but never starts a program. With WARPLAB_TEST_NEWER_CARD in the environment it is that newer card,
// and a program's CUDA calls fail at once.
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <map>
#include <string_view>

// NOLINTBEGIN(readability-identifier-naming): these names are NVIDIA's.
extern "C" {

int cuInit(unsigned /*flags*/) { return 0; }

int cuDeviceGet(int* device, int ordinal) {
  *device = ordinal;
  return 0;
}

int cuDeviceGetCount(int* count) {
  const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::string_view names = visible == nullptr ? "" : visible;
  *count = 1 + static_cast<int>(std::count(names.begin(), names.end(), ','));
  return 0;
}

int cuDeviceGetName(char* name, int length, int /*device*/) {
  std::string_view("Pretend GTX 1080").copy(name, length);
  return 0;
}

int cuDeviceTotalMem_v2(std::size_t* bytes, int /*device*/) {
  *bytes = std::size_t{8} << 30;
  return 0;
}

int cuDeviceGetPCIBusId(char* id, int length, int /*device*/) {
  std::string_view("0000:01:00.0\0", 13).copy(id, length);
  return 0;
}

int cuDriverGetVersion(int* version) {
  *version = 13000;
  return 0;
}

#ifdef WARPLAB_HUNG
// The runtime asks this first.
int cuGetProcAddress_v2() { return static_cast<int>(sleep(60)); }
#endif

int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
  std::map<int, int> values{{1, 1024}, {8, 49152}, {16, 20}, {38, 2097152}, {75, 6}, {76, 1}};
#ifndef WARPLAB_HUNG
  if (std::getenv("WARPLAB_TEST_NEWER_CARD") != nullptr)
#endif
  {
    values[75] = 8;
    values[76] = 0;
  }
  *value = values[attribute];
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
