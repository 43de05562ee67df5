// tex, tld4 and txq, on texture objects without mipmaps or layers.
#include "grader/emulator/textures.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "grader/emulator/access.h"
#include "grader/emulator/arithmetic/small_floats.h"

namespace warplab::emulator {
namespace texture_unit {
namespace {

using Addressing = Texture::Addressing;
using Channel = Texture::Channel;
using Texel = std::array<std::uint32_t, 4>;  // the bits of each channel's float or integer

constexpr std::int64_t outside = -1;
constexpr unsigned whole_weight = 256;  // the hardware keeps 8 bits of a coordinate's fraction

// The two texels that a coordinate lies between, along one axis.
struct Neighbours {
  std::array<std::int64_t, 2> texels{};
  unsigned second_weight = 0;
};

using Footprint = std::array<Neighbours, 3>;

// The hardware splits the whole weight along z, then x, then y, and rounds each time. Bit `axis` of `corner` chooses
// between the neighbours along that axis.
unsigned weight_of(const Footprint& footprint, unsigned corner) {
  unsigned weight = whole_weight;
  for (const unsigned axis : {2, 0, 1}) {
    const unsigned half = axis == 1 && (corner & 1) == 0 ? 127 : 128;
    const unsigned second = (weight * footprint[axis].second_weight + half) / whole_weight;
    weight = (corner >> axis & 1) != 0 ? second : weight - second;
  }
  return weight;
}

// In texels.
double position_of(const Texture& texture, unsigned axis, float coordinate) {
  if (!std::isnormal(coordinate) && !std::isinf(coordinate)) return 0;
  const double finite = std::clamp<double>(coordinate, -0x1p32, 0x1p32);
  if (!texture.normalized_coordinates) return finite;
  // It is cut to 21 bits after the point. That would not give a larger texture its 8 bits within a texel.
  const std::uint64_t size = texture.extent[axis];
  const auto steps = static_cast<double>(std::max<std::uint64_t>(1 << 21, std::bit_ceil(size) * whole_weight));
  return std::floor(finite * steps) / steps * static_cast<double>(size);
}

// What filtering makes of small texels has only 16 bits.
float filtered(const Texture& texture, double sum) {
  if (texture.channel_bytes == 4) return static_cast<float>(sum);
  if (texture.channel == Channel::floating) return from_half(to_format(formats::f16, sum, Rounding::nearest_away));
  const double steps = texture.channel == Channel::signed_integer ? 32767 : 65535;
  return static_cast<float>(std::round(std::max(sum, -1.0) * steps) / steps);
}

// Only normalized coordinates can wrap or be mirrored.
Addressing mode_of(const Texture& texture, unsigned axis) {
  const Addressing mode = texture.addressing[axis];
  return texture.normalized_coordinates || mode == Addressing::border ? mode : Addressing::clamp;
}

std::int64_t addressed(const Texture& texture, unsigned axis, std::int64_t index) {
  const auto size = static_cast<std::int64_t>(texture.extent[axis]);
  if (index >= 0 && index < size) return index;
  const Addressing mode = mode_of(texture, axis);
  if (mode == Addressing::border || size == 0) return outside;
  if (mode == Addressing::clamp) return index < 0 ? 0 : size - 1;
  const std::int64_t period = mode == Addressing::wrap ? size : 2 * size;
  const std::int64_t within = (index % period + period) % period;
  return within < size ? within : period - 1 - within;
}

Neighbours neighbours_of(const Texture& texture, unsigned axis, float coordinate, bool interpolates) {
  const double position = position_of(texture, axis, coordinate);
  if (!interpolates) return {{addressed(texture, axis, static_cast<std::int64_t>(std::floor(position)))}};
  // A texel's value belongs to its centre.
  const auto fixed = static_cast<std::int64_t>(std::floor((position - 0.5) * whole_weight + 0.5));
  const std::int64_t first = fixed >> 8;
  const std::array texels{addressed(texture, axis, first), addressed(texture, axis, first + 1)};
  const bool clamped = texels[0] == texels[1] && mode_of(texture, axis) == Addressing::clamp;
  return {texels, clamped ? 0 : static_cast<unsigned>(fixed & 255)};
}

// The lowest signed value lies just below -1. A filter takes it as it is.
std::uint32_t channel_at(const Texture& texture, const std::byte* bytes, bool for_filter) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, bytes, texture.channel_bytes);
  if (texture.channel_bytes == 4) return bits;
  if (texture.channel == Channel::floating) return std::bit_cast<std::uint32_t>(from_half(bits));
  const std::uint32_t top = 1U << (8 * texture.channel_bytes - 1);
  const bool is_signed = texture.channel == Channel::signed_integer;
  const auto value = static_cast<std::int32_t>(is_signed ? (bits ^ top) - top : bits);
  if (!texture.normalized_values) return value;
  const auto largest = static_cast<float>(is_signed ? top - 1 : 2 * top - 1);
  return std::bit_cast<std::uint32_t>(std::max(static_cast<float>(value) / largest, for_filter ? -2.0F : -1.0F));
}

// The lanes of one instruction that use the same texture.
struct Sampler {
  const Instruction& instruction;
  Warp& warp;
  const Texture& texture;
  bool filters;
  bool has_border;  // or else there are zeros outside
  PerLane<Footprint> footprints;

