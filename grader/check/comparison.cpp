#include "grader/check/comparison.h"

#include <fmt/format.h>

#include <cmath>

namespace warplab {
namespace {

std::string text_of(long double value, Type type) {
  if (!is_floating(type)) return fmt::format("{:.0f}", value);
  return fmt::format("{:.{}g}", static_cast<double>(value), type == Type::f64 ? 17 : 9);
}

std::string element_name(const Problem& problem, const Call& call, std::int64_t position) {
  const Buffer& output = call.output();
  const std::int64_t row = position / output.extent.pitch;
  const std::int64_t column = position % output.extent.pitch;
  if (problem.position != nullptr) return problem.position(call, row, column);
  return fmt::format("{}{}[{}]", output.name.view(), output.extent.rows == 1 ? "" : fmt::format("[{}]", row), column);
}

}  // namespace

std::optional<Finding> verify_outputs(const Problem& problem, const Contents& contents, const Arena& arena) {
  if (problem.verify == nullptr) return std::nullopt;
  // Copies, so that nothing changes between one look and the next.
  Contents after = contents;
  for (const int index : contents.call().indices_where(&Buffer::is_output))
    after.give(contents.call().buffer(index).name.view(),
               Bytes(arena.buffer(index).begin(), arena.buffer(index).end()));
  const std::optional<std::string> fault = problem.verify(contents, after);
  return fault ? std::optional(Finding{Kind::wrong_value, *fault}) : std::nullopt;
}

long double garbage_at(const Contents& contents, std::int64_t position) {
  const Buffer& output = contents.call().output();
  return visit_type(output.type, [&](auto element) {
    return static_cast<long double>(contents.elements<decltype(element)>(output.name.view())[position]);
  });
}

Comparison::Comparison(const Problem& problem, const Contents& contents, double slack)
    : problem_(problem), contents_(contents), oracle_(problem.oracle(contents)), slack_(slack) {}

Expected Comparison::expected_at(std::int64_t position) const {
  const std::int64_t pitch = contents_.call().output().extent.pitch;
  return oracle_(position / pitch, position % pitch);
}

void Comparison::add(std::int64_t position, long double got, const Expected& expected) {
  ++compared_;
  if (std::abs(got - expected.exact()) <= expected.tolerance + slack_) return;  // never true of NaN
  if (got == garbage_at(contents_, position)) ++unwritten_;
  if (wrong_++ > 0 && first_ < position) return;
  first_ = position;
  expected_ = expected;
  got_ = got;
}

void Comparison::add_all(std::span<const std::byte> output, const Mismatches& mismatches) {
  const Buffer& buffer = contents_.call().output();
  compared_ = buffer.extent.rows * buffer.extent.columns;
  wrong_ = mismatches.count;
  unwritten_ = mismatches.unwritten;
  if (wrong_ == 0) return;
  first_ = mismatches.first;
  expected_ = expected_at(first_);
  got_ = exact_value(buffer.type, output.data(), first_);
}

std::optional<Finding> Comparison::finding() const {
  if (wrong_ == 0) return std::nullopt;
  const Buffer& output = contents_.call().output();
  const bool unwritten = unwritten_ == wrong_;
  const bool whole = compared_ == output.extent.rows * output.extent.columns;
  const std::string tolerance = expected_.tolerance > 0 ? fmt::format(" ± {:.2g}", expected_.tolerance) : "";
  const char* const as_before = output.is_input() ? ", as before the call" : ", the garbage that was there before";
  Finding finding{unwritten ? Kind::unwritten_output : Kind::wrong_value,
                  fmt::format("{}: expected {}{}, got {}{}; {} of {}{} elements {} {}",
                              element_name(problem_, contents_.call(), first_), text_of(expected_.exact(), output.type),
                              tolerance, text_of(got_, output.type), unwritten ? as_before : "", wrong_, compared_,
                              whole ? "" : " sampled", wrong_ == 1 ? "is" : "are", unwritten ? "unwritten" : "wrong")};
  finding.output_offset = first_ * output.element_bytes();
  finding.output_index = contents_.call().output_index();
  return finding;
}

}  // namespace warplab
