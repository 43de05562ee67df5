// Every multiplicand is turned into floats, in which each product is exact. So is the sum of one instruction's integer
// products, which stays below 2^24. The accumulator is added last. A tensor core cuts off the low bits of a
// floating-point sum where this rounds them, so the last digit may differ; PTX leaves that open.
#include "grader/emulator/matrices/product.h"

#include <algorithm>

#include "grader/emulator/arithmetic/small_floats.h"

namespace warplab::emulator::matrices {
namespace {

using Floats = PerLane<float>;
using EightFloats [[gnu::vector_size(32)]] = float;

constexpr unsigned most_parts = 32;  // elements in a register

template <class Convert>
void unpack_with(const Tile& tile, unsigned bits, Floats* __restrict parts, Convert convert) {
  for (unsigned shift = 0; shift < 32; shift += bits, ++parts) {
    for (unsigned lane = 0; lane < warp_lanes; ++lane) (*parts)[lane] = convert(tile[lane] >> shift);
  }
}

// parts[p][lane] becomes element p of the lane's word.
void unpack(const Tile& tile, Element element, Floats* parts) {
  switch (element) {
    case Element::f16:
      return unpack_with(tile, 16, parts, [](std::uint32_t bits) { return from_half(bits); });
    case Element::bf16:
      return unpack_with(tile, 16, parts, [](std::uint32_t bits) { return from_bfloat(bits); });
    case Element::tf32:
      return unpack_with(tile, 32, parts, [](std::uint32_t bits) { return from_tensor_float(bits); });
    case Element::e4m3:
      return unpack_with(tile, 8, parts, [](std::uint32_t bits) { return from_e4m3(bits); });
    case Element::e5m2:
      return unpack_with(tile, 8, parts, [](std::uint32_t bits) { return from_e5m2(bits); });
    default:
      const unsigned width = bits_of(element);
      const std::uint32_t mask = (1U << width) - 1;
      const std::uint32_t sign = element == Element::s8 || element == Element::s4 ? 1U << (width - 1) : 0;
      return unpack_with(tile, width, parts, [=](std::uint32_t bits) {
        return static_cast<float>(static_cast<std::int32_t>(((bits & mask) ^ sign) - sign));
      });
  }
}

// Puts the same word of B's eight columns side by side: the even columns, and then the odd ones. The sums of a row then
// come out as its four lanes hold them.
Tile by_words(const Tile& tile) {
  Tile words;
#pragma GCC unroll 32
  for (unsigned to = 0; to < warp_lanes; ++to) words[to] = tile[to % 4 * 8 + to / 4 % 2 * 4 + to / 8];
  return words;
}

// A lane's two sums in one tile.
struct Sums {
  Floats first;
  Floats second;
};

// `a` has a row of tiles, and `b` a column of them, each unpacked into `parts` in all.
void sum_products(const Floats* a, const Floats* b, unsigned parts, Sums& sums) {
  std::array<EightFloats, 8> rows{};
  for (unsigned part = 0; part < parts; ++part) {
    for (unsigned word = 0; word < 4; ++word) {
      EightFloats from_b;
      std::memcpy(&from_b, &b[part][8 * word], sizeof from_b);
#pragma GCC unroll 8
      for (unsigned row = 0; row < 8; ++row) rows[row] += a[part][4 * row + word] * from_b;
    }
  }
#pragma GCC unroll 8
  for (unsigned row = 0; row < 8; ++row) {
    for (unsigned t = 0; t < 4; ++t) {
      sums.first[4 * row + t] = rows[row][t];
      sums.second[4 * row + t] = rows[row][4 + t];
    }
  }
}

// a xor b = a + b - 2ab, where a and b are single bits.
void count_differences(const Floats* a, const Floats* b, unsigned parts, Sums& sums) {
  std::array<float, 8> in_row{};
  std::array<float, 8> in_column{};
  for (unsigned part = 0; part < parts; ++part) {
    for (unsigned i = 0; i < warp_lanes; ++i) {
      in_row[i / 4] += a[part][i];
      in_column[i % 8] += b[part][i];
    }
  }
  for (unsigned lane = 0; lane < warp_lanes; ++lane) {
    sums.first[lane] = in_row[lane / 4] + in_column[lane % 4] - 2 * sums.first[lane];
    sums.second[lane] = in_row[lane / 4] + in_column[4 + lane % 4] - 2 * sums.second[lane];
  }
}

void add_integers(const Floats& sums, const Tile& c, bool saturates, Tile& __restrict d) {
  for (unsigned lane = 0; lane < warp_lanes; ++lane) {
    const std::uint32_t sum = static_cast<std::int32_t>(sums[lane]);
    const std::uint32_t total = c[lane] + sum;
    const std::uint32_t overflowed = ((total ^ sum) & (total ^ c[lane])) >> 31;
    d[lane] = blend<std::uint32_t>((overflowed & saturates) != 0, INT32_MAX + (sum >> 31), total);
  }
}

void add_floats(Floats& __restrict sums, float sign, const Floats& c) {
  for (unsigned lane = 0; lane < warp_lanes; ++lane) sums[lane] = sign * sums[lane] + c[lane];
}

void store_floats(const Floats& sums, Tile& __restrict d) {
  for (unsigned lane = 0; lane < warp_lanes; ++lane) {
    const auto bits = std::bit_cast<std::uint32_t>(sums[lane]);
    d[lane] = blend(sums[lane] != sums[lane], 0x7fffffffU, bits);  // NOLINT(misc-redundant-expression): it is NaN
  }
}

// Adds one tile of C to the sums, and writes that tile of D.
void accumulate(const Product& product, Sums& sums, unsigned tile, const Register* c, Warp& warp, Tile* d) {
  static constexpr Tile zeros{};
  const auto from_c = [&](unsigned index) -> const Tile& { return c != nullptr ? tile_in(warp, c[index]) : zeros; };
  if (product.d == Element::s32) {
    add_integers(sums.first, from_c(2 * tile), product.saturates, d[2 * tile]);
    add_integers(sums.second, from_c(2 * tile + 1), product.saturates, d[2 * tile + 1]);
    return;
  }
  const float sign = product.negates ? -1 : 1;
  if (product.c == Element::f16) {
    std::array<Floats, 2> halves;
    unpack(from_c(tile), Element::f16, halves.data());
    add_floats(sums.first, sign, halves[0]);
    add_floats(sums.second, sign, halves[1]);
  } else {
    add_floats(sums.first, sign, reinterpret_cast<const Floats&>(from_c(2 * tile)));
    add_floats(sums.second, sign, reinterpret_cast<const Floats&>(from_c(2 * tile + 1)));
  }
  if (product.d == Element::f16) {
    for (unsigned lane = 0; lane < warp_lanes; ++lane) {
      d[tile][lane] = to_half(sums.first[lane]) | std::uint32_t{to_half(sums.second[lane])} << 16;
    }
  } else {
    store_floats(sums.first, d[2 * tile]);
    store_floats(sums.second, d[2 * tile + 1]);
  }
}

inline void multiply_tiles(const Product& product, const Tile* const* a, const Tile* const* b, const Register* c,
                           const Register* d, Warp& warp) {
  const unsigned per_tile = 32 / bits_of(product.a);
  const unsigned parts = product.depth * per_tile;
  alignas(32) std::array<Floats, most_a_tiles * most_parts> from_a;
  alignas(32) std::array<Floats, 2 * most_parts> from_b;
  alignas(32) std::array<Tile, 2 * most_b_tiles> results;
  for (unsigned row = 0; row < product.rows; ++row) {
    for (unsigned step = 0; step < product.depth; ++step) {
      unpack(*a[product.tile_at(row, step, product.depth)], product.a, &from_a[row * parts + step * per_tile]);
    }
  }
  for (unsigned column = 0; column < product.columns; ++column) {
    for (unsigned step = 0; step < product.depth; ++step) {
      unpack(by_words(*b[column * product.depth + step]), product.b, &from_b[step * per_tile]);
    }
    for (unsigned row = 0; row < product.rows; ++row) {
      alignas(32) Sums sums;
      sum_products(&from_a[row * parts], from_b.data(), parts, sums);
      if (product.exclusive_or) count_differences(&from_a[row * parts], from_b.data(), parts, sums);
      accumulate(product, sums, product.tile_at(row, column, product.columns), c, warp, results.data());
    }
  }
  for (unsigned i = 0; i < product.accumulator_registers(product.d); ++i) {
    set_lanes(warp.values<std::uint32_t>(d[i]), results[i], all_lanes);
  }
}

#if defined(__x86_64__)
[[gnu::target("avx2"), gnu::flatten]] void multiply_with_avx2(const Product& product, const Tile* const* a,
                                                              const Tile* const* b, const Register* c,
                                                              const Register* d, Warp& warp) {
  multiply_tiles(product, a, b, c, d, warp);
}
#endif

bool is_integer(Element element) { return element >= Element::s8 && element <= Element::b1; }

bool may_accumulate(Element multiplicand, Element sum) {
  if (multiplicand == Element::f64) return sum == Element::f64;
  if (is_integer(multiplicand)) return sum == Element::s32;
  return multiplicand < Element::s8 && (sum == Element::f16 || sum == Element::f32);
}

}  // namespace

unsigned Product::cost() const {
  const unsigned per_tile = std::max(1U, 32 / bits_of(a));
  return 6 + (a_tiles() + b_tiles()) * (2 + per_tile) + rows * columns * (3 + 2 * depth * per_tile);
}

void complete(Product& product, const Shape& shape, Decoder& decoder) {
  const unsigned bits = bits_of(product.a);
  const unsigned tile_depth = product.a == Element::f64 ? 4 : 128 / bits;
  const unsigned depth = shape.k / tile_depth;
  const unsigned rows = shape.m / 8;
  const unsigned columns = shape.n / 8;
  const bool typed = bits_of(product.b) == bits && may_accumulate(product.a, product.c) &&
                     may_accumulate(product.a, product.d) && may_accumulate(product.b, product.d);
  const bool shaped = shape.k % tile_depth == 0 && depth >= 1 && depth <= (product.a == Element::f64 ? 4 : 2) &&
                      std::has_single_bit(rows) && rows * depth <= most_a_tiles && rows * columns <= most_b_tiles;
  if (!typed || !shaped) throw UnknownForm{};
  product.rows = rows;
  product.columns = columns;
  product.depth = depth;
  product.saturates = is_integer(product.a) && decoder.take("satfinite");
  if (product.a == Element::b1) {
    product.exclusive_or = decoder.take_one_of({"and", "xor"}) == 1U;
    decoder.take("popc");
  }
}

void multiply(const Product& product, const Tile* const* a, const Tile* const* b, const Register* c, const Register* d,
              Warp& warp) {
#if defined(__x86_64__)
  if (has_avx2()) return multiply_with_avx2(product, a, b, c, d, warp);
#endif
  multiply_tiles(product, a, b, c, d, warp);
}

}  // namespace warplab::emulator::matrices
