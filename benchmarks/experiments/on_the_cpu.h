// The problems' yardsticks/one_core.cpp, which CMakeLists.txt compiles under these names.
#pragma once
#include <cstdint>

void add_on_cpu(const int* a, const int* b, int* c, int n);
void multiply_on_cpu(const float* a, const float* b, float* c, int m, int n, int k);
void transform_on_cpu(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int size, int blocks);
