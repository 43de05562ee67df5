// Takes the place of the C library's free, which delete also calls, to catch the runtime's memory being given to it.
#include "grader/protocol/arena.h"
#include "grader/runner/emulated/allocation.h"
#include "grader/runner/emulated/findings.h"

namespace warplab::emulated {
namespace {

void require_no_allocation_at(std::uint64_t address) {
  const std::lock_guard lock(runtime_mutex());
  const Allocation* const allocation = allocation_at(address);
  if (allocation == nullptr) return;
  const std::string memory = allocation->as == Allocated::pinned    ? "pinned"
                             : allocation->as == Allocated::managed ? "managed"
                                                                    : "device";
  fail({Kind::crash,
        {memory + " memory is given to free or delete"},
        {"give it back with " + freeing_function(allocation->as) + "."},
        here()});
}

}  // namespace

void checked_free(void* pointer) noexcept asm("free");
void library_free(void* pointer) noexcept asm("__libc_free");

void checked_free(void* pointer) noexcept {
  // Each allocation of the runtime's starts a page, which few of the library's do.
  const bool suspect = pointer != nullptr && number_of(pointer) % Layout::page == 0;
  if (suspect && !is_attempting() && !is_in_engine()) require_no_allocation_at(number_of(pointer));
  library_free(pointer);
}

}  // namespace warplab::emulated
