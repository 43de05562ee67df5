// wmma.load and wmma.store. PTX does not say which lane gets which element, but programs rely on it, so a fragment is
// laid out as GPUs since Turing do: in the tiles of fragments.h. One of halves repeats itself to fill eight registers.
#include <algorithm>

#include "grader/emulator/matrices/fragments.h"
#include "grader/emulator/matrices/opcodes.h"

namespace warplab::emulator::matrices {
namespace {

struct Fragment {
  Space space = Space::generic;
  Element element = Element::f16;
  std::uint8_t lines = 0;
  std::uint8_t length = 0;        // of a line, in elements
  std::uint8_t run = 0;           // the elements that a lane has of each tile
  std::uint8_t band = 1;          // in tiles
  bool lines_contiguous = false;  // in memory; otherwise the stride leads along a line
  bool by_ldmatrix = false;

  unsigned tiles() const { return lines / 8 * (length / (4 * run)); }
  unsigned registers() const { return tiles() * run * bits_of(element) / (8 * register_type(element).bytes()); }
};

// The matrix in memory, and the operands that say where it is: the last two.
class Matrix {
 public:
  Matrix(const Instruction& instruction, Warp& warp)
      : instruction_(instruction),
        warp_(warp),
        fragment_(options_in<Fragment>(instruction)),
        bits_(bits_of(fragment_.element)),
        base_(warp.values<std::uint64_t>(instruction.operands.end()[-2])[0] + instruction.offset),
        stride_(warp.values<std::int32_t>(instruction.operands.back())[0]) {
    const std::uint64_t* const bases = warp.values<std::uint64_t>(instruction.operands.end()[-2]);
    const std::int32_t* const strides = warp.values<std::int32_t>(instruction.operands.back());
    for (unsigned lane = 1; lane < warp_lanes; ++lane) {
      if (bases[lane] == bases[0] && strides[lane] == strides[0]) continue;
      fail(instruction, warp, lane, Kind::undefined_behavior,
           "the lanes of a warp give different pointers or strides for one fragment",
           "a fragment belongs to a whole warp, so its address may depend on the warp's number but not on the lane's.");
    }
  }

  // Goes through the pieces of the fragment that are contiguous in memory. `copy` gets a piece's bytes in a register,
  // its bytes in memory, and their number.
  template <class Copy>
  void for_pieces(Use use, Copy copy) const {
    const unsigned register_bytes = register_type(fragment_.element).bytes();
    const unsigned elements = fragment_.lines_contiguous ? fragment_.run : 1;
    const unsigned bytes = elements * bits_ / 8;
    const unsigned step = std::min(bytes, register_bytes);
    const unsigned count = fragment_.tiles() * fragment_.run;
    for (unsigned index = 0; index < count; index += elements) {
      const Corner corner = corner_of(index / fragment_.run);
      Addresses addresses;
      for (unsigned lane = 0; lane < warp_lanes; ++lane) {
        addresses[lane] =
            address_of(corner.line + lane / 4, corner.along + lane % 4 * fragment_.run + index % fragment_.run);
      }
      const Places places = reach(instruction_, warp_, all_lanes, fragment_.space, addresses, bytes, use);
      for (unsigned done = 0; done < bytes; done += step) {
        const unsigned byte = index * bits_ / 8 + done;
        auto* const held = reinterpret_cast<std::byte*>(&tile_in(warp_, instruction_.operands[byte / register_bytes]));
        for (unsigned lane = 0; lane < warp_lanes; ++lane) {
          copy(held + lane * register_bytes + byte % register_bytes, places[lane] + done, step);
        }
      }
    }
  }

  // Up to four tiles a request, with the alignment and the bank conflicts that follow from that.
  void load_as_ldmatrix() const {
    for (unsigned first = 0; first < fragment_.tiles(); first += 4) {
      const unsigned count = std::min(4U, fragment_.tiles() - first);
      Addresses addresses{};
      for (unsigned lane = 0; lane < 8 * count; ++lane) {
        const auto [line, along] = corner_of(first + lane / 8);
        addresses[lane] =
            fragment_.lines_contiguous ? address_of(line + lane % 8, along) : address_of(line, along + lane % 8);
      }
      const Lanes lanes = lanes_for_tiles(count);
      const Places places = reach(instruction_, warp_, lanes, fragment_.space, addresses, 16, Use::read);
      for (unsigned i = 0; i < count; ++i) {
        Tile& tile = tile_in(warp_, instruction_.operands[first + i]);
        for (unsigned line = 0; line < 8; ++line) std::memcpy(&tile[4 * line], places[8 * i + line], 16);
        if (!fragment_.lines_contiguous) tile = transposed(tile);
      }
    }
  }

 private:
  struct Corner {
    unsigned line;
    unsigned along;
  };

  Corner corner_of(unsigned tile) const {
    const unsigned across = fragment_.length / (4 * fragment_.run);
    const unsigned band = fragment_.band;
    return {(tile / (band * across) * band + tile % band) * 8, tile / band % across * 4 * fragment_.run};
  }

