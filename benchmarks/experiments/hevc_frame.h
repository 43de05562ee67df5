#pragma once
#include "benchmarks/experiments/bench.h"
#include "benchmarks/experiments/on_the_cpu.h"

namespace warplab::experiments {

// Inputs like the timed ones, and what the CPU makes of them.
struct Frame {
  Frame(int size, int samples)
      : blocks(samples / (size * size)),
        coeffs(random_values<std::int16_t>(samples, 1, -8192 / size, 8192 / size)),
        pred(random_values<std::uint8_t>(samples, 2, 0, 255)),
        expected(samples) {
    transform_on_cpu(coeffs.data(), pred.data(), expected.data(), size, blocks);
  }

  int blocks;
  std::vector<std::int16_t> coeffs;
  std::vector<std::uint8_t> pred;
  std::vector<std::uint8_t> expected;
};

}  // namespace warplab::experiments
