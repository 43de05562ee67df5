// Hopper's products of a warpgroup. Each of its four warps computes its own 16 rows as soon as it comes to the
// instruction. The race checks treat its reads as lasting until their group is waited for.
#include <algorithm>

#include "grader/emulator/matrices/opcodes.h"
#include "grader/emulator/matrices/product.h"

namespace warplab::emulator::matrices {
namespace {

// Where a multiplicand lies in shared memory. A tile is eight rows of 16 bytes, which PTX calls a core matrix.
class Descriptor {
 public:
  Descriptor(std::uint64_t bits, bool transposed)
      : start_(field(bits, 0)),
        leading_(field(bits, 16)),
        stride_(field(bits, 32)),
        base_(bits >> 49 & 7),
        swizzle_(bits >> 62 == 0 ? 1 : 16 >> (bits >> 62)),
        transposed_(transposed) {}

  // Of the tile that has lines 8 * `lines` and up, at step `step` along k.
  std::uint32_t offset_of_row(unsigned lines, unsigned step, unsigned row) const {
    const std::uint32_t plain = start_ + offset_of_tile(lines, step) + 16 * swizzle_ * row;
    return (plain ^ ((plain / 128 - base_) & (swizzle_ - 1)) * 16) & 0x3ffff;
  }

  bool transposed() const { return transposed_; }

 private:
  static std::uint32_t field(std::uint64_t bits, unsigned first) { return (bits >> first & 0x3fff) * 16; }

  std::uint32_t offset_of_tile(unsigned lines, unsigned step) const {
    if (swizzle_ == 1) return lines * stride_ + step * leading_;
    if (!transposed_) return lines * stride_ + step * 16;
    return lines / swizzle_ * leading_ + lines % swizzle_ * 16 + step * stride_;
  }

