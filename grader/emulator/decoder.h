// What a family of instructions is given, to turn one statement into instructions.
#pragma once
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grader/emulator/instruction.h"
#include "grader/emulator/ptx/module.h"

namespace warplab::emulator {

// Thrown for a form that the emulator lacks. A thread that reaches the statement then ends the run, with no verdict.
struct UnknownForm {};

class Translation;

class Decoder {
 public:
  Decoder(Translation& translation, const Statement& statement);

  const std::string& opcode() const { return statement_.opcode; }
  std::size_t operand_count() const { return statement_.operands.size(); }
  // Throws UnknownForm if there are fewer.
  const Operand& operand(std::size_t index) const;

  // Each modifier must be taken, once. If any is left in the end, the form is unknown.
  bool take(std::string_view modifier);
  // The index of the one that is there.
  std::optional<unsigned> take_one_of(std::initializer_list<std::string_view> modifiers);
  // The first type that is left. Throws UnknownForm if there is none.
  Type take_type();
  Space take_space();
  const std::vector<std::string_view>& modifiers_left() const { return left_; }

  // A register, constant, special register, negated predicate or address of a variable, as a value of that type. If a
  // register has 64 bits and the type fewer, it is cut or, for a result, extended as the type says.
  Register read(const Operand& operand, Type type);
  Register write(const Operand& operand, Type type);
  Register read(std::size_t index, Type type) { return read(operand(index), type); }
  Register write(std::size_t index, Type type) { return write(operand(index), type); }
  // The same for each part of a group or a pair, or else for the one operand.
  std::vector<Register> read_all(const Operand& operand, Type type);
  std::vector<Register> write_all(const Operand& operand, Type type);
  Register constant(std::uint64_t bits, Type type);
  // For what one instruction of this statement hands to the next.
  Register temporary(Type type);
  // The carry flag of add.cc and its kin, as a predicate.
  Register carry();

  struct Address {
    Register base;  // it has 64 bits
    std::int64_t offset;
  };
  Address address(const Operand& operand);

  // Adds an instruction, under the statement's guard. Its operands are `results` and then `sources`. The handler must
  // write each result in all of its lanes. A result may be the same register as a source, so it reads before it writes.
  // The reference holds until the next call.
  Instruction& emit(Handler handler, const std::vector<Register>& results, const std::vector<Register>& sources);
  // The same for one that only moves values, or packs them. It is no fault if they have never been set.
  Instruction& emit_move(Handler handler, const std::vector<Register>& results, const std::vector<Register>& sources);

  Translation& translation() const { return translation_; }
  // Throws UnknownForm.
  void finish();

 private:
  struct Widening {
    Register wide;
    Register narrow;
    bool keeps_sign;
  };

  Translation& translation_;
  const Statement& statement_;
  std::vector<std::string_view> left_;
  std::vector<Widening> widenings_;
};

using Family = void (*)(Decoder& decoder);
using Families = std::map<std::string_view, Family>;  // by opcode

// Each adds its opcodes.
void add_arithmetic(Families& families);  // all that only computes registers from registers, but for `mov` and `cvta`
void add_matrices(Families& families);    // mma, wmma, ldmatrix, stmatrix, movmatrix and wgmma
void add_textures(Families& families);

// A function of CUDA's math library, such as __nv_sinf. clang leaves those as calls. Values are passed as their bits.
using MathFunction = std::uint64_t (*)(const std::array<std::uint64_t, 4>& arguments);
// Null for any other name.
MathFunction math_function(std::string_view name);

}  // namespace warplab::emulator
