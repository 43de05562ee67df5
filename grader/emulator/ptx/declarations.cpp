#include "grader/emulator/ptx/declarations.h"

#include <bit>

namespace warplab::emulator {
namespace {

constexpr int deepest_group = 16;
constexpr std::uint64_t largest_variable = std::uint64_t{1} << 40;

std::vector<Operand> parse_list(Tokens& tokens, std::string_view end, int depth) {
  std::vector<Operand> parts;
  while (!tokens.take(end)) {
    if (!parts.empty()) tokens.expect(",");
    parts.push_back(parse_operand(tokens, depth + 1));
  }
  return parts;
}

Operand parse_name(Tokens& tokens) {
  Operand operand{.name = std::string(tokens.word())};
  if (operand.name == "WARP_SZ") return {.is = Operand::Is::integer, .value = 32};
  if (operand.name == "generic" && tokens.take("(")) {
    operand = {.name = std::string(tokens.word()), .generic = true};
    tokens.expect(")");
  }
  const std::size_t dot = operand.name.find('.');
  if (dot != std::string::npos && (operand.name[dot + 1] == 'b' || operand.name[dot + 1] == 'h')) {
    operand.selector = operand.name.substr(dot + 1);
    operand.name.resize(dot);
  }
  return operand;
}

Operand parse_term(Tokens& tokens) {
  const bool negated = tokens.take("-") || tokens.take("!");
  Operand term = tokens.at_number() ? tokens.number() : parse_name(tokens);
  if (negated && term.is == Operand::Is::name) term.negated = true;
  if (negated && term.is == Operand::Is::integer) term.value = -term.value;
  if (negated && term.is == Operand::Is::single) term.value ^= 1U << 31;
  if (negated && term.is == Operand::Is::real) term.value ^= std::uint64_t{1} << 63;
  return term;
}

void parse_initialiser(Tokens& tokens, Variable& variable) {
  int depth = 0;
  do {
    while (tokens.take("{")) ++depth;
    Operand value = parse_operand(tokens);
    int byte = -1;
    if (tokens.take("(")) {
      byte = std::countr_zero(value.value) / 8;
      value = parse_operand(tokens);
      tokens.expect(")");
    }
    variable.initial.push_back(std::move(value));
    variable.byte_of.push_back(byte);
    while (depth > 0 && tokens.take("}")) --depth;
  } while (depth > 0 && tokens.take(","));
  if (variable.bytes == 0) variable.bytes = variable.initial.size() * variable.type.bytes();
  if (variable.initial.size() * variable.type.bytes() > variable.bytes) tokens.refuse();
}

}  // namespace

Operand parse_operand(Tokens& tokens, int depth) {
  if (depth > deepest_group) tokens.refuse();
  Operand operand;
  if (tokens.take("[")) {
    operand = {.is = Operand::Is::address, .parts = parse_list(tokens, "]", depth)};
    if (operand.parts.size() == 1) std::swap(operand.value, operand.parts[0].value);
    if (operand.parts.size() == 1 && operand.parts[0].is == Operand::Is::integer) operand.parts.clear();
    return operand;
  }
  if (tokens.peek() == "{" || tokens.peek() == "(") {
    operand = {.is = Operand::Is::group, .parts = parse_list(tokens, tokens.take() == "{" ? "}" : ")", depth)};
  } else {
    operand = parse_term(tokens);
    while (tokens.take("+") || tokens.peek() == "-") {
      const Operand term = parse_term(tokens);
      if (term.is != Operand::Is::integer) tokens.refuse();
      operand.value += term.value;
    }
  }
  if (tokens.take("|")) return {.is = Operand::Is::pair, .parts = {operand, parse_name(tokens)}};
  return operand;
}

Variable parse_kind(Tokens& tokens) {
  Variable kind{.name = "", .alignment = 0};
  std::uint64_t elements = 1;
  bool points = false;  // what follows .ptr is about the memory that it points to
  while (tokens.at_directive()) {
    const std::string_view word = tokens.take().substr(1);
    if (word == "align") {
      const std::uint64_t alignment = tokens.integer();
      if (!std::has_single_bit(alignment) || alignment > 1U << 20) tokens.refuse();
      if (!points) kind.alignment = alignment;
    }
    if (word == "attribute") kind.managed = tokens.skip_past(")").find(".managed") != std::string_view::npos;
    if (word == "v2" || word == "v4") elements = word[1] - '0';
    if (word == "extern") kind.external = true;
    if (word == "ptr") points = true;
    if (word == "b128") kind.type = {Type::Is::bits, 128};
    if (!points) kind.space = space_named(word).value_or(kind.space);
    kind.type = type_named(word).value_or(kind.type);
  }
  kind.bytes = elements * kind.type.bytes();
  if (kind.alignment == 0) kind.alignment = kind.bytes;
  return kind;
}

Variable parse_variable(Tokens& tokens, Variable kind) {
  kind.name = tokens.word();
  while (tokens.take("[")) {
    const std::uint64_t count = tokens.peek() == "]" ? 0 : tokens.integer();
    if (__builtin_mul_overflow(kind.bytes, count, &kind.bytes) || kind.bytes > largest_variable) tokens.refuse();
    tokens.expect("]");
  }
  if (tokens.take("=")) parse_initialiser(tokens, kind);
  return kind;
}

}  // namespace warplab::emulator
