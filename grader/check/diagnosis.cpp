#include "grader/check/diagnosis.h"

#include <algorithm>
#include <cmath>

#include "grader/check/comparison.h"

namespace warplab {
namespace {

constexpr double half_precision_in_tolerances = 1 << 14;
constexpr std::int64_t most_in_one_block = 4096;

template <class Test>
bool holds_everywhere(const Buffer& buffer, std::span<const std::byte> output, Test test) {
  for (std::int64_t row = 0; row < buffer.extent.rows; ++row) {
    for (std::int64_t column = 0; column < buffer.extent.columns; ++column) {
      if (!test(row, column, element_value(buffer.type, output.data(), row * buffer.extent.pitch + column)))
        return false;
    }
  }
  return true;
}

Suspicion garbage_added(const Contents& contents, const Oracle& oracle) {
  return {"the output's old contents were added in; it starts as garbage, not as zeros.",
          [&contents, &oracle](std::int64_t row, std::int64_t column, double got) {
            const Buffer& output = contents.call().output();
            const double garbage = garbage_at(contents, row * output.extent.pitch + column);
            const double sum = oracle(row, column).value + garbage;
            if (output.type == Type::f32) return std::abs(got - sum) <= 1e-4 * std::abs(garbage);
            return std::fmod(got - sum, std::ldexp(1, 8 * static_cast<int>(output.element_bytes()))) == 0;
          }};
}

}  // namespace

Diagnosis::Failure Diagnosis::summarise(const Contents& contents, const Oracle& oracle,
                                        std::span<const std::byte> output) {
  const Buffer& buffer = contents.call().output();
  Failure failure{buffer.extent.rows * buffer.extent.columns};
  std::int64_t written = 0;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  holds_everywhere(buffer, output, [&](std::int64_t row, std::int64_t column, double got) {
    const Expected expected = oracle(row, column);
    const double error = std::isnan(got) ? INFINITY : std::abs(got - expected.value);
    const bool changed = got != garbage_at(contents, row * buffer.extent.pitch + column);
    failure.right += error <= expected.tolerance ? 1 : 0;
    failure.unwritten += error > expected.tolerance && !changed ? 1 : 0;
    failure.exact = failure.exact && expected.tolerance == 0;
    failure.worst_error = std::max(failure.worst_error, expected.tolerance == 0 ? error : error / expected.tolerance);
    written += changed ? 1 : 0;
    rows = changed ? std::max(rows, row + 1) : rows;
    columns = changed ? std::max(columns, column + 1) : columns;
    return true;
  });
  // One written byte in 256 equals its garbage.
  failure.only_tail = 10 * written >= 9 * rows * columns;
  failure.written = written;
  return failure;
}

void Diagnosis::add_failure(const Contents& contents, std::span<const std::byte> output) {
  const Oracle oracle = problem_.oracle(contents);
  std::vector<Suspicion> suspicions{garbage_added(contents, oracle)};
  for (const Suspicion& more :
       problem_.suspicions == nullptr ? std::vector<Suspicion>{} : problem_.suspicions(contents)) {
    suspicions.push_back(more);
  }
  if (failures_.empty()) {
    passed_before_failing_ = passed_;
    for (const Suspicion& suspicion : suspicions) suspicions_.emplace_back(suspicion.hint);
  }
  for (std::size_t index = 0; index < suspicions_.size(); ++index) {
    std::optional<std::string>& hint = suspicions_[index];
    if (hint && !holds_everywhere(contents.call().output(), output, suspicions.at(index).explains)) hint.reset();
  }
  failures_.push_back(summarise(contents, oracle, output));
}

bool Diagnosis::nothing_written() const {
  return passed_ == 0 &&
         std::all_of(failures_.begin(), failures_.end(), [](const Failure& failure) { return failure.written == 0; });
}

std::string Diagnosis::unwritten_hint() const {
  const auto all = [&](auto test) { return std::all_of(failures_.begin(), failures_.end(), test); };
  if (nothing_written()) return "nothing is written to the output yet.";
  const Failure& largest = *std::max_element(
      failures_.begin(), failures_.end(), [](const Failure& a, const Failure& b) { return a.elements < b.elements; });
  if (!all([](const Failure& failure) { return failure.only_tail; })) return "";
  if (largest.written <= most_in_one_block && 4 * largest.written < largest.elements) {
    return "only the first block's share is written: use blockIdx in the index, and launch enough blocks.";
  }
  return "only the tail is unwritten: round the number of blocks up, or finish what does not fill a whole step.";
}

std::string Diagnosis::hint() const {
  if (failures_.empty()) return "";
  const auto all = [&](auto test) { return std::all_of(failures_.begin(), failures_.end(), test); };
  if (all([](const Failure& failure) { return failure.right + failure.unwritten == failure.elements; }))
    return unwritten_hint();
  if (passed_before_failing_ == 1 && passed_ <= 2)
    return "only the first call is right: is something uploaded or computed on the first call only?";
  for (const std::optional<std::string>& suspicion : suspicions_) {
    if (suspicion) return *suspicion;
  }
  if (all([](const Failure& failure) { return failure.exact && failure.worst_error <= 1; })) {
    return "every wrong value is off by one: check how you round.";
  }
  const auto imprecise = std::count_if(failures_.begin(), failures_.end(), [](const Failure& failure) {
    return !failure.exact && failure.worst_error < half_precision_in_tolerances;
  });
  return 2 * static_cast<std::size_t>(imprecise) > failures_.size()
             ? "the values are close, but computed with less precision than FP32."
             : "";
}

}  // namespace warplab
