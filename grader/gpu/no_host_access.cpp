// With heterogeneous memory management (HMM), a kernel can follow any pointer of its process, and so could reach the
// keys and the clock's records. The kernel driver leaves HMM off if it is asked to when a process first opens it, but
// CUDA has no call for that. So this program has its own ioctl, which adds the flag.
//
// The numbers are from uvm_linux_ioctl.h and uvm_types.h, in NVIDIA's open GPU kernel modules.
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdint>

int ioctl(int descriptor, unsigned long request, ...) noexcept {
  constexpr unsigned long uvm_initialize = 0x30000001;  // its argument starts with the flags
  constexpr std::uint64_t disable_hmm = 1;
  std::va_list rest;
  va_start(rest, request);
  void* const argument = va_arg(rest, void*);
  va_end(rest);
  if (request == uvm_initialize && argument != nullptr) *static_cast<std::uint64_t*>(argument) |= disable_hmm;
  return static_cast<int>(syscall(SYS_ioctl, descriptor, request, argument));
}
