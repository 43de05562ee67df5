#include "grader/emulator/matrices/fragments.h"

#include <algorithm>
#include <charconv>

namespace warplab::emulator::matrices {
namespace {

// Takes the first modifier that is one of these, since the order says which matrix it is meant for.
unsigned take_first_of(Decoder& decoder, std::initializer_list<std::string_view> names) {
  for (const std::string_view modifier : decoder.modifiers_left()) {
    const auto* const found = std::find(names.begin(), names.end(), modifier);
    if (found == names.end()) continue;
    decoder.take(modifier);
    return found - names.begin();
  }
  throw UnknownForm{};
}

// Reads a side, such as the "n8" of "m16n8k16", from the front of the text. Returns 0 if it is not there.
unsigned take_side(std::string_view& text, char letter) {
  if (!text.starts_with(letter)) return 0;
  std::uint16_t side = 0;
  text.remove_prefix(std::from_chars(text.data() + 1, text.data() + text.size(), side).ptr - text.data());
  return side;
}

std::vector<Register> first_of(std::vector<Register> all, unsigned count) {
  if (all.size() < count) throw UnknownForm{};
  all.resize(count);
  return all;
}

}  // namespace

unsigned bits_of(Element element) {
  static constexpr std::array<std::uint8_t, 13> bits{16, 16, 32, 8, 8, 8, 8, 4, 4, 1, 32, 32, 64};
  return bits[static_cast<unsigned>(element)];
}

Element take_element(Decoder& decoder) {
  return static_cast<Element>(take_first_of(
      decoder, {"f16", "bf16", "tf32", "e4m3", "e5m2", "s8", "u8", "s4", "u4", "b1", "f32", "s32", "f64"}));
}

bool take_row_major(Decoder& decoder) { return take_first_of(decoder, {"row", "col"}) == 0; }

Shape take_shape(Decoder& decoder) {
  for (const std::string_view modifier : decoder.modifiers_left()) {
    std::string_view rest = modifier;
    const Shape shape{take_side(rest, 'm'), take_side(rest, 'n'), take_side(rest, 'k')};
    if (shape.m == 0 || shape.n == 0 || !rest.empty()) continue;
    if (shape.m % 8 != 0 || shape.n % 8 != 0 || std::max({shape.m, shape.n, shape.k}) > 256) break;
    decoder.take(modifier);
    return shape;
  }
  throw UnknownForm{};
}

std::vector<Register> read_fragment(Decoder& decoder, std::size_t operand, Element element, unsigned registers) {
  return first_of(decoder.read_all(decoder.operand(operand), register_type(element)), registers);
}

std::vector<Register> write_fragment(Decoder& decoder, std::size_t operand, Element element, unsigned registers) {
  return first_of(decoder.write_all(decoder.operand(operand), register_type(element)), registers);
}

Tile transposed(const Tile& tile) {
  const auto from = std::bit_cast<std::array<std::uint16_t, 64>>(tile);
  std::array<std::uint16_t, 64> to;
  for (unsigned row = 0; row < 8; ++row) {
    for (unsigned column = 0; column < 8; ++column) to[8 * row + column] = from[8 * column + row];
  }
  return std::bit_cast<Tile>(to);
}

void fail_for_missing_lanes(const Instruction& instruction, Warp& warp, Lanes lanes) {
  fail(instruction, warp, std::countr_zero(lanes), Kind::undefined_behavior,
       "only " + std::to_string(std::popcount(lanes)) + " of a warp's 32 lanes execute a matrix instruction",
       "each lane holds a part of every matrix, so all 32 must take part.");
}

}  // namespace warplab::emulator::matrices