  void fetch(Lanes lanes, unsigned corner, PerLane<Texel>& texels) const {
    const unsigned bytes = texture.channels * texture.channel_bytes;
    Addresses addresses{};
    Lanes inside = 0;
    for_lanes(lanes, [&](unsigned lane) {
      const Footprint& footprint = footprints[lane];
      const std::int64_t x = footprint[0].texels[corner & 1];
      const std::int64_t y = footprint[1].texels[corner >> 1 & 1];
      const std::int64_t z = footprint[2].texels[corner >> 2];
      texels[lane] = {};
      if (std::min({x, y, z}) != outside) {
        addresses[lane] = texture.address + (z * texture.extent[1] + y) * texture.pitch + x * bytes;
        inside |= 1U << lane;
      } else if (has_border) {
        std::memcpy(texels[lane].data(), texture.border.data(), sizeof(float) * texture.channels);
      }
    });
    if (inside == 0) return;
    const Places places = reach(instruction, warp, inside, Space::global, addresses, bytes, Use::read);
    for_lanes(inside, [&](unsigned lane) {
      for (unsigned i = 0; i < texture.channels; ++i) {
        texels[lane][i] = channel_at(texture, places[lane] + i * texture.channel_bytes, filters);
      }
    });
  }

  void interpolate(Lanes lanes, unsigned axes, PerLane<Texel>& results) const {
    PerLane<std::array<double, 4>> sums{};
    for (unsigned corner = 0; corner < 1U << axes; ++corner) {
      PerLane<double> weights;
      Lanes needed = 0;
      for_lanes(lanes, [&](unsigned lane) {
        weights[lane] = static_cast<double>(weight_of(footprints[lane], corner)) / whole_weight;
        if (weights[lane] != 0) needed |= 1U << lane;
      });
      PerLane<Texel> texels;
      fetch(needed, corner, texels);
      for_lanes(needed, [&](unsigned lane) {
        for (unsigned i = 0; i < 4; ++i) sums[lane][i] += weights[lane] * std::bit_cast<float>(texels[lane][i]);
      });
    }
    for_lanes(lanes, [&](unsigned lane) {
      for (unsigned i = 0; i < 4; ++i)
        results[lane][i] = std::bit_cast<std::uint32_t>(filtered(texture, sums[lane][i]));
    });
  }

