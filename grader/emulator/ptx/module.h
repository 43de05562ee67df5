// A PTX file as it is written. Nothing here knows what an instruction means.
#pragma once
#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::emulator {

enum class Space : std::uint8_t { generic, global, shared, local, constant, parameter };

// A type modifier, such as the last part of `add.s32`.
struct Type {
  enum class Is : std::uint8_t { predicate, bits, unsigned_integer, signed_integer, floating, bfloat, tensor_float };

  Is is = Is::bits;
  std::uint8_t bits = 32;  // of one element
  std::uint8_t count = 1;  // 2 for f16x2 and its kin

  unsigned bytes() const { return (bits * count + 7) / 8; }
  bool wide() const { return bytes() > 4; }
  bool integer() const { return is == Is::bits || is == Is::unsigned_integer || is == Is::signed_integer; }
  bool operator==(const Type&) const = default;
};

namespace types {
inline constexpr Type pred{Type::Is::predicate, 1};
inline constexpr Type b16{Type::Is::bits, 16}, b32{Type::Is::bits, 32}, b64{Type::Is::bits, 64};
inline constexpr Type u32{Type::Is::unsigned_integer, 32}, u64{Type::Is::unsigned_integer, 64};
inline constexpr Type s32{Type::Is::signed_integer, 32}, s64{Type::Is::signed_integer, 64};
inline constexpr Type f16{Type::Is::floating, 16}, f32{Type::Is::floating, 32}, f64{Type::Is::floating, 64};
}  // namespace types

// Both take the name without its dot.
std::optional<Type> type_named(std::string_view name);
std::optional<Space> space_named(std::string_view name);

struct Operand {
  enum class Is : std::uint8_t {
    name,     // of a register, variable, label or function, plus `value`
    integer,  // value
    single,   // value has the bits of a float
    real,     // value has the bits of a double
    group,    // {a, b} or (a, b), in parts
    pair,     // a|b, in parts
    address   // [a + value] or [a, b], in parts; [value] has none
  };

  Is is = Is::name;
  std::string name{};      // "_" for a result that is dropped
  std::string selector{};  // the "b0" of %r1.b0. A special register keeps its own in its name, as in %tid.x
  std::uint64_t value = 0;
  bool negated = false;  // by ! or -
  bool generic = false;  // generic(name), in an initialiser
  std::vector<Operand> parts{};
};

// A place in the source. Those of inlined code form a chain, through `inlined_at`.
struct Location {
  int file = 0;
  int line = 0;
  std::optional<std::uint32_t> inlined_at{};  // an index into the module's locations
};

struct Statement {
  std::string opcode;
  std::vector<std::string> modifiers{};  // without their dots
  std::vector<Operand> operands{};
  std::optional<Operand> guard{};
  std::uint32_t location = 0;  // an index into the module's locations
  std::string_view text{};

  bool has_modifier(std::string_view name) const {
    return std::find(modifiers.begin(), modifiers.end(), name) != modifiers.end();
  }
};

struct Variable {
  std::string name;
  Space space = Space::global;
  Type type{};
  std::uint64_t bytes = 0;  // 0 for an array without a size
  std::uint32_t alignment = 1;
  bool external = false;
  bool managed = false;
  std::vector<Operand> initial{};  // one for each element of `type`
  std::vector<int> byte_of{};      // beside each: which byte of an address it is, as in 0xFF00(name), or -1
};

// A name that is declared within braces gets a suffix, so all names in a function differ.
struct Function {
  std::string name;
  bool kernel = false;
  bool defined = false;
  std::vector<Variable> parameters{};
  std::vector<Variable> results{};
  std::vector<Variable> variables{};
  std::map<std::string, Type, std::less<>> registers{};  // those that its statements name
  std::vector<Statement> statements{};
  std::map<std::string, std::size_t, std::less<>> labels{};                    // the statement that follows each
  std::map<std::string, std::vector<std::string>, std::less<>> jump_tables{};  // .branchtargets
  std::optional<std::uint64_t> most_threads{};                                 // __launch_bounds__
};

// It refers to the text that it was parsed from.
struct Module {
  int architecture = 0;  // 80 for sm_80
  std::map<int, std::string> files{};
  std::vector<Location> locations{Location{}};
  std::vector<Variable> variables{};
  std::map<std::string, Function, std::less<>> functions{};
  std::map<std::string, std::string_view> sections{};  // the text between the braces, as of .debug_info
};

}  // namespace warplab::emulator
