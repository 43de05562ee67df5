#include "grader/emulator/ptx/module.h"

namespace warplab::emulator {

std::optional<Type> type_named(std::string_view name) {
  using Is = Type::Is;
  static const std::map<std::string, Type, std::less<>> all = [] {
    std::map<std::string, Type, std::less<>> known{{"pred", types::pred},
                                                   {"f16", types::f16},
                                                   {"f32", types::f32},
                                                   {"f64", types::f64},
                                                   {"f16x2", {Is::floating, 16, 2}},
                                                   {"bf16", {Is::bfloat, 16}},
                                                   {"bf16x2", {Is::bfloat, 16, 2}},
                                                   {"tf32", {Is::tensor_float, 32}},
                                                   {"u16x2", {Is::unsigned_integer, 16, 2}},
                                                   {"s16x2", {Is::signed_integer, 16, 2}}};
    for (const std::uint8_t bits : {8, 16, 32, 64}) {
      known["b" + std::to_string(bits)] = {Is::bits, bits};
      known["u" + std::to_string(bits)] = {Is::unsigned_integer, bits};
      known["s" + std::to_string(bits)] = {Is::signed_integer, bits};
    }
    return known;
  }();
  const auto found = all.find(name);
  return found == all.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Space> space_named(std::string_view name) {
  // A cluster is one block here, so its shared memory is the block's.
  if (name == "shared" || name == "shared::cta" || name == "shared::cluster") return Space::shared;
  if (name == "param" || name == "param::entry" || name == "param::func") return Space::parameter;
  if (name == "global") return Space::global;
  if (name == "local") return Space::local;
  if (name == "const") return Space::constant;
  return std::nullopt;
}

}  // namespace warplab::emulator
