// mma and wmma.mma, whose operands are all in registers: D, A, B and C.
#include <cfenv>
#include <cmath>

#include "grader/emulator/arithmetic/small_floats.h"
#include "grader/emulator/matrices/opcodes.h"
#include "grader/emulator/matrices/product.h"

namespace warplab::emulator::matrices {
namespace {

struct Mma {
  Product product;
  bool a_by_rows = true;  // these two matter only to quad pairs
  bool b_by_rows = false;
  std::uint8_t rounding = 0;  // of f64, as an index into `rounding_modes`
};

constexpr std::array<int, 4> rounding_modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};

struct Fragments {
  const Register* d;
  const Register* a;
  const Register* b;
  const Register* c;

  Fragments(const Instruction& instruction, const Product& product)
      : d(instruction.operands.data()),
        a(d + product.accumulator_registers(product.d)),
        b(a + product.a_tiles()),
        c(b + product.b_tiles()) {}
};

void run_mma(const Instruction& instruction, Warp& warp, Lanes lanes) {
  require_whole_warp(instruction, warp, lanes);
  const Product product = options_in<Mma>(instruction).product;
  const Fragments in(instruction, product);
  std::array<const Tile*, most_a_tiles> a;
  std::array<const Tile*, most_b_tiles> b;
  for (unsigned i = 0; i < product.a_tiles(); ++i) a[i] = &tile_in(warp, in.a[i]);
  for (unsigned i = 0; i < product.b_tiles(); ++i) b[i] = &tile_in(warp, in.b[i]);
  multiply(product, a.data(), b.data(), in.c, in.d, warp);
}

// One column of tiles, each with one double in a lane. Every step along k is a fused multiply-add.
void run_mma_on_doubles(const Instruction& instruction, Warp& warp, Lanes lanes) {
  require_whole_warp(instruction, warp, lanes);
  const auto mma = options_in<Mma>(instruction);
  const Product& product = mma.product;
  const Fragments in(instruction, product);
  std::array<PerLane<double>, 4> d;
  std::fesetround(rounding_modes[mma.rounding]);
  for (unsigned i = 0; i < 2U * product.rows; ++i) {
    for (unsigned lane = 0; lane < warp_lanes; ++lane) {
      volatile double sum = warp.values<double>(in.c[i])[lane];  // so that it is rounded in this mode
      for (unsigned k = 0; k < 4U * product.depth; ++k) {
        const double a = warp.values<double>(in.a[product.tile_at(i / 2, k / 4, product.depth)])[lane / 4 * 4 + k % 4];
        const double b = warp.values<double>(in.b[k / 4])[(lane % 4 * 2 + i % 2) * 4 + k % 4];
        sum = std::fma(a, b, sum);
      }
      d[i][lane] = sum;
    }
  }
  std::fesetround(FE_TONEAREST);
  for (unsigned i = 0; i < 2U * product.rows; ++i) set_lanes(warp.values<double>(in.d[i]), d[i], lanes);
}

// Volta's m8n8k4 on halves is four products. Quad pair q is lanes 4q to 4q + 3, and the four that lie 16 above them.
class QuadPair {
 public:
  QuadPair(Warp& warp, unsigned number) : warp_(warp), number_(number) {}

  struct Place {
    unsigned lane;
    unsigned index;  // among that lane's elements
  };

  // A lane holds either a whole line, or one step along k of four lines.
  Place in_multiplicand(unsigned line, unsigned k, bool whole_lines) const {
    return whole_lines ? Place{lane(line, line % 4), k} : Place{lane(line, k), line % 4};
  }

  Place in_accumulator(unsigned row, unsigned column, Element element) const {
    if (element == Element::f16) return {lane(row, row % 4), column};
    return {lane(row, (row & 1) | (column & 2)), (row & 2) | (column & 5)};
  }

  float read(const Register* fragment, Element element, Place place) const {
    if (element == Element::f32) return warp_.values<float>(fragment[place.index])[place.lane];
    return from_half(tile_in(warp_, fragment[place.index / 2])[place.lane] >> place.index % 2 * 16);
  }

 private:
  unsigned lane(unsigned line, unsigned within_quad) const { return line / 4 * 16 + 4 * number_ + within_quad; }