  // One channel of the four texels, anticlockwise from the lower left.
  void gather(Lanes lanes, unsigned channel, PerLane<Texel>& results) const {
    constexpr std::array<unsigned, 4> corners{2, 3, 1, 0};
    for (unsigned i = 0; i < 4; ++i) {
      PerLane<Texel> texels;
      fetch(lanes, corners[i], texels);
      for_lanes(lanes, [&](unsigned lane) { results[lane][i] = texels[lane][channel]; });
    }
  }
};

// Calls `work` with each texture that the lanes name, and with the lanes that name it.
template <class Work>
void for_textures(const Instruction& instruction, Warp& warp, Lanes lanes, Register where, Work work) {
  const std::uint64_t* const handles = warp.values<std::uint64_t>(where);
  while (lanes != 0) {
    const unsigned first = std::countr_zero(lanes);
    Lanes alike = 0;
    for_lanes(lanes, [&](unsigned lane) { alike |= Lanes{handles[lane] == handles[first]} << lane; });
    const Texture* const texture = texture_named(warp, handles[first]);
    if (texture == nullptr) {
      fail(instruction, warp, first, Kind::undefined_behavior,
           "use of a texture object that was never created, or has been destroyed");
    }
    work(*texture, alike);
    lanes &= ~alike;
  }
}

struct Lookup {
  std::uint32_t axes;
  std::uint32_t integer_coordinates;
  std::uint32_t gathered_channel;
};

constexpr std::uint32_t no_gather = 4;

// The operands are four results, the texture, and a coordinate for each axis.
void run_lookup(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const Lookup lookup{instruction.options[0], instruction.options[1], instruction.options[2]};
  const Register* const coordinates = &instruction.operands[5];
  const bool gathers = lookup.gathered_channel != no_gather;
  PerLane<Texel> results{};
  for_textures(instruction, warp, lanes, instruction.operands[4], [&](const Texture& texture, Lanes alike) {
    const bool interpolates =
        texture.interpolates && !gathers && !texture.linear_memory && lookup.integer_coordinates == 0;
    Sampler sampler{instruction, warp, texture, interpolates, lookup.integer_coordinates == 0 && !texture.linear_memory,
                    {}};
    for_lanes(alike, [&](unsigned lane) {
      Footprint& footprint = sampler.footprints[lane];
      for (unsigned axis = 0; axis < lookup.axes; ++axis) {
        if (lookup.integer_coordinates != 0) {
          const std::int64_t index = warp.values<std::int32_t>(coordinates[axis])[lane];
          footprint[axis].texels[0] = static_cast<std::uint64_t>(index) < texture.extent[axis] ? index : outside;
        } else {
          const float coordinate = warp.values<float>(coordinates[axis])[lane];
          footprint[axis] = neighbours_of(texture, axis, coordinate, interpolates || gathers);
        }
      }
      // One dimension is a single row, read at its upper edge. A border above it is mixed in.
      if (lookup.axes == 1 && interpolates) footprint[1] = neighbours_of(texture, 1, 0, true);
    });
    if (gathers) return sampler.gather(alike, lookup.gathered_channel, results);
    if (interpolates) return sampler.interpolate(alike, std::max(lookup.axes, 2U), results);
    sampler.fetch(alike, 0, results);
  });
  for (unsigned i = 0; i < 4; ++i) {
    auto* const result = warp.values<std::uint32_t>(instruction.operands[i]);
    for_lanes(lanes, [&](unsigned lane) { result[lane] = results[lane][i]; });
  }
}

const Operand& bracketed(const Operand& operand, std::size_t parts) {
  if (operand.is != Operand::Is::address || operand.parts.size() != parts) throw UnknownForm{};
  return operand;
}

void emit_lookup(Decoder& decoder, std::uint32_t gathered_channel, std::size_t operands) {
  const auto geometry = decoder.take_one_of({"1d", "2d", "3d"});
  if (!geometry || !decoder.take("v4") || decoder.operand_count() != operands) throw UnknownForm{};
  const Type result = decoder.take_type();
  const Type coordinate = decoder.take_type();
  if (result.bytes() != 4 || coordinate.bytes() != 4 || decoder.operand(0).is != Operand::Is::group)
    throw UnknownForm{};
  const Lookup lookup{*geometry + 1, coordinate.integer(), gathered_channel};

  const Operand& place = bracketed(decoder.operand(1), 2);
  const Operand& given = place.parts[1];
  const std::vector<Operand> parts = given.is == Operand::Is::group ? given.parts : std::vector{given};
  if (parts.size() < lookup.axes) throw UnknownForm{};
  std::vector<Register> sources{decoder.read(place.parts[0], types::b64)};
  for (unsigned i = 0; i < lookup.axes; ++i) {
    sources.push_back(decoder.read(parts[i], coordinate));
  }
  const std::vector<Register> results = decoder.write_all(decoder.operand(0), result);
  if (results.size() != 4) throw UnknownForm{};
  Instruction& instruction = decoder.emit(run_lookup, results, sources);
  instruction.options = {lookup.axes, lookup.integer_coordinates, lookup.gathered_channel};
  instruction.cost = 150 + 150 * lookup.axes;
}

// With one level of detail, a level and gradients choose nothing.
void decode_tex(Decoder& decoder) {
  const unsigned more_operands = decoder.take_one_of({"base", "level", "grad"}).value_or(0);
  emit_lookup(decoder, no_gather, 2 + more_operands);
}

void decode_tld4(Decoder& decoder) {
  const auto channel = decoder.take_one_of({"r", "g", "b", "a"});
  if (!channel) throw UnknownForm{};
  emit_lookup(decoder, *channel, 2);
}

void run_query(const Instruction& instruction, Warp& warp, Lanes lanes) {
  PerLane<std::uint32_t> sizes{};
  for_textures(instruction, warp, lanes, instruction.operands[1], [&](const Texture& texture, Lanes alike) {
    for_lanes(alike, [&](unsigned lane) { sizes[lane] = texture.extent[instruction.options[0]]; });
  });
  set_lanes(warp.values<std::uint32_t>(instruction.operands[0]), sizes, lanes);
}

void decode_txq(Decoder& decoder) {
  const auto axis = decoder.take_one_of({"width", "height", "depth"});
  if (!axis || !decoder.take("b32")) throw UnknownForm{};
  const Register texture = decoder.read(bracketed(decoder.operand(1), 1).parts[0], types::b64);
  Instruction& query = decoder.emit(run_query, {decoder.write(0, types::b32)}, {texture});
  query.options[0] = *axis;
  query.cost = 20;
}

}  // namespace
}  // namespace texture_unit

void add_textures(Families& families) {
  families["tex"] = texture_unit::decode_tex;
  families["tld4"] = texture_unit::decode_tld4;
  families["txq"] = texture_unit::decode_txq;
}

}  // namespace warplab::emulator
