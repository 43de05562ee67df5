// ldmatrix, stmatrix and movmatrix, which move tiles of 8×8 elements of 16 bits. Lane 8i + g names line g of tile i.
#include "grader/emulator/matrices/fragments.h"
#include "grader/emulator/matrices/opcodes.h"

namespace warplab::emulator::matrices {
namespace {

constexpr unsigned line_bytes = 16;

struct TileMove {
  Space space = Space::generic;
  std::uint8_t tiles = 1;
  bool transposes = false;
};

// The operands are the tiles, and then the address.
Places reach_lines(const Instruction& instruction, Warp& warp, const TileMove& move, Use use) {
  const std::uint64_t* const base = warp.values<std::uint64_t>(instruction.operands[move.tiles]);
  Addresses addresses;
  for (unsigned lane = 0; lane < warp_lanes; ++lane) addresses[lane] = base[lane] + instruction.offset;
  return reach(instruction, warp, lanes_for_tiles(move.tiles), move.space, addresses, line_bytes, use);
}

void run_ldmatrix(const Instruction& instruction, Warp& warp, Lanes lanes) {
  require_whole_warp(instruction, warp, lanes);
  const auto move = options_in<TileMove>(instruction);
  const Places lines = reach_lines(instruction, warp, move, Use::read);
  for (unsigned i = 0; i < move.tiles; ++i) {
    Tile& tile = tile_in(warp, instruction.operands[i]);
    for (unsigned line = 0; line < 8; ++line) std::memcpy(&tile[4 * line], lines[8 * i + line], line_bytes);
    if (move.transposes) tile = transposed(tile);
  }
}

void run_stmatrix(const Instruction& instruction, Warp& warp, Lanes lanes) {
  require_whole_warp(instruction, warp, lanes);
  const auto move = options_in<TileMove>(instruction);
  const Places lines = reach_lines(instruction, warp, move, Use::write);
  for (unsigned i = 0; i < move.tiles; ++i) {
    Tile tile = tile_in(warp, instruction.operands[i]);
    if (move.transposes) tile = transposed(tile);
    for (unsigned line = 0; line < 8; ++line) std::memcpy(lines[8 * i + line], &tile[4 * line], line_bytes);
  }
}

void run_movmatrix(const Instruction& instruction, Warp& warp, Lanes lanes) {
  require_whole_warp(instruction, warp, lanes);
  tile_in(warp, instruction.operands[0]) = transposed(tile_in(warp, instruction.operands[1]));
}

TileMove take_tile_move(Decoder& decoder) {
  if (!decoder.take("m8n8") || !decoder.take("b16")) throw UnknownForm{};
  const auto tiles = static_cast<std::uint8_t>(1U << decoder.take_one_of({"x1", "x2", "x4"}).value_or(0));
  return {decoder.take_space(), tiles, decoder.take("trans")};
}

unsigned cost_of(const TileMove& move) { return 15 + move.tiles * (move.transposes ? 20 : 12); }

}  // namespace

void decode_ldmatrix(Decoder& decoder) {
  const TileMove move = take_tile_move(decoder);
  const Decoder::Address address = decoder.address(decoder.operand(1));
  Instruction& load = decoder.emit(run_ldmatrix, write_fragment(decoder, 0, Element::f16, move.tiles), {address.base});
  load.offset = address.offset;
  set_up(load, move, cost_of(move));
}

void decode_stmatrix(Decoder& decoder) {
  const TileMove move = take_tile_move(decoder);
  const Decoder::Address address = decoder.address(decoder.operand(0));
  std::vector<Register> sources = read_fragment(decoder, 1, Element::f16, move.tiles);
  sources.push_back(address.base);
  Instruction& store = decoder.emit(run_stmatrix, {}, sources);
  store.offset = address.offset;
  set_up(store, move, cost_of(move));
}

void decode_movmatrix(Decoder& decoder) {
  const TileMove move = take_tile_move(decoder);
  if (!move.transposes) throw UnknownForm{};
  const Register source = decoder.read(1, types::b32);
  set_up(decoder.emit(run_movmatrix, {decoder.write(0, types::b32)}, {source}), move, 8);
}

}  // namespace warplab::emulator::matrices
