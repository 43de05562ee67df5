#include "grader/runner/emulated/stacks.h"

#include <sys/mman.h>

#include "grader/model/verdict.h"
#include "grader/runner/emulated/execution.h"

namespace emu {
namespace {

constexpr std::size_t guard_bytes = std::size_t{68} * 1024;
constexpr std::size_t slot_bytes = guard_bytes + stack_bytes + 4096;
constexpr std::size_t all_bytes = (most_threads + 1) * slot_bytes;

char* slots = nullptr;
std::size_t slots_used = 0;
std::vector<char*> spare;

}  // namespace

char* take_stack() {
  if (!spare.empty()) {
    char* const stack = spare.back();
    spare.pop_back();
    return stack;
  }
  if (slots == nullptr)
    slots = static_cast<char*>(mmap(nullptr, all_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  char* const stack = slots + slots_used * slot_bytes + guard_bytes;
  if (slots == MAP_FAILED || mprotect(stack, slot_bytes - guard_bytes, PROT_READ | PROT_WRITE) != 0) {
    throw warplab::GraderError("the emulator cannot make a stack");
  }
  // Staggered tops keep the stacks from all falling into the same cache sets.
  return stack + slots_used++ % 16 * 256;
}

void return_stack(char* stack) { spare.push_back(stack); }

bool is_thread_stack(std::uintptr_t address) {
  return slots != nullptr && address - reinterpret_cast<std::uintptr_t>(slots) < all_bytes;
}

}  // namespace emu