  Warp& warp_;
  unsigned number_;
};

unsigned quad_pair_registers(Element accumulator) { return accumulator == Element::f16 ? 4 : 8; }

void run_mma_on_quad_pairs(const Instruction& instruction, Warp& warp, Lanes lanes) {
  require_whole_warp(instruction, warp, lanes);
  const auto mma = options_in<Mma>(instruction);
  const Product& product = mma.product;
  const unsigned results = quad_pair_registers(product.d);
  const Register* const a = &instruction.operands[results];
  std::array<Tile, 8> d{};
  for (unsigned i = 0; i < 4 * 8 * 8; ++i) {
    const QuadPair pair(warp, i / 64);
    const unsigned row = i / 8 % 8;
    const unsigned column = i % 8;
    float sum = 0;
    for (unsigned k = 0; k < 4; ++k) {
      sum += pair.read(a, Element::f16, pair.in_multiplicand(row, k, mma.a_by_rows)) *
             pair.read(a + 2, Element::f16, pair.in_multiplicand(column, k, !mma.b_by_rows));
    }
    sum += pair.read(a + 4, product.c, pair.in_accumulator(row, column, product.c));
    const auto [lane, index] = pair.in_accumulator(row, column, product.d);
    if (product.d == Element::f16) {
      d[index / 2][lane] |= std::uint32_t{to_half(sum)} << index % 2 * 16;
    } else {
      d[index][lane] = std::bit_cast<std::uint32_t>(sum);
    }
  }
  for (unsigned i = 0; i < results; ++i) tile_in(warp, instruction.operands[i]) = d[i];
}

struct RegisterCounts {
  unsigned d, a, b, c;
};

enum class Factors { as_written, swapped };

void emit_mma(Decoder& decoder, Handler handler, const Mma& mma, RegisterCounts counts, unsigned cost,
              Factors factors = Factors::as_written) {
  const Product& product = mma.product;
  const bool swapped = factors == Factors::swapped;
  std::vector<Register> sources = read_fragment(decoder, swapped ? 2 : 1, product.a, counts.a);
  for (const Register part : read_fragment(decoder, swapped ? 1 : 2, product.b, counts.b)) sources.push_back(part);
  for (const Register part : read_fragment(decoder, 3, product.c, counts.c)) sources.push_back(part);
  set_up(decoder.emit(handler, write_fragment(decoder, 0, product.d, counts.d), sources), mma, cost);
}

void emit_tiled(Decoder& decoder, Mma mma, const Shape& shape, Factors factors) {
  Product& product = mma.product;
  complete(product, shape, decoder);
  const RegisterCounts counts{product.accumulator_registers(product.d), product.a_tiles(), product.b_tiles(),
                              product.accumulator_registers(product.c)};
  if (product.a != Element::f64) return emit_mma(decoder, run_mma, mma, counts, product.cost(), factors);
  if (product.rows > 2 || product.columns > 1) throw UnknownForm{};
  mma.rounding = decoder.take_one_of({"rn", "rz", "rm", "rp"}).value_or(0);
  emit_mma(decoder, run_mma_on_doubles, mma, counts, 20 + 250 * product.a_tiles());
}

Mma take_layouts(Decoder& decoder) {
  Mma mma;
  mma.a_by_rows = take_row_major(decoder);
  mma.b_by_rows = take_row_major(decoder);
  return mma;
}

}  // namespace

void decode_mma(Decoder& decoder) {
  const Shape shape = take_shape(decoder);
  Mma mma = take_layouts(decoder);
  Product& product = mma.product;
  for (Element* element : {&product.d, &product.a, &product.b, &product.c}) *element = take_element(decoder);
  if (product.a == Element::f16 && shape.k == 4) {
    for (const Element sum : {product.c, product.d}) {
      if (sum != Element::f16 && sum != Element::f32) throw UnknownForm{};
    }
    const RegisterCounts counts{quad_pair_registers(product.d), 2, 2, quad_pair_registers(product.c)};
    return emit_mma(decoder, run_mma_on_quad_pairs, mma, counts, 2000);
  }
  if (!mma.a_by_rows || mma.b_by_rows) throw UnknownForm{};
  emit_tiled(decoder, mma, shape, Factors::as_written);
}

// The layouts say how the matrices lay in memory. In registers they are all alike.
void decode_wmma_mma(Decoder& decoder) {
  const Shape shape = take_shape(decoder);
  Mma mma = take_layouts(decoder);
  Product& product = mma.product;
  product.d = take_element(decoder);
  product.c = take_element(decoder);
  // Only the form for halves names no multiplicands.
  if (product.c != Element::f16 && product.c != Element::f32) {
    product.a = product.c;
    product.b = take_element(decoder);
    product.c = take_element(decoder);
  }
  if (shape.n != 32) return emit_tiled(decoder, mma, shape, Factors::as_written);
  // The hardware's products have 16 rows, so it computes the transpose of m8n32.
  std::swap(product.a, product.b);
  emit_tiled(decoder, mma, {shape.n, shape.m, shape.k}, Factors::swapped);
}

}  // namespace warplab::emulator::matrices