  std::uint64_t address_of(unsigned line, unsigned along) const {
    const std::int64_t index = fragment_.lines_contiguous ? line * stride_ + along : along * stride_ + line;
    return base_ + (index * bits_ >> 3);
  }

  const Instruction& instruction_;
  Warp& warp_;
  Fragment fragment_;
  unsigned bits_;
  std::uint64_t base_;
  std::int64_t stride_;
};

void copy_piece(std::byte* to, const std::byte* from, unsigned bytes) {
  if (bytes == 4) {
    std::memcpy(to, from, 4);  // the usual size, which the compiler makes a single move
  } else {
    for (unsigned i = 0; i < bytes; ++i) to[i] = from[i];
  }
}

void run_wmma_load(const Instruction& instruction, Warp& warp, Lanes lanes) {
  require_whole_warp(instruction, warp, lanes);
  const auto fragment = options_in<Fragment>(instruction);
  const Matrix matrix(instruction, warp);
  if (fragment.by_ldmatrix) {
    matrix.load_as_ldmatrix();
  } else {
    matrix.for_pieces(Use::read, [](std::byte* held, std::byte* place, unsigned n) { copy_piece(held, place, n); });
  }
  const unsigned distinct = fragment.registers();
  for (unsigned i = distinct; i < instruction.operands.size() - 2; ++i) {
    tile_in(warp, instruction.operands[i]) = tile_in(warp, instruction.operands[i - distinct]);
  }
}

void run_wmma_store(const Instruction& instruction, Warp& warp, Lanes lanes) {
  require_whole_warp(instruction, warp, lanes);
  const Matrix matrix(instruction, warp);
  matrix.for_pieces(Use::write, [](std::byte* held, std::byte* place, unsigned n) { copy_piece(place, held, n); });
}

enum class Role : std::uint8_t { a, b, accumulator };

Fragment take_fragment(Decoder& decoder, Role role) {
  const Shape shape = take_shape(decoder);
  const bool row_major = take_row_major(decoder);
  const Element element = take_element(decoder);
  const unsigned bits = bits_of(element);
  // The hardware computes the transpose of m8n32, in which A and B change places.
  const bool swapped = shape.n == 32;
  const bool lines_are_rows = role == Role::a || (role == Role::accumulator && !swapped);
  const unsigned lines = lines_are_rows ? shape.m : shape.n;
  const unsigned length = role != Role::accumulator ? shape.k : swapped ? shape.m : shape.n;
  const unsigned run = role == Role::accumulator ? 2 : std::max(1U, 32 / bits);
  const bool banded = lines > 8 && role != (swapped ? Role::a : Role::b);
  const bool contiguous = row_major == lines_are_rows;
  const bool whole_tiles = std::has_single_bit(lines) && length != 0 && length % (4 * run) == 0;
  if (!whole_tiles || lines > 32 || length > 128 || (bits < 8 && !contiguous)) throw UnknownForm{};
  if (role == Role::accumulator && bits < 16) throw UnknownForm{};

  Fragment fragment{decoder.take_space(), element};
  fragment.lines = lines;
  fragment.length = length;
  fragment.run = run;
  fragment.band = banded ? 2 : 1;
  fragment.lines_contiguous = contiguous;
  fragment.by_ldmatrix = fragment.space == Space::shared && role != Role::accumulator && bits == 16;
  return fragment;
}

void emit_transfer(Decoder& decoder, Handler handler, const Fragment& fragment, const Operand& pointer,
                   const std::vector<Register>& results, std::vector<Register> sources) {
  const Decoder::Address address = decoder.address(pointer);
  const unsigned packed_stride = fragment.lines_contiguous ? fragment.length : fragment.lines;
  sources.push_back(address.base);
  sources.push_back(decoder.operand_count() > 2 ? decoder.read(2, types::s32)
                                                : decoder.constant(packed_stride, types::s32));
  Instruction& transfer = decoder.emit(handler, results, sources);
  transfer.offset = address.offset;
  const unsigned requests = fragment.tiles() * (fragment.lines_contiguous ? 1 : fragment.run);
  set_up(transfer, fragment, 20 + (fragment.by_ldmatrix ? 20 * fragment.tiles() : 60 * requests));
}

}  // namespace

void decode_wmma_load(Decoder& decoder) {
  const auto role = decoder.take_one_of({"a", "b", "c"});
  if (!role) throw UnknownForm{};
  const Fragment fragment = take_fragment(decoder, static_cast<Role>(*role));
  const std::vector<Register> results = decoder.write_all(decoder.operand(0), register_type(fragment.element));
  const bool may_repeat = fragment.element == Element::f16 && results.size() > fragment.registers();
  if (results.size() != fragment.registers() && !may_repeat) throw UnknownForm{};
  emit_transfer(decoder, run_wmma_load, fragment, decoder.operand(1), results, {});
}

void decode_wmma_store(Decoder& decoder) {
  decoder.take("d");
  const Fragment fragment = take_fragment(decoder, Role::accumulator);
  emit_transfer(decoder, run_wmma_store, fragment, decoder.operand(0), {},
                read_fragment(decoder, 1, fragment.element, fragment.registers()));
}

}  // namespace warplab::emulator::matrices
