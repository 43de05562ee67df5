// How the tensor cores' instructions spread a matrix over a warp.
//
// The unit is a tile of eight lines. A line is a row of A or of the accumulator, or a column of B. Lane 4g + t has the
// t-th quarter of line g. A multiplicand's tile is one register. An accumulator's has 8×8 sums, two in each lane.
//
// A's tiles and the accumulator's go down a band of 16 rows, then across it, and then to the next band. B's go along
// k, and then to the next eight columns.
//
//       A, 32×16     B, 16×16     accumulator, 16×16
//        0  2         0  2         0  2
//        1  3         1  3         1  3
//        4  6
//        5  7
#pragma once
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "grader/emulator/access.h"

namespace warplab::emulator::matrices {

enum class Element : std::uint8_t { f16, bf16, tf32, e4m3, e5m2, s8, u8, s4, u4, b1, f32, s32, f64 };

unsigned bits_of(Element element);

struct Shape {
  unsigned m = 0;
  unsigned n = 0;
  unsigned k = 0;  // 0 in the shape of a single matrix
};

// Each takes the first such modifier that is left, and throws UnknownForm if there is none.
Element take_element(Decoder& decoder);
Shape take_shape(Decoder& decoder);
// True for .row, and false for .col.
bool take_row_major(Decoder& decoder);

// The type of the registers that hold such elements.
inline Type register_type(Element element) { return element == Element::f64 ? types::f64 : types::b32; }
// Both throw UnknownForm if the operand has fewer registers. They leave out any more.
std::vector<Register> read_fragment(Decoder& decoder, std::size_t operand, Element element, unsigned registers);
std::vector<Register> write_fragment(Decoder& decoder, std::size_t operand, Element element, unsigned registers);

using Tile = PerLane<std::uint32_t>;

inline Tile& tile_in(Warp& warp, Register where) { return *reinterpret_cast<Tile*>(warp.values<std::uint32_t>(where)); }

// The lanes that name the lines of up to four tiles.
inline Lanes lanes_for_tiles(unsigned tiles) { return static_cast<Lanes>((std::uint64_t{1} << 8 * tiles) - 1); }

// For 8×8 elements of 16 bits.
Tile transposed(const Tile& tile);

[[noreturn]] void fail_for_missing_lanes(const Instruction& instruction, Warp& warp, Lanes lanes);

inline void require_whole_warp(const Instruction& instruction, Warp& warp, Lanes lanes) {
  if (lanes != all_lanes) fail_for_missing_lanes(instruction, warp, lanes);
}

// Makes an instruction wait for its whole warp, and gives it the options that its handler will ask for.
template <class Options>
void set_up(Instruction& instruction, const Options& options, unsigned cost) {
  static_assert(sizeof options <= sizeof instruction.options && std::is_trivially_copyable_v<Options>);
  std::memcpy(instruction.options.data(), &options, sizeof options);
  instruction.flow = Flow::whole_warp;
  instruction.cost = cost;
}

template <class Options>
Options options_in(const Instruction& instruction) {
  Options options;
  std::memcpy(static_cast<void*>(&options), instruction.options.data(), sizeof options);
  return options;
}

}  // namespace warplab::emulator::matrices
