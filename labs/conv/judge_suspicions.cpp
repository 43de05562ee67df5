// The usual mistakes in a convolution, each as a variation on the formula.
#include <algorithm>

#include "judge.h"

namespace warplab::conv {
namespace {

enum class Slip { flipped, transposed, byte_steps, no_pitch, no_rounding, no_clamp, short_sum, saturated_pairs };

struct Slipped {
  Slip slip;
  Elements<std::uint8_t> src;
  Taps taps;
  std::int64_t pitch;

  int product(std::int64_t y, std::int64_t byte, std::int64_t j, std::int64_t i) const {
    const std::int64_t tap = slip == Slip::flipped ? 24 - 5 * j - i : slip == Slip::transposed ? 5 * i + j : 5 * j + i;
    return taps.weights[tap] * src[(y + j) * pitch + byte + (slip == Slip::byte_steps ? 1 : 3) * i];
  }

  Expected operator()(std::int64_t y, std::int64_t byte) const {
    int sum = slip == Slip::no_rounding ? 0 : (1 << taps.shift) >> 1;
    for (int j = 0; j < 5; ++j) {
      for (int i = 0; i < 5; i += 2) {
        const int pair = product(y, byte, j, i) + (i < 4 ? product(y, byte, j, i + 1) : 0);
        sum += slip == Slip::saturated_pairs ? std::clamp(pair, -32768, 32767) : pair;
      }
    }
    sum = (slip == Slip::short_sum ? static_cast<std::int16_t>(sum) : sum) >> taps.shift;
    return {static_cast<double>(slip == Slip::no_clamp ? sum & 255 : std::clamp(sum, 0, 255))};
  }
};

// The outputs that need a 16x16 tile's border, whether it is thought of as lying round the tile or after it.
bool near_tile_border(std::int64_t y, std::int64_t byte) { return (byte / 3 + 4) % 16 < 6 || (y + 4) % 16 < 6; }

// A pack in the wrong order leaves a vector's first bytes in place, and fills the rest from its others or with zeros.
bool misplaced(const Suspicion& right, std::int64_t y, std::int64_t byte, std::int64_t row_bytes, double got) {
  const std::int64_t first = byte / 32 * 32;
  if (byte < first + 4) return false;
  for (std::int64_t other = first; other < std::min(first + 32, row_bytes); ++other) {
    if (right.explains(y, other, got)) return true;
  }
  return got == 0;
}

}  // namespace

std::vector<Suspicion> suspicions(const Contents& contents) {
  const Call& call = contents.call();
  const auto slipped = [&](Slip slip) {
    const std::int64_t pitch = slip == Slip::no_pitch ? call.buffer(0).extent.columns : call.scalar("src_pitch");
    return Slipped{slip, contents.elements<std::uint8_t>("src"), taps_of(call), pitch};
  };
  const Suspicion right = computes("", oracle(contents));
  const auto wrong_packs = [&, bytes = call.output().extent.columns](Possible possible, const std::string& more) {
    return Suspicion{"right values land in the wrong bytes of a vector: check the order of your packs." + more,
                     [=](std::int64_t y, std::int64_t byte, double got) {
                       return right.explains(y, byte, got) || misplaced(right, y, byte, bytes, got);
                     },
                     possible,
                     // Any slip can give these two, since sums are clamped.
                     [](std::int64_t /*y*/, std::int64_t /*byte*/, double got) { return got != 0 && got != 255; }};
  };
  return {computes("the filter is flipped: weight[0][0] belongs to the top left pixel.", slipped(Slip::flipped)),
          computes("the filter is transposed: its first index is the row.", slipped(Slip::transposed)),
          computes("the channels are mixed: the next tap lies 3 bytes on, not 1.", slipped(Slip::byte_steps)),
          computes("the width is used as the pitch: rows lie src_pitch bytes apart.", slipped(Slip::no_pitch)),
          computes("the values are rounded down: add half of 1 << shift before you shift.", slipped(Slip::no_rounding)),
          computes("values outside 0…255 wrap round; clamp them.", slipped(Slip::no_clamp)),
          computes("the sum wraps round in 16 bits; it needs 32.", slipped(Slip::short_sum)),
          computes("pairs of products saturate at 16 bits, as they do in maddubs.", slipped(Slip::saturated_pairs)),
          {"only pixels at the borders of tiles are wrong: is the whole halo loaded, corners too?",
           [right](std::int64_t y, std::int64_t byte, double got) {
             return near_tile_border(y, byte) || right.explains(y, byte, got);
           },
           Possible::on_a_gpu, [](std::int64_t y, std::int64_t byte, double /*got*/) { return y >= 12 || byte >= 36; }},
          wrong_packs(Possible::with_sse2_alone, ""),
          wrong_packs(Possible::with_avx2, " AVX2 packs within each 128-bit half.")};
}

}  // namespace warplab::conv
