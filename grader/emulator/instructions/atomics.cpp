// atom and red, and the fences.
#include <cmath>
#include <cstring>

#include "grader/emulator/arithmetic/small_floats.h"
#include "grader/emulator/instructions/addressing.h"
#include "grader/emulator/instructions/families.h"

namespace warplab::emulator {
namespace {

// In the order of `atomic_operations`.
enum class Atomic : std::uint8_t { add, min, max, inc, dec, bit_and, bit_or, bit_xor, exchange, compare_and_swap };
const std::initializer_list<std::string_view> atomic_operations{"add", "min", "max", "inc",  "dec",
                                                                "and", "or",  "xor", "exch", "cas"};

float flushed(float value) { return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0F, value) : value; }

std::uint64_t add_floats(Type type, Space space, std::uint64_t left, std::uint64_t right) {
  if (type == types::f64) {
    // Global memory passes a NaN on as it is. Shared memory makes it a quiet one.
    const bool shared = space == Space::shared;
    for (const std::uint64_t bits : {shared ? left : right, shared ? right : left}) {
      if (formats::f64.is_nan(bits)) return shared ? bits | std::uint64_t{1} << 51 : bits;
    }
    const double sum = std::bit_cast<double>(left) + std::bit_cast<double>(right);
    return std::isnan(sum) ? 0xfff8'0000'0000'0000 : std::bit_cast<std::uint64_t>(sum);
  }
  if (type == types::f32) {
    const auto one = std::bit_cast<float>(static_cast<std::uint32_t>(left));
    const auto other = std::bit_cast<float>(static_cast<std::uint32_t>(right));
    const float sum = space == Space::shared ? one + other : flushed(flushed(one) + flushed(other));
    return std::isnan(sum) ? 0x7fff'ffff : std::bit_cast<std::uint32_t>(sum);
  }
  std::uint64_t sums = 0;
  for (unsigned shift = 0; shift < 16U * type.count; shift += 16) {
    const auto one = static_cast<std::uint16_t>(left >> shift);
    const auto other = static_cast<std::uint16_t>(right >> shift);
    const std::uint64_t sum = type.is == Type::Is::bfloat ? to_bfloat(from_bfloat(one) + from_bfloat(other))
                                                          : to_half(from_half(one) + from_half(other));
    sums |= sum << shift;
  }
  return sums;
}

std::uint64_t combine(Atomic operation, Type type, Space space, std::uint64_t old, std::uint64_t value,
                      std::uint64_t other) {
  const std::uint64_t sign = type.is == Type::Is::signed_integer ? std::uint64_t{1} << (type.bits - 1) : 0;
  switch (operation) {
    case Atomic::add:
      return type.integer() ? old + value : add_floats(type, space, old, value);
    case Atomic::min:
      return std::min(old ^ sign, value ^ sign) ^ sign;
    case Atomic::max:
      return std::max(old ^ sign, value ^ sign) ^ sign;
    case Atomic::inc:
      return old >= value ? 0 : old + 1;
    case Atomic::dec:
      return old == 0 || old > value ? value : old - 1;
    case Atomic::bit_and:
      return old & value;
    case Atomic::bit_or:
      return old | value;
    case Atomic::bit_xor:
      return old ^ value;
    case Atomic::exchange:
      return value;
    default:
      return old == value ? other : old;
  }
}

// Its operands are the result, the value, that of a compare-and-swap, and the address.
void run_atomic(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const Transfer transfer = transfer_of(instruction);
  const auto operation = static_cast<Atomic>(transfer.operation);
  const Type type{static_cast<Type::Is>(instruction.options[2]),
                  static_cast<std::uint8_t>(8 * transfer.bytes / instruction.options[3]),
                  static_cast<std::uint8_t>(instruction.options[3])};
  const std::uint64_t kept = UINT64_MAX >> (64 - 8 * transfer.bytes);
  const auto source = [&](std::size_t index, unsigned lane) {
    const Register where = instruction.operands[index];
    return kept & (type.wide() ? warp.values<std::uint64_t>(where)[lane] : warp.values<std::uint32_t>(where)[lane]);
  };
  Attempt attempt = attempt_of(instruction, warp);
  attempt.needs_value = operation != Atomic::exchange;
  Grid& grid = warp.block->grid;
  const std::uint64_t changes = grid.changes;
  if (transfer.releases) fence(warp, lanes, transfer.scope);
  for (Reached reached; lanes != 0; lanes &= ~reached.lanes) {
    locate(attempt, lanes, reached);
    for_lanes(reached.lanes, [&](unsigned lane) {
      std::byte* const place = reached.base + reached.offsets[lane];
      std::uint64_t old = 0;
      transfer.bytes == 4 ? std::memcpy(&old, place, 4) : std::memcpy(&old, place, transfer.bytes);
      const std::uint64_t fresh = kept & combine(operation, type, reached.space, old, source(1, lane), source(2, lane));
      transfer.bytes == 4 ? std::memcpy(place, &fresh, 4) : std::memcpy(place, &fresh, transfer.bytes);
      if (type.wide()) warp.values<std::uint64_t>(instruction.operands[0])[lane] = old;
      if (!type.wide()) warp.values<std::uint32_t>(instruction.operands[0])[lane] = old;
      if (fresh != old) ++grid.changes;
      if (transfer.acquires && !grid.released.empty()) take_over(warp, place);
      if (order_of(warp).last_fence != 0 || order_of(warp).fenced_for_device != 0) hand_on(warp, place, true);
    });
  }
  if (transfer.acquires && grid.changes == changes) ++warp.polls;
}

void decode_atomic(Decoder& decoder) {
  const bool returns = decoder.opcode() == "atom";
  const std::size_t first = returns ? 1 : 0;
  const Type type = decoder.take_type();
  const std::optional<unsigned> operation = decoder.take_one_of(atomic_operations);
  if (!operation || (!type.integer() && *operation != 0) || type.bytes() < 2) throw UnknownForm{};
  const bool compares = static_cast<Atomic>(*operation) == Atomic::compare_and_swap;
  Transfer transfer{decoder.take_space(), compares ? Use::compare_and_swap : Use::atomic,
                    static_cast<std::uint8_t>(type.bytes())};
  take_semantics(decoder, transfer);
  decoder.take("noftz");
  transfer.operation = *operation;
  // A thread that does not look at the result cannot tell what came before it.
  transfer.acquires = returns && decoder.translation().is_used(decoder.operand(0).name);
  const Register value = decoder.read(first + 1, type);
  const Register other = compares ? decoder.read(first + 2, type) : decoder.constant(0, type);
  const Register result = returns ? decoder.write(0, type) : decoder.temporary(type);
  Instruction& instruction =
      emit_transfer(decoder, run_atomic, transfer, decoder.operand(first), {result}, {value, other});
  instruction.options[2] = static_cast<std::uint32_t>(type.is);
  instruction.options[3] = type.count;
  instruction.cost = 80;
}

void run_fence(const Instruction& instruction, Warp& warp, Lanes lanes) {
  fence(warp, lanes, static_cast<Scope>(instruction.options[0]));
}

void decode_fence(Decoder& decoder) {
  // The copy engine and the tensor cores see memory as the threads do here.
  if (decoder.take_one_of({"proxy", "mbarrier_init"})) {
    while (!decoder.modifiers_left().empty()) decoder.take(decoder.modifiers_left()[0]);
    return;
  }
  const Scope scope = take_scope(decoder);
  if (decoder.take_one_of({"acquire", "sc", "acq_rel", "release"}) == 0U) return;
  decoder.emit(run_fence, {}, {}).options[0] = static_cast<std::uint32_t>(scope);
}

}  // namespace

void add_atomics(Families& families) {
  families["atom"] = families["red"] = decode_atomic;
  families["fence"] = families["membar"] = decode_fence;
}

}  // namespace warplab::emulator
