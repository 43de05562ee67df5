// D = A · B + C for one warp. mma, wmma.mma and wgmma all come down to this.
#pragma once
#include "grader/emulator/matrices/fragments.h"

namespace warplab::emulator::matrices {

struct Product {
  Element a = Element::f16;
  Element b = Element::f16;
  Element c = Element::f32;
  Element d = Element::f32;
  // In tiles. The depth is along k.
  std::uint8_t rows = 0;
  std::uint8_t columns = 0;
  std::uint8_t depth = 0;
  bool saturates = false;
  bool negates = false;
  bool exclusive_or = false;  // single bits are combined by xor, and otherwise by and

  unsigned a_tiles() const { return rows * depth; }
  unsigned b_tiles() const { return columns * depth; }
  unsigned accumulator_registers(Element element) const { return rows * columns * (element == Element::f16 ? 1 : 2); }
  // Which of A's or the accumulator's tiles this is, if the matrix is `across` tiles wide.
  unsigned tile_at(unsigned row, unsigned column, unsigned across) const {
    return rows == 1 ? column : (row / 2 * across + column) * 2 + row % 2;
  }
  unsigned cost() const;
};

inline constexpr unsigned most_a_tiles = 8;
inline constexpr unsigned most_b_tiles = 64;

// Sets the sides, and takes the modifiers that say how integers are summed. Throws UnknownForm.
void complete(Product& product, const Shape& shape, Decoder& decoder);

// For all elements but f64. Without `c` it adds nothing. It reads all operands before it writes `d`.
void multiply(const Product& product, const Tile* const* a, const Tile* const* b, const Register* c, const Register* d,
              Warp& warp);

}  // namespace warplab::emulator::matrices
