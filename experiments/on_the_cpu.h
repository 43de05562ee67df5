// The labs' work on one CPU core, in plain loops that the compiler can vectorise.
#pragma once
#include <cstdint>

namespace warplab::experiments {

void add_on_cpu(const int* a, const int* b, int* c, int n);
void multiply_on_cpu(const float* a, const float* b, float* c, int n);
void transform_on_cpu(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int size, int blocks);

}  // namespace warplab::experiments
