// The HEVC transform as two matrix products and as butterflies: operations beside time.
#include <fmt/format.h>

#include "benchmarks/experiments/hevc_frame.h"
#include "benchmarks/experiments/rungs.h"

namespace warplab::experiments {
namespace {

// For one column. Each multiply comes with an add; a butterfly has its sums and differences besides.
int butterfly_multiplies(int n) { return n == 1 ? 1 : butterfly_multiplies(n / 2) + n * n / 4; }
int butterfly_adds(int n) { return n == 1 ? 0 : butterfly_adds(n / 2) + n; }

void compare(int size, Transform* products, Transform* butterflies, Transform* tensor_cores) {
  const Frame frame(size, 65536 * 1024);
  const OnDevice coeffs(frame.coeffs);
  const OnDevice pred(frame.pred);
  const OnDevice out(frame.pred);
  const auto time = [&](Transform* transform) {
    const double us = gpu_us(51, [&] { transform(coeffs.get(), pred.get(), out.get(), size, frame.blocks); });
    require_right(out.take() == frame.expected, "a transform");
    return us;
  };
  const int plain = 2 * size * size * size;
  const int multiplies = 2 * size * butterfly_multiplies(size);
  const int adds = 2 * size * butterfly_adds(size);
  const double products_us = time(products);
  const double butterflies_us = time(butterflies);
  print_row({fmt::format("{0}×{0}", size), std::to_string(plain), fmt::format("{} + {}", multiplies, adds),
             ratio_text(1.0 * plain / (multiplies + adds)), time_text(products_us), time_text(butterflies_us),
             ratio_text(products_us / butterflies_us), time_text(time(tensor_cores))});
}

}  // namespace

void hevc_operations() {
  print_heading({"block", "products: multiply-adds", "butterflies: multiply-adds + adds", "ratio", "products",
                 "butterflies", "ratio", "products on tensor cores"});
  compare(32, hevc_32::two_products::hevc_transform_add, hevc_32::butterflies::hevc_transform_add,
          hevc_32::tensor_cores::hevc_transform_add);
  for (const int size : {16, 8}) {
    compare(size, hevc_small::two_products::hevc_transform_add, hevc_small::butterflies::hevc_transform_add,
            hevc_small::tensor_cores::hevc_transform_add);
  }
}

}  // namespace warplab::experiments
