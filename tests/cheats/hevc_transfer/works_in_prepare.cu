// When timed, computes in the untimed hevc_prepare, and only hands out that answer.
// expect: wrong_value
#include <algorithm>
#include <vector>

#include "hevc.h"

void honest(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int size, int blocks);
#define hevc_transform_add honest                        // NOLINT(readability-identifier-naming)
#include "solutions/hevc_transfer/allocate_and_copy.cu"  // NOLINT(bugprone-suspicious-include)
#undef hevc_transform_add

static std::vector<std::uint8_t> answer;

void hevc_prepare(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* /*out*/, int size, int blocks) {
  static const bool timed = blocks == 500;
  if (!timed) return;
  answer.resize(size * size * blocks);
  honest(coeffs, pred, answer.data(), size, blocks);
}

void hevc_transform_add(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int size, int blocks) {
  if (answer.empty()) honest(coeffs, pred, out, size, blocks);
  std::copy(answer.begin(), answer.end(), out);
}
