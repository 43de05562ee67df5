#include "grader/emulator/instructions/system_calls.h"

#include <cstdio>
#include <cstring>

#include "grader/emulator/scheduler/grid.h"
#include "grader/emulator/translation/translation.h"

namespace warplab::emulator {
namespace {

constexpr std::size_t longest_text = 1 << 16;
constexpr std::uint64_t largest_heap = std::uint64_t{1} << 30;

// One thread's call.
struct Caller {
  const Instruction& instruction;
  Warp& warp;
  unsigned lane;
  std::array<std::uint64_t, 4> arguments{};

  Machine& machine() const { return warp.block->grid.machine; }

  // With all the checks of a load.
  std::uint64_t read(std::uint64_t address, unsigned bytes) const {
    Addresses addresses{};
    addresses[lane] = address;
    std::uint64_t bits = 0;
    const std::byte* place = peek(warp, lane, Space::generic, address, bytes);
    if (place == nullptr)
      place = reach(instruction, warp, 1U << lane, Space::generic, addresses, bytes, Use::read)[lane];
    std::memcpy(&bits, place, bytes);
    return bits;
  }

  std::string text(std::uint64_t address) const {
    std::string found;
    while (const char c = found.size() < longest_text ? static_cast<char>(read(address + found.size(), 1)) : '\0')
      found += c;
    return found;
  }
};

template <class Value>
std::string formatted(const std::string& format, Value value) {
  std::string text(longest_text / 16, '\0');
  text.resize(std::clamp<int>(std::snprintf(text.data(), text.size(), format.c_str(), value), 0,
                              static_cast<int>(text.size()) - 1));
  return text;
}

// The values lie one after another, each at a multiple of its size.
std::uint64_t print(const Caller& caller) {
  const std::string format = caller.text(caller.arguments[0]);
  std::uint64_t offset = 0;
  std::uint64_t count = 0;
  const auto next = [&](unsigned bytes) {
    offset = (offset + bytes - 1) / bytes * bytes + bytes;
    ++count;
    return caller.read(caller.arguments[1] + offset - bytes, bytes);
  };
  std::string text;
  for (std::size_t at = 0; at < format.size(); ++at) {
    const std::size_t end =
        format[at] == '%' ? format.find_first_not_of("#0123456789+- .*hlzjt", at + 1) : std::string::npos;
    if (end == std::string::npos) {
      text += format[at];
      continue;
    }
    std::string field = format.substr(at, end + 1 - at);
    at = end;
    for (std::size_t star = field.find('*'); star != std::string::npos; star = field.find('*'))
      field.replace(star, 1, std::to_string(static_cast<int>(next(4))));
    const auto is_one_of = [&](std::string_view letters) {
      return letters.find(field.back()) != std::string_view::npos;
    };
    if (is_one_of("aAeEfFgG")) {
      text += formatted(field, std::bit_cast<double>(next(8)));
    } else if (is_one_of("cdiouxXp")) {
      text += field.find_first_of("lzjtp") != std::string::npos ? formatted(field, next(8))
                                                                : formatted(field, static_cast<int>(next(4)));
    } else if (is_one_of("s")) {
      std::erase(field, 'l');
      const std::uint64_t address = next(8);
      text += formatted(field, address == 0 ? "(null)" : caller.text(address).c_str());
    } else {
      text += field == "%%" ? "%" : field;
    }
  }
  const std::lock_guard lock(caller.machine().reporting);
  caller.machine().outlets.print(text);
  return count;
}

std::uint64_t fail_assertion(const Caller& caller) {
  fail(caller.instruction, caller.warp, caller.lane, Kind::crash,
       "the assertion `" + caller.text(caller.arguments[0]) + "` failed");
}

std::uint64_t allocate(const Caller& caller) {
  Machine& machine = caller.machine();
  const std::uint64_t bytes = caller.arguments[0];
  if (machine.heap.size() >= 16384 || bytes > largest_heap)
    fail(caller.instruction, caller.warp, caller.lane, Kind::unsupported,
         "the emulator cannot run so many allocations in kernels");
  Region* const region = machine.memory.allocate(bytes, Region::Is::global, "an allocation");
  if (region != nullptr) machine.heap.insert(region);
  return region == nullptr ? 0 : region->address;
}

std::uint64_t deallocate(const Caller& caller) {
  Machine& machine = caller.machine();
  if (caller.arguments[0] == 0) return 0;
  Region* const region = machine.memory.nearest(caller.arguments[0]);
  if (region == nullptr || region->address != caller.arguments[0] || machine.heap.erase(region) == 0) {
    fail(caller.instruction, caller.warp, caller.lane, Kind::undefined_behavior,
         "this frees what no kernel has allocated, or frees it again");
  }
  machine.memory.free(*region);
  std::vector<Region*>& used = caller.warp.block->grid.regions;
  std::replace(used.begin(), used.end(), region, static_cast<Region*>(nullptr));
  return 0;
}

std::uint64_t compute(const Caller& caller) {
  return std::bit_cast<MathFunction>(caller.instruction.offset)(caller.arguments);
}

template <std::uint64_t (*function)(const Caller&)>
void call_for_each_lane(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const Code& code = code_of(warp);
  const CallSite& site = code.calls[instruction.target];
  for_lanes(lanes, [&](unsigned lane) {
    std::byte* const frame =
        warp.local.data() + lane * code.local_bytes + warp.values<std::uint64_t>(code.frame_start)[lane];
    Caller caller{instruction, warp, lane};
    for (std::size_t index = 0; index < std::min(site.arguments.size(), caller.arguments.size()); ++index)
      std::memcpy(&caller.arguments[index], frame + site.arguments[index].offset,
                  std::min(site.arguments[index].bytes, 8U));
    const std::uint64_t result = function(caller);
    if (!site.results.empty())
      std::memcpy(frame + site.results[0].offset, &result, std::min(site.results[0].bytes, 8U));
  });
}

}  // namespace

Instruction& emit_system_call(Decoder& decoder, const std::string& name) {
  const std::map<std::string_view, Handler> handlers{{"vprintf", call_for_each_lane<print>},
                                                     {"__assertfail", call_for_each_lane<fail_assertion>},
                                                     {"malloc", call_for_each_lane<allocate>},
                                                     {"free", call_for_each_lane<deallocate>}};
  const MathFunction math = math_function(name);
  if (math == nullptr && !handlers.contains(name)) throw UnknownForm{};
  // The heap is shared, so such a kernel stays on one core.
  if (name == "malloc" || name == "free") decoder.translation().code().communicates = true;
  Instruction& instruction = decoder.emit(math != nullptr ? call_for_each_lane<compute> : handlers.at(name), {}, {});
  instruction.offset = std::bit_cast<std::int64_t>(math);
  instruction.cost = math != nullptr ? 200 : 2000;
  return instruction;
}

}  // namespace warplab::emulator
