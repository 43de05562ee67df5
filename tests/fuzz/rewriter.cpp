// A libFuzzer target: no source may harm the launch rewriter, or make it move a line.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "grader/compile/emulated/rewrite.h"

int test_one_input(const std::uint8_t* data, std::size_t size) asm("LLVMFuzzerTestOneInput");

int test_one_input(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  const std::string rewritten = warplab::rewrite_cuda(text);
  if (std::count(rewritten.begin(), rewritten.end(), '\n') != std::count(text.begin(), text.end(), '\n')) std::abort();
  return 0;
}
