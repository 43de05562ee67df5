#include "judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

namespace warplab::spmv {
namespace {

constexpr int entries_per_row = 16;  // on average, at the ranked size
constexpr int band = 4096;           // the width of the diagonal strip that the entries lie in

Case make_case(int rows, int entries, Rows shape = Rows::power_law) {
  const char* const remark = shape == Rows::equal      ? ", in equal rows"
                             : shape == Rows::one_long ? ", most in one row"
                                                       : "";
  return {fmt::format("rows = {}, entries = {}{}", rows, entries, remark), make_call(rows, entries, shape),
          8e-9 * entries + 12e-9 * rows, 2.0 * entries};
}

std::vector<Case> small_cases(const Parameters& /*parameters*/, Key /*key*/) {
  return {make_case(1, 1),
          make_case(2, 4, Rows::equal),
          make_case(5, 3, Rows::equal),
          make_case(3, 100, Rows::equal),
          make_case(33, 200),
          make_case(256, 8192, Rows::equal),
          make_case(257, 4099),
          make_case(5003, 37),
          make_case(301, 10007, Rows::one_long),
          make_case(4099, 50021)};
}

std::vector<Case> middle_cases(const Parameters& /*parameters*/, Key /*key*/) {
  return {make_case(32'768, 524'288), make_case(70'001, 1'100'003)};
}

std::vector<Case> ranked_cases(const Parameters& parameters, Key /*key*/) {
  const int rows = parameters.size.at("rows");
  return {make_case(rows, entries_per_row * rows)};
}

// For each 16-bit draw, a row's weight: 0 for one row in 16, and otherwise from a Pareto distribution of shape 1.6 that
// starts at 32.
const std::vector<std::uint16_t>& power_law() {
  static const std::vector<std::uint16_t> weights = [] {
    std::vector<std::uint16_t> table(1 << 16);
    for (std::size_t draw = 0; draw < table.size(); ++draw) {
      const double rarity = static_cast<double>(table.size()) / static_cast<double>(draw + 1);
      table[draw] = draw % 16 == 15 ? 0 : static_cast<std::uint16_t>(32 * std::pow(rarity, 1 / 1.6));
    }
    return table;
  }();
  return weights;
}

// These and generate run before every timed call, so they use whole numbers and little memory.
std::vector<std::uint16_t> row_weights(int rows, Rows shape, Key key) {
  std::vector<std::uint16_t> weights(rows, 1);
  if (shape == Rows::one_long) weights[random_between(key, 0, 0, rows - 1)] = std::min(20 * rows, UINT16_MAX);
  if (shape != Rows::power_law || rows == 1) return weights;
  Elements<std::uint16_t>{nullptr, Fill::any(), key}.read(0, 1, weights);
  std::transform(weights.begin(), weights.end(), weights.begin(),
                 [table = power_law().data()](auto draw) { return table[draw]; });
  ++weights[rows / 2];  // so that not all are 0
  return weights;
}

void generate(Contents& contents) {
  const Call& call = contents.call();
  const int rows = call.scalar("rows");
  const int entries = call.scalar("entries");
  const std::vector<std::uint16_t> weights = row_weights(rows, static_cast<Rows>(call.scalar("shape")),
                                                         buffer_key(contents.key(), call.index_of("row_starts")));
  const std::uint64_t total = std::accumulate(weights.begin() + 1, weights.end(), std::uint64_t{weights.front()});
  // Entries for each unit of weight, with 32 bits after the point.
  const std::uint64_t scale = (static_cast<std::uint64_t>(entries) << 32) / total;
  Bytes starts((rows + 1UL) * sizeof(int));
  std::byte* next = starts.data();
  std::uint64_t before = 1U << 31;  // a half, so that starts are rounded to the nearest
  for (const std::uint16_t weight : weights) {
    const auto start = static_cast<int>(before >> 32);
    std::memcpy(std::exchange(next, next + sizeof start), &start, sizeof start);
    before += weight * scale;
  }
  std::memcpy(next, &entries, sizeof entries);
  contents.give("row_starts", std::move(starts));
}

// What a file would compute if it took x at the entry's own row, or stopped after so many entries of a row.
struct Slip {
  bool x_by_row = false;
  int most_entries = INT32_MAX;
};

Oracle products(const Contents& contents, Slip slip) {
  const auto starts = contents.elements<int>("row_starts");
  const auto columns = contents.elements<int>("columns");
  const auto values = contents.elements<float>("values");
  const auto x = contents.elements<float>("x");
  const bool from_a_file = contents.call().scalar("shape") == static_cast<int>(Rows::from_a_file);
  return [=](std::int64_t /*row*/, std::int64_t row) {
    const int length = std::min(starts[row + 1] - starts[row], slip.most_entries);
    double sum = 0;
    double magnitude = 0;
    for (int i = starts[row], end = i + length; i < end; ++i) {
      const double product = static_cast<double>(values[i]) * x[slip.x_by_row ? row : columns[i]];
      sum += product;
      magnitude += std::abs(product);
    }
    // Any order of n products errs by at most n roundings of their magnitudes' sum. With random signs the partial sums
    // stay far smaller than that, and 16 is ample for any n. A file's products may also be too small for a float.
    if (from_a_file) return Expected{sum, (length + 16) * (0x1p-24 * magnitude + 0x1p-149)};
    return Expected{sum, 16 * 0x1p-24 * magnitude};
  };
}

Oracle oracle(const Contents& contents) { return products(contents, {}); }

std::vector<Suspicion> suspicions(const Contents& contents) {
  const auto starts = contents.elements<int>("row_starts");
  const Suspicion right = computes("", oracle(contents));
  return {{"only the empty rows are wrong: their result is 0, and it must be stored too.",
           [=](std::int64_t /*row*/, std::int64_t row, double got) {
             return starts[row] == starts[row + 1] || right.explains(0, row, got);
           }},
          computes("x is read at the row's index: an entry multiplies x[columns[i]].",
                   products(contents, {.x_by_row = true})),
          computes("only the first 32 entries of a row are added: a warp must loop over a longer one.",
                   products(contents, {.most_entries = 32}))};
}

}  // namespace

// The columns rise with the entries, so that they stay near the diagonal.
Call make_call(int rows, int entries, Rows shape) {
  const int width = std::min(rows, band);
  const Fill columns = Fill::between(0, width - 1).rising(static_cast<double>(rows - width) / entries);
  return Call({Buffer::input("row_starts", Type::i32, {1, rows + 1}),
               Buffer::input("columns", Type::i32, {1, entries}, columns),
               Buffer::input("values", Type::f32, {1, entries}, Fill::within(1)),
               Buffer::input("x", Type::f32, {1, rows}, Fill::within(1)), Buffer::output("y", Type::f32, {1, rows})},
              {{"rows", {rows}}, {"entries", {entries}}, {"shape", {static_cast<int>(shape)}}});
}

}  // namespace warplab::spmv

const warplab::Problem warplab_problem{.small_cases = warplab::spmv::small_cases,
                                       .ranked_cases = warplab::spmv::ranked_cases,
                                       .oracle = warplab::spmv::oracle,
                                       .read_file = warplab::spmv::read_matrix_market,
                                       .suspicions = warplab::spmv::suspicions,
                                       .middle_cases = warplab::spmv::middle_cases,
                                       .generate = warplab::spmv::generate};
