// The element types, and the fills whose sums and counts are known.
#include <bit>
#include <cmath>
#include <numeric>

#include "grader/check/answers.h"
#include "grader/config/labs.h"
#include "tests/support/catch.h"
#include "tests/support/user.h"

using namespace warplab;

namespace {

template <class T>
Elements<T> drawn_from(Fill fill, std::int64_t length) {
  fill.length = length;
  return {nullptr, fill, 0x5eed};
}

Half half_with(std::uint16_t bits) { return std::bit_cast<Half>(bits); }
std::uint16_t half_bits(float value) { return std::bit_cast<std::uint16_t>(Half(value)); }

}  // namespace

TEST_CASE("A half has the values of IEEE 754, and a tie rounds to even") {
  CHECK(half_with(0x3c00) == 1);
  CHECK(half_with(0xc000) == -2);
  CHECK(half_with(0x7bff) == 65504);
  CHECK(half_with(1) == 0x1p-24F);
  CHECK(std::isinf(static_cast<float>(Half(65520))));
  CHECK(std::isnan(static_cast<float>(Half(NAN))));
  int wrong = 0;
  for (std::uint16_t bits = 0; bits < 0x7bff; ++bits) {
    const float tie = (half_with(bits) + half_with(bits + 1)) / 2;
    const bool right = half_bits(half_with(bits)) == bits && half_bits(tie) == bits + bits % 2 &&
                       half_bits(std::nextafter(tie, 0.0F)) == bits &&
                       half_bits(-std::nextafter(tie, 1e9F)) == 0x8001 + bits;
    wrong += right ? 0 : 1;
  }
  CHECK(wrong == 0);
}

TEST_CASE("Every fill is the same element by element, in batches, and word by word as a GPU draws it") {
  const Type type = GENERATE(Type::u8, Type::u16, Type::i32, Type::u32, Type::i64, Type::u64, Type::f16, Type::f64);
  const Fill fill = GENERATE(Fill::between(3, 50), Fill::between(3, 50).skewed(2), Fill::between(3, 50).rising(0.001),
                             Fill::between(3, 50).with_known_sums(60), Fill::between(3, 50).with_known_counts(),
                             Fill::between(0, 255).with_known_counts());
  visit_type(type, [&]<class T>(T /*element*/) {
    const Elements<T> elements = drawn_from<T>(fill, 40'003);
    const std::vector<T> together = elements.all();
    int wrong = 0;
    for (std::size_t at = 0; at < together.size(); ++at) {
      const std::uint64_t word = draw_word<T>(elements.fill, elements.key, at / elements_per_word<T>);
      const auto lanes = std::bit_cast<std::array<T, elements_per_word<T>>>(word);
      wrong += together[at] == elements[at] && together[at] == lanes.at(at % lanes.size()) ? 0 : 1;
    }
    CHECK(wrong == 0);
  });
}

TEST_CASE("Known sums are the real sums") {
  const auto elements = drawn_from<int>(
      Fill::between(-(1 << 29), (1 << 29) - 1).with_known_sums(GENERATE(0, -(1 << 30), 1 << 30)), 50'001);
  const std::vector<int> values = elements.all();
  for (const int end : {0, 1, 4097, 50'001})
    CHECK(sum_before(elements, end) == std::accumulate(values.begin(), values.begin() + end, std::int64_t{0}));
}

TEST_CASE("Known counts are the real counts, and are not all alike") {
  const Fill fill = GENERATE(Fill::any(), Fill::between(200, 455).skewed(3));
  const auto bytes = drawn_from<std::uint8_t>(fill.with_known_counts(), GENERATE(1, 20'480, 1'000'003));
  std::array<std::int64_t, 256> counts{};
  for (const std::uint8_t value : bytes.all()) ++counts.at(value);
  CHECK(counts_of(bytes) == counts);
  CHECK(std::count(counts.begin(), counts.end(), counts[0]) < 256);
}

TEST_CASE("A 64-bit output that is off by one is wrong") {
  const Problem problem{.small_cases = nullptr, .ranked_cases = nullptr, .oracle = [](const Contents&) -> Oracle {
                          return [](std::int64_t, std::int64_t i) { return Expected::exactly(INT64_MAX - 1 - i); };
                        }};
  const Contents contents(Call({Buffer::output("out", Type::i64, {1, 3})}), 1);
  const std::array<std::int64_t, 3> output{INT64_MAX - 1, INT64_MAX - 1, INT64_MAX - 3};
  const auto bytes = std::as_bytes(std::span(output));
  for (const Mismatches& found :
       {mismatches_in(problem, contents, bytes, {}), Answers(problem, contents, {}).mismatches_in(contents, bytes)}) {
    CHECK(found.count == 1);
    CHECK(found.first == 1);
  }
}

TEST_CASE("Each sparse matrix is well formed, and the ranked one has empty rows and long ones") {
  const Lab lab = lab_named("spmv");
  std::vector<Case> cases = lab.problem->small_cases(lab.settings.parameters, 0);
  cases.push_back(lab.problem->ranked_cases({{{"rows", 1 << 18}}, {}}, 0).at(0));
  std::vector<int> lengths;
  for (const Case& each : cases) {
    INFO(each.name);
    const Contents contents = lab.problem->contents_for(each.call, 11);
    const std::vector<int> starts = contents.elements<int>("row_starts").all();
    const std::vector<int> columns = contents.elements<int>("columns").all();
    CHECK(starts.front() == 0);
    CHECK(starts.back() == each.call.scalar("entries"));
    CHECK(std::is_sorted(starts.begin(), starts.end()));
    CHECK(*std::min_element(columns.begin(), columns.end()) >= 0);
    CHECK(*std::max_element(columns.begin(), columns.end()) < each.call.scalar("rows"));
    lengths.resize(starts.size());
    std::adjacent_difference(starts.begin(), starts.end(), lengths.begin());
  }
  std::sort(lengths.begin(), lengths.end());
  CHECK(lengths[lengths.size() / 17] == 0);
  CHECK(std::abs(lengths[lengths.size() / 2] - 10) <= 1);
  CHECK(lengths.back() > 2000);
}
