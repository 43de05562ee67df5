// The families of arithmetic instructions, and the steps that one takes from another.
#pragma once
#include "grader/emulator/arithmetic/lanewise.h"

namespace warplab::emulator::arithmetic {

void add_integers(Families& families);
void add_bit_fields(Families& families);
void add_logic(Families& families);
void add_floats(Families& families);
void add_comparisons(Families& families);
void add_conversions(Families& families);
void add_video(Families& families);

// Of an opcode that serves both integers and floats, the forms for floats. It returns false for the others.
bool decode_if_float(Decoder& decoder);

// Fills a register of 32 bits from a value of a narrower type.
Step extension(Type type);
// A source of 8 or 16 bits as one of 32, so that one handler serves all three. Any other is read as it is.
Register read_extended(Decoder& decoder, std::size_t index, Type type);

Step right_shift(Type type);
Step bitwise_or();
// Picks bytes of two sources, as prmt does. No selector may ask for a sign.
Step byte_permutation(U32 selectors);

const FloatFormat& format_of(Type type);
// For ftz, sat and relu.
Step flush_to_zero(Type type);
Step saturation(Type type);
Step rectification(Type type);
// From the lower half of a register to a float.
Step widening_to_float(Type type);

// Emits steps of one source each after the first, of which the last writes `result`.
void emit_chain(Decoder& decoder, const std::vector<Step>& steps, Type type, Register result,
                std::vector<Register> sources);

}  // namespace warplab::emulator::arithmetic
