// Square matrix products on one CPU core and on the GPU, to find the size at which the GPU starts to win.
#include "benchmarks/experiments/bench.h"
#include "benchmarks/experiments/on_the_cpu.h"
#include "benchmarks/experiments/rungs.h"

namespace warplab::experiments {
namespace {

// Small whole numbers, so that every order of summation gives the same result.
struct Product {
  int n;
  std::vector<float> a = random_values<float>(n * n, 1, -8, 8);
  std::vector<float> b = random_values<float>(n * n, 2, -8, 8);
  OnDevice<float> device_a{a};
  OnDevice<float> device_b{b};
  OnDevice<float> device_c{a};

  void launch() const { matmul_naive::coalesced::matmul(device_a.get(), device_b.get(), device_c.get(), n, n, n); }
};

std::vector<std::string> host_times(int n) {
  const Product product{n};
  const int calls = n <= 256 ? 201 : 5;
  std::vector<float> expected(product.a.size());
  std::vector<float> got(expected.size());
  const double cpu =
      host_us(calls, [&] { multiply_on_cpu(product.a.data(), product.b.data(), expected.data(), n, n, n); });
  const double waited = host_us(calls, [&] { product.launch(), wait_for_gpu(); });
  const double copied = host_us(calls, [&] {
    product.device_a.upload(product.a.data());
    product.device_b.upload(product.b.data());
    product.launch();
    product.device_c.download(got.data());
  });
  require_right(got == expected, "the product");
  return {std::to_string(n), time_text(cpu), time_text(waited), time_text(copied), ratio_text(cpu / copied)};
}

}  // namespace

void small_products() {
  constexpr std::array sizes{16, 32, 48, 64, 80, 100, 128, 256, 1024};
  std::vector<std::vector<std::string>> rows(sizes.size());
  std::transform(sizes.begin(), sizes.end(), rows.begin(), host_times);
  print_heading(
      {"n", "one CPU core", "GPU busy", "launch and wait", "with the copies", "GPU's speed, with the copies"});
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    const Product product{sizes.at(index)};
    rows[index].insert(rows[index].begin() + 2, time_text(gpu_us(51, [&] { product.launch(); })));
    print_row(rows[index]);
  }
}

}  // namespace warplab::experiments
