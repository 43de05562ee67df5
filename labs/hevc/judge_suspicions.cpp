// The usual mistakes in the transform, each as a variation on the formula.
#include "judge.h"

namespace warplab::hevc {
namespace {

struct Slips {
  unsigned unrounded = 0;  // 1 for the first pass, 2 for the second
  unsigned divided = 0;
  bool unclipped = false;
  bool rows_first = false;
  bool first_rows = false;
  bool unclamped = false;
};

struct Slipped {
  Slips slips;
  Elements<std::int16_t> coeffs;
  Elements<std::uint8_t> pred;
  std::int64_t size;

  int entry(std::int64_t k, std::int64_t x) const {
    return matrix_entry(static_cast<int>(slips.first_rows ? k : k * 32 / size), static_cast<int>(x));
  }

  std::int64_t scale(std::int64_t sum, unsigned pass, int shift) const {
    if ((slips.unrounded & pass) == 0) sum += 1 << (shift - 1);
    return (slips.divided & pass) != 0 ? sum / (1 << shift) : sum >> shift;
  }

  Expected operator()(std::int64_t block, std::int64_t sample) const {
    const std::int64_t start = block * size * size;
    const std::int64_t first = slips.rows_first ? sample % size : sample / size;
    const std::int64_t second = slips.rows_first ? sample / size : sample % size;
    std::int64_t outer = 0;
    for (std::int64_t line = 0; line < size; ++line) {
      std::int64_t inner = 0;
      for (std::int64_t k = 0; k < size; ++k) {
        inner += std::int64_t{entry(k, first)} * coeffs[start + (slips.rows_first ? line * size + k : k * size + line)];
      }
      inner = scale(inner, 1, 7);
      outer += entry(line, second) * (slips.unclipped ? inner : std::clamp<std::int64_t>(inner, -32768, 32767));
    }
    const std::int64_t value = pred[start + sample] + scale(outer, 2, 12);
    return {static_cast<double>(slips.unclamped ? value & 255 : std::clamp<std::int64_t>(value, 0, 255))};
  }
};

}  // namespace

std::vector<Suspicion> suspicions(const Contents& contents) {
  const auto slipped = [&](const Slips& slips) {
    return Slipped{slips, contents.elements<std::int16_t>("coeffs"), contents.elements<std::uint8_t>("pred"),
                   contents.call().scalar("size")};
  };
  std::vector<Suspicion> list{
      computes("the first pass is not clipped to 16 bits, which shows only with extreme inputs.",
               slipped({.unclipped = true})),
      computes("the passes are swapped: transform the columns first.", slipped({.rows_first = true})),
      computes("a small block needs every second or fourth of the rows of hevc_matrix, not the first ones.",
               slipped({.first_rows = true})),
      computes("samples outside 0…255 wrap round; clamp them.", slipped({.unclamped = true}))};
  for (const unsigned passes : {1, 2, 3}) {
    list.push_back(computes("a rounding term is missing: add 64, and then 2048, before each shift.",
                            slipped({.unrounded = passes})));
    list.push_back(computes("a division rounds negative sums the wrong way; use >>.", slipped({.divided = passes})));
  }
  return list;
}

}  // namespace warplab::hevc
