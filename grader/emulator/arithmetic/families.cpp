#include "grader/emulator/arithmetic/families.h"

namespace warplab::emulator {

void add_arithmetic(Families& families) {
  arithmetic::add_integers(families);
  arithmetic::add_bit_fields(families);
  arithmetic::add_logic(families);
  arithmetic::add_floats(families);
  arithmetic::add_comparisons(families);
  arithmetic::add_conversions(families);
  arithmetic::add_video(families);
}

void arithmetic::emit_chain(Decoder& decoder, const std::vector<Step>& steps, Type type, Register result,
                            std::vector<Register> sources) {
  for (std::size_t index = 0; index + 1 < steps.size(); ++index) sources = {emit(decoder, steps[index], type, sources)};
  emit(decoder, steps.back(), result, sources);
}

}  // namespace warplab::emulator
