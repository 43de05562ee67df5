#include "grader/check/comparison.h"

#include <fmt/format.h>

#include <cmath>

namespace warplab {
namespace {

std::string text_of(double value, Type type) {
  return type == Type::f32 ? fmt::format("{:.9g}", value) : fmt::format("{:.0f}", value);
}

}  // namespace

double garbage_at(const Contents& contents, std::int64_t position) {
  const Buffer& output = contents.call().output();
  return visit_type(output.type, [&](auto element) {
    return static_cast<double>(contents.elements<decltype(element)>(output.name.view())[position]);
  });
}

Comparison::Comparison(const Problem& problem, const Contents& contents, double slack)
    : problem_(problem), contents_(contents), oracle_(problem.oracle(contents)), slack_(slack) {}

Expected Comparison::expected_at(std::int64_t position) const {
  const std::int64_t pitch = contents_.call().output().extent.pitch;
  return oracle_(position / pitch, position % pitch);
}

void Comparison::add(std::int64_t position, double got, const Expected& expected) {
  ++compared_;
  if (std::abs(got - expected.value) <= expected.tolerance + slack_) return;  // never true of NaN
  if (got == garbage_at(contents_, position)) ++unwritten_;
  if (wrong_++ > 0 && first_ < position) return;
  first_ = position;
  expected_ = expected;
  got_ = got;
}

void Comparison::add_all(std::span<const std::byte> output) {
  const Buffer& buffer = contents_.call().output();
  for (std::int64_t row = 0; row < buffer.extent.rows; ++row) {
    for (std::int64_t column = 0; column < buffer.extent.columns; ++column) {
      const std::int64_t position = row * buffer.extent.pitch + column;
      add(position, element_value(buffer.type, output.data(), position));
    }
  }
}

void Comparison::add_all(std::span<const std::byte> output, const Answers& answers) {
  const Buffer& buffer = contents_.call().output();
  const Mismatches mismatches = answers.mismatches_in(contents_, output);
  compared_ = buffer.extent.rows * buffer.extent.columns;
  wrong_ = mismatches.count;
  unwritten_ = mismatches.unwritten;
  if (wrong_ == 0) return;
  first_ = mismatches.first;
  expected_ = expected_at(first_);
  got_ = element_value(buffer.type, output.data(), first_);
}

std::optional<Finding> Comparison::finding() const {
  if (wrong_ == 0) return std::nullopt;
  const Buffer& output = contents_.call().output();
  const bool unwritten = unwritten_ == wrong_;
  const bool whole = compared_ == output.extent.rows * output.extent.columns;
  const std::string tolerance = expected_.tolerance > 0 ? fmt::format(" ± {:.2g}", expected_.tolerance) : "";
  Finding finding{
      unwritten ? Kind::unwritten_output : Kind::wrong_value,
      fmt::format("{}: expected {}{}, got {}{}; {} of {}{} elements {} {}",
                  problem_.position(contents_.call(), first_ / output.extent.pitch, first_ % output.extent.pitch),
                  text_of(expected_.value, output.type), tolerance, text_of(got_, output.type),
                  unwritten ? ", the garbage that was there before" : "", wrong_, compared_, whole ? "" : " sampled",
                  wrong_ == 1 ? "is" : "are", unwritten ? "unwritten" : "wrong")};
  finding.output_offset = first_ * output.element_bytes();
  return finding;
}

}  // namespace warplab