  std::uint32_t start_;
  std::uint32_t leading_;
  std::uint32_t stride_;
  std::uint32_t base_;
  std::uint32_t swizzle_;  // the tiles whose rows lie side by side, and are shuffled
  bool transposed_;
};

// Reads two steps along k for each eight lines, in the order of B's tiles.
void read_tiles(const Instruction& instruction, Warp& warp, const Descriptor& descriptor, unsigned first_lines,
                unsigned count, Tile* tiles) {
  for (unsigned first = 0; first < count; first += 4) {
    const unsigned rows = 8 * std::min(4U, count - first);
    Addresses addresses{};
    for (unsigned lane = 0; lane < rows; ++lane) {
      const unsigned tile = first + lane / 8;
      addresses[lane] = shared_address(warp, descriptor.offset_of_row(first_lines + tile / 2, tile % 2, lane % 8));
    }
    const Lanes lanes = lanes_for_tiles(rows / 8);
    const Places places = reach(instruction, warp, lanes, Space::shared, addresses, 16, Use::async_read);
    for (unsigned lane = 0; lane < rows; ++lane) std::memcpy(&tiles[first + lane / 8][lane % 8 * 4], places[lane], 16);
  }
  if (descriptor.transposed()) std::transform(tiles, tiles + count, tiles, transposed);
}

struct Wgmma {
  Product product;
  bool a_in_registers = false;
  bool a_transposed = false;
  bool b_transposed = false;
};

// The operands are D; A's four registers or its descriptor; B's descriptor; whether to add D; and D again, if it may.
void run_wgmma(const Instruction& instruction, Warp& warp, Lanes lanes) {
  require_whole_warp(instruction, warp, lanes);
  const auto wgmma = options_in<Wgmma>(instruction);
  const Product& product = wgmma.product;
  const Register* const d = instruction.operands.data();
  const Register* next = d + product.accumulator_registers(product.d);

  std::array<Tile, 4> a_tiles;
  std::array<const Tile*, 4> a{&a_tiles[0], &a_tiles[2], &a_tiles[1], &a_tiles[3]};
  if (wgmma.a_in_registers) {
    for (const Tile*& tile : a) tile = &tile_in(warp, *next++);
  } else {
    const Descriptor descriptor(warp.values<std::uint64_t>(*next++)[0], wgmma.a_transposed);
    read_tiles(instruction, warp, descriptor, warp.number % 4 * 2, 4, a_tiles.data());
  }

  std::array<Tile, most_b_tiles> b_tiles;
  std::array<const Tile*, most_b_tiles> b;
  const Descriptor descriptor(warp.values<std::uint64_t>(*next++)[0], wgmma.b_transposed);
  read_tiles(instruction, warp, descriptor, 0, product.b_tiles(), b_tiles.data());
  for (unsigned i = 0; i < product.b_tiles(); ++i) b[i] = &b_tiles[i];

  const bool adds = warp.values<std::uint32_t>(*next++)[0] != 0;
  multiply(product, a.data(), b.data(), adds ? next : nullptr, d, warp);
}

std::int64_t immediate(const Decoder& decoder, std::size_t index) {
  const Operand& operand = decoder.operand(index);
  if (operand.is != Operand::Is::integer) throw UnknownForm{};
  return static_cast<std::int64_t>(operand.value);
}

void decode_mma_async(Decoder& decoder) {
  const Shape shape = take_shape(decoder);
  Wgmma wgmma;
  Product& product = wgmma.product;
  for (Element* element : {&product.d, &product.a, &product.b}) *element = take_element(decoder);
  product.c = product.d;
  complete(product, {16, shape.n, shape.k}, decoder);
  if (shape.m != 64 || product.depth != 2 || product.a == Element::f64) throw UnknownForm{};

  wgmma.a_in_registers = decoder.operand(1).is == Operand::Is::group;
  if (product.d != Element::s32) product.negates = (immediate(decoder, 4) == 1) != (immediate(decoder, 5) == 1);
  if (bits_of(product.a) == 16) {
    wgmma.a_transposed = !wgmma.a_in_registers && immediate(decoder, 6) != 0;
    wgmma.b_transposed = immediate(decoder, wgmma.a_in_registers ? 6 : 7) != 0;
  }

  const unsigned sums = product.accumulator_registers(product.d);
  std::vector<Register> sources =
      wgmma.a_in_registers ? read_fragment(decoder, 1, product.a, 4) : std::vector{decoder.read(1, types::b64)};
  sources.push_back(decoder.read(2, types::b64));
  sources.push_back(decoder.read(3, types::pred));
  for (const Register sum : read_fragment(decoder, 0, product.d, sums)) sources.push_back(sum);
  // The first product of a loop usually adds nothing, and is given sums that have never been set.
  set_up(decoder.emit_move(run_wgmma, write_fragment(decoder, 0, product.d, sums), sources), wgmma,
         product.cost() + 20 * (4 + product.b_tiles()));
}

// The products are complete at once, so there is nothing for a fence to order.
void run_fence(const Instruction& instruction, Warp& warp, Lanes lanes) {
  require_whole_warp(instruction, warp, lanes);
}

void run_commit_group(const Instruction& instruction, Warp& warp, Lanes lanes) {
  require_whole_warp(instruction, warp, lanes);
  commit_reads(warp);
}

void run_wait_group(const Instruction& instruction, Warp& warp, Lanes lanes) {
  require_whole_warp(instruction, warp, lanes);
  await_reads(warp, options_in<unsigned>(instruction));
}

}  // namespace

void decode_wgmma(Decoder& decoder) {
  if (decoder.take("mma_async")) return decode_mma_async(decoder);
  const auto which = decoder.take_one_of({"fence", "commit_group", "wait_group"});
  if (!which) throw UnknownForm{};
  const Handler handler = std::array{run_fence, run_commit_group, run_wait_group}[*which];
  const unsigned groups_left = handler == run_wait_group ? immediate(decoder, 0) : 0;
  set_up(decoder.emit(handler, {}, {}), groups_left, 2);
}

}  // namespace warplab::emulator::matrices
