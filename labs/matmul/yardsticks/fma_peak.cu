// Ceiling: the product's m·n·k multiply-adds on registers alone, with no memory traffic.
#include "matmul.h"

constexpr int threads = 256;
constexpr int chains = 16;  // independent sums, which hide the latency of a multiply-add
constexpr int steps = 256;

__global__ void multiply_add(float* sink, float factor) {
  float sums[chains];
  for (int chain = 0; chain < chains; ++chain) sums[chain] = static_cast<float>(threadIdx.x + chain);
#pragma unroll 32
  for (int step = 0; step < steps; ++step) {
    for (float& sum : sums) sum = fmaf(sum, factor, 1.0F);
  }
  float total = 0;
  for (const float sum : sums) total += sum;
  if (total < 0) *sink = total;  // never true, but it keeps the compiler from removing the loop
}

void matmul(const float* /*a*/, const float* /*b*/, float* c, int m, int n, int k) {
  const long long per_block = static_cast<long long>(threads) * chains * steps;
  const long long blocks = (static_cast<long long>(m) * n * k + per_block - 1) / per_block;
  multiply_add<<<static_cast<unsigned>(blocks), threads>>>(c, 0.999F);
}
