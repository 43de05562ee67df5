#include "tests/instructions/operands.h"

#include <algorithm>
#include <array>
#include <map>

namespace warplab::instructions {
namespace {

using emulator::FloatFormat;
using Values = std::vector<std::uint64_t>;

// Each list of edges begins with so many, of which all pairs are tried.
constexpr unsigned core_edges = 5;

std::uint64_t ones(unsigned count) { return count >= 64 ? UINT64_MAX : (std::uint64_t{1} << count) - 1; }

Values integer_edges(unsigned bits) {
  Values edges{0, 1, UINT64_MAX, ones(bits - 1), ~ones(bits - 1), 2, ~ones(1)};
  for (const unsigned width : {7, 8, 15, 16, 23, 24, 31, 32, 53}) {
    if (width + 1 < bits) edges.insert(edges.end(), {ones(width), ones(width) + 1, ones(width) + 2, ~ones(width)});
  }
  return edges;
}

// Of the value (1 + 2^-digit) * 2^exponent, as far as the format has it. The emulator's rounding has no part in this.
std::uint64_t float_near(const FloatFormat& format, int exponent, int digit = 64) {
  const int biased = exponent + format.bias();
  if (biased < 1 || biased > 2 * format.bias()) return format.one() + format.smallest_normal() / 4;
  return biased * format.smallest_normal() + (digit <= format.fraction_bits ? format.smallest_normal() >> digit : 0);
}

Values float_edges(const FloatFormat& format) {
  const std::uint64_t minus = format.sign(), normal = format.smallest_normal();
  Values edges{0, minus, format.infinity(), format.infinity() + normal / 2 + 5, minus | (normal - 1)};
  edges.insert(edges.end(), {minus | format.infinity(), minus | (format.infinity() + 3), 1, normal, format.largest(),
                             minus | format.largest(), format.one(), minus | format.one(), format.one() + 1});
  // The ends of the ranges of integers and of smaller floats.
  for (const int exponent : {-150, -126, -25, -14, -1, 7, 8, 15, 16, 31, 32, 63, 64, 128}) {
    const std::uint64_t power = float_near(format, exponent);
    edges.insert(edges.end(), {power, power - 1, minus | power});
  }
  // Ties, for integers and for each smaller float.
  for (const int digit : {1, 2, 3, 4, 8, 11, 24}) edges.push_back(float_near(format, digit == 2 ? 1 : 0, digit));
  return edges;
}

std::uint64_t random_float(const FloatFormat& format, std::mt19937_64& random) {
  const std::uint64_t bits = random(), shape = random() % 4;
  if (shape == 0) return bits;
  const int spread = shape == 1 ? 34 : 5;
  const int exponent = static_cast<int>(random() % (2 * spread)) - spread;
  // A short fraction makes ties.
  const unsigned zeros = shape == 3 ? random() % format.fraction_bits : 0;
  return float_near(format, exponent) | (bits & (format.sign() | (ones(format.fraction_bits) & ~ones(zeros))));
}

std::uint64_t random_integer(unsigned bits, std::mt19937_64& random) {
  const std::uint64_t value = random(), shape = random() % 5;
  if (shape < 2) return value;
  if (shape == 2) {
    std::uint64_t bytes = 0;
    for (unsigned at = 0; at < bits; at += 8)
      bytes = bytes << 8 | std::array{0U, 1U, 0x7fU, 0x80U, 0xffU}[random() % 5];
    return bytes;
  }
  const std::uint64_t short_value = value & ones(random() % bits);
  return shape == 3 ? short_value : ~short_value;
}

const Values& edges_of(const OperandKind& kind) {
  static std::map<std::string, Values> known;
  Values& edges = known[kind.name];
  if (edges.empty()) edges = kind.format ? float_edges(*kind.format) : integer_edges(8 * kind.bytes / kind.elements);
  return edges;
}

std::uint64_t any_element(const OperandKind& kind, std::mt19937_64& random) {
  if (random() % 4 == 0) return edges_of(kind)[random() % edges_of(kind).size()];
  return kind.format ? random_float(*kind.format, random) : random_integer(8 * kind.bytes / kind.elements, random);
}

// In turn, a warp's lanes differ, all hold 1, all hold 0, and all but one hold 1.
std::uint64_t agreeing(const OperandKind& kind, unsigned row, std::mt19937_64& random) {
  const std::uint64_t mixed = random() & (kind.predicate ? 1 : 0x8000000100000003);
  return std::array<std::uint64_t, 4>{mixed, 1, 0, row % 32 != 13}[row / 32 % 4];
}

std::optional<std::uint64_t> special(const OperandKind& kind, unsigned row, std::mt19937_64& random) {
  if (kind.name == "vote" || kind.name.starts_with("same")) return agreeing(kind, row, random);
  if (kind.predicate) return random() % 2;
  if (kind.name == "lane") return random() % 32;
  if (kind.name == "offset")
    return static_cast<int>(random() % 69) / static_cast<int>(1 + row % 8) * (row % 3 == 0 ? -1 : 1) / 2;
  if (kind.name == "segment") {
    const std::uint64_t mask = 32 - (1U << random() % 6);
    return mask << 8 | std::array<std::uint64_t, 3>{0, 31, random() % 32}[random() % 3];
  }
  if (kind.name != "count") return std::nullopt;
  static constexpr std::array<std::uint64_t, 14> edges{0,  1,  15, 16,  31,  32,         33,
                                                       63, 64, 65, 255, 256, 0x80000003, UINT32_MAX};
  if (random() % 3 == 0) return edges[random() % edges.size()];
  return random() % (row % 2 == 0 ? 20 : 66);
}

std::uint64_t element_at(const std::vector<OperandKind>& kinds, std::size_t index, unsigned row, const Values& earlier,
                         std::mt19937_64& random) {
  const OperandKind& kind = kinds[index];
  const Values& edges = edges_of(kind);
  constexpr unsigned pairs = core_edges * core_edges;
  if (kinds.size() == 1 && row < edges.size()) return edges[row];
  if (row < pairs && index < 2) return edges[index == 0 ? row % core_edges : row / core_edges];
  if (row < pairs + 2 && row >= pairs && kind.format) {
    // Products that are subnormal until they are rounded.
    const unsigned step = row - pairs;
    return index == 0 ? kind.format->smallest_normal() + step : index == 1 ? kind.format->one() - 1 - step : 0;
  }
  if (index == 0 || kinds[0].name != kind.name || random() % 6 != 0) return any_element(kind, random);
  // Equal to the first source, or next to it, or nearly its opposite.
  const std::uint64_t sign = kind.format && random() % 2 == 0 ? kind.format->sign() : 0;
  return (earlier[0] ^ sign) + std::array{0, 0, 1, -1}[random() % 4];
}

}  // namespace

OperandKind::OperandKind(const std::string& kind_name) : name(kind_name) {
  predicate = name == "pred" || name == "vote";
  elements = name.ends_with("x2") ? 2 : 1;
  const std::size_t digits = name.find_first_of("123456789");
  bytes = predicate ? 1 : digits == std::string::npos ? 4 : std::stoi(name.substr(digits)) / 8 * elements;
  if (name.starts_with("bf16")) format = emulator::formats::bf16;
  if (name.starts_with("f16")) format = emulator::formats::f16;
  if (name == "f32") format = emulator::formats::f32;
  if (name == "f64") format = emulator::formats::f64;
}

Values operand_row(const std::vector<OperandKind>& kinds, unsigned row, std::mt19937_64& random) {
  Values values;
  for (const OperandKind& kind : kinds) {
    const auto fixed = special(kind, row, random);
    std::uint64_t value = fixed ? *fixed : element_at(kinds, values.size(), row, values, random);
    if (kind.elements == 2) value = (value & 0xffff) | any_element(kind, random) << 16;
    values.push_back(value & ones(8 * std::max(kind.bytes, 2U)));
  }
  return values;
}

}  // namespace warplab::instructions
