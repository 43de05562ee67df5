#include "grader/gpu/printed.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdio>

namespace warplab::gpu {

Printed::Printed() : file_(checked(memfd_create("printed", MFD_CLOEXEC), "make a file for what kernels print")) {
  checked(fcntl(file_.get(), F_SETFL, O_APPEND), "make a file for what kernels print");
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) checked(dup2(file_.get(), stream), "redirect the output");
}

std::string Printed::take(std::size_t most) {
  std::fflush(stdout);
  const std::size_t size = checked(lseek(file_.get(), 0, SEEK_END), "read what kernels print");
  if (size == 0) return "";
  std::string text(std::min(size, most), '\0');
  text.resize(checked(pread(file_.get(), text.data(), text.size(), 0), "read what kernels print"));
  checked(ftruncate(file_.get(), 0), "read what kernels print");
  return text;
}

}  // namespace warplab::gpu
