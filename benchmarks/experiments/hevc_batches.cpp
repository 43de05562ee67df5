// 32×32 blocks from host memory, one a call and a frame a call, beside one CPU core.
#include "benchmarks/experiments/hevc_frame.h"
#include "benchmarks/experiments/rungs.h"

namespace warplab::experiments {
namespace {

struct Way {
  std::string name;
  Transform* transform;
  Transform* prepare = nullptr;
  void (*release)() = nullptr;
};

double us_per_block(const Way& way, int blocks) {
  const Frame frame(32, 1024 * blocks);
  std::vector<std::uint8_t> out(frame.expected.size());
  const auto call = [&](Transform* function) {
    function(frame.coeffs.data(), frame.pred.data(), out.data(), 32, blocks);
  };
  if (way.prepare != nullptr) call(way.prepare);
  const double us = host_us(blocks > 100 ? 11 : 101, [&] {
    call(way.transform);
    if (way.transform != transform_on_cpu) wait_for_gpu();
  });
  if (way.release != nullptr) way.release();
  require_right(out == frame.expected, way.name);
  return us / blocks;
}

}  // namespace

void hevc_batches() {
  using namespace hevc_transfer;
  const std::vector<Way> ways{{"one CPU core", transform_on_cpu},
                              {"allocate, copy and free in every call", allocate_and_copy::hevc_transform_add},
                              {"copies from registered memory", pinned_once::hevc_transform_add,
                               pinned_once::hevc_prepare, pinned_once::hevc_release},
                              {"the kernel uses registered memory itself", zero_copy::hevc_transform_add,
                               zero_copy::hevc_prepare, zero_copy::hevc_release}};
  print_heading({"time for each block", "1 block a call", "4 a call", "16", "128", "8,160, a frame"});
  for (const Way& way : ways) {
    std::vector<std::string> row{way.name};
    for (const int blocks : {1, 4, 16, 128, 8160}) row.push_back(time_text(us_per_block(way, blocks)));
    print_row(row);
  }
}

}  // namespace warplab::experiments
