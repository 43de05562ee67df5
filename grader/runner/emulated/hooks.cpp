// g++'s -fsanitize=thread calls a function before each load and store, and UBSan calls one on a bad index or
// alignment. These take the place of the sanitizers' libraries.
#include <cstring>

#include "grader/emulator/include/emu/atomics.h"
#include "grader/runner/emulated/access.h"
#include "grader/runner/emulated/faults.h"
#include "grader/runner/emulated/trace.h"

using emu::execution;
using emu::Use;

// A macro, so that the frame is the hook's own. Most accesses are to the thread's stack, and end at the first test.
#define EMU_CHECK(pointer, bytes, use)                                                                     \
  if (reinterpret_cast<std::uintptr_t>(pointer) - execution.unchecked_start < execution.unchecked_bytes) { \
    --execution.budget;                                                                                    \
  } else {                                                                                                 \
    emu::check_access(reinterpret_cast<std::uintptr_t>(pointer), bytes, use,                               \
                      static_cast<void* const*>(__builtin_frame_address(0)));                              \
    asm volatile(""); /* no tail call, which would give the frame up */                                    \
  }

#define EMU_HOOKS(bytes)                                                                            \
  void __tsan_read##bytes(void* pointer) { EMU_CHECK(pointer, bytes, Use::read) }                   \
  void __tsan_write##bytes(void* pointer) { EMU_CHECK(pointer, bytes, Use::write) }                 \
  void __tsan_volatile_read##bytes(void* pointer) { EMU_CHECK(pointer, bytes, Use::volatile_read) } \
  void __tsan_volatile_write##bytes(void* pointer) { EMU_CHECK(pointer, bytes, Use::volatile_write) }

// The host's own atomics, as in a static's guard or a shared_ptr. Only one thread runs.
#define EMU_HOST_ATOMICS(bits, T)                                                                          \
  T __tsan_atomic##bits##_load(const T* cell, int) { return *cell; }                                       \
  void __tsan_atomic##bits##_store(T* cell, T value, int) { *cell = value; }                               \
  T __tsan_atomic##bits##_exchange(T* cell, T value, int) { return std::exchange(*cell, value); }          \
  T __tsan_atomic##bits##_fetch_add(T* cell, T value, int) { return std::exchange(*cell, *cell + value); } \
  T __tsan_atomic##bits##_fetch_sub(T* cell, T value, int) { return std::exchange(*cell, *cell - value); }

// For `explain`, -fsanitize-coverage calls these at each comparison.
#define EMU_COMPARISON(name)                                                      \
  void __sanitizer_cov_trace_##name() {                                           \
    emu::trace_comparison(static_cast<void* const*>(__builtin_frame_address(0))); \
    asm volatile("");                                                             \
  }

namespace {

// The parts of UBSan's records that we read.
struct TypeDescriptor {
  std::uint16_t kind;
  std::uint16_t info;
  char name[1];
};

struct CheckData {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
  const TypeDescriptor* type;
  union {
    const TypeDescriptor* index_type;
    unsigned char log_alignment;
  };
};

std::string index_text(const TypeDescriptor& type, std::uint64_t value) {
  const unsigned unused_bits = 64 - std::min(64U, 1U << (type.info >> 1));
  if ((type.info & 1) == 0) return std::to_string(value);
  return std::to_string(static_cast<std::int64_t>(value << unused_bits) >> unused_bits);
}

}  // namespace

void emu::atomic_access(void* address, std::size_t bytes, bool compares) {
  if (reinterpret_cast<std::uintptr_t>(address) % bytes != 0)
    fail(Kind::misaligned, "an atomic's address is not aligned");
  EMU_CHECK(address, bytes, compares ? Use::compare_and_swap : Use::atomic)
}

void emu::store_unchecked(void* address, const void* value, std::size_t bytes) { std::memcpy(address, value, bytes); }

extern "C" {

EMU_HOOKS(1)
EMU_HOOKS(2)
EMU_HOOKS(4)
EMU_HOOKS(8)
EMU_HOOKS(16)
EMU_HOST_ATOMICS(8, std::uint8_t)
EMU_HOST_ATOMICS(32, std::uint32_t)
EMU_HOST_ATOMICS(64, std::uint64_t)
EMU_COMPARISON(cmp1)
EMU_COMPARISON(cmp2)
EMU_COMPARISON(cmp4)
EMU_COMPARISON(cmp8)
EMU_COMPARISON(const_cmp1)
EMU_COMPARISON(const_cmp2)
EMU_COMPARISON(const_cmp4)
EMU_COMPARISON(const_cmp8)
EMU_COMPARISON(cmpf)
EMU_COMPARISON(cmpd)
EMU_COMPARISON(switch)

void __sanitizer_cov_trace_pc() { emu::trace_basic_block(EMU_CALLER); }

void __tsan_init() {}
void __tsan_vptr_update(void** /*slot*/, void* /*table*/) {}
void __tsan_read_range(void* pointer, std::size_t bytes) { EMU_CHECK(pointer, bytes, Use::read) }
void __tsan_write_range(void* pointer, std::size_t bytes) { EMU_CHECK(pointer, bytes, Use::write) }

// In the student's object, memcpy, memmove and memset are renamed to these.
void* emu_memmove(void* to, const void* from, std::size_t bytes) {
  EMU_CHECK(from, bytes, Use::read)
  EMU_CHECK(to, bytes, Use::write)
  return std::memmove(to, from, bytes);
}

[[gnu::alias("emu_memmove")]] void* emu_memcpy(void* to, const void* from, std::size_t bytes);

void* emu_memset(void* to, int byte, std::size_t bytes) {
  EMU_CHECK(to, bytes, Use::write)
  return std::memset(to, byte, bytes);
}

void __ubsan_handle_type_mismatch_v1(const CheckData* data, std::uintptr_t address) {
  if (execution.thread == nullptr) return;
  const unsigned alignment = 1U << data->log_alignment;
  emu::fail(emu::Kind::misaligned,
            std::string("an access as ") + data->type->name + " needs an address that is a multiple of " +
                std::to_string(alignment) + ", and this one is off by " + std::to_string(address % alignment),
            "cast to a wider type only where the index and the row length keep it aligned.");
}

void __ubsan_handle_out_of_bounds(const CheckData* data, std::uint64_t index) {
  emu::fail(emu::Kind::out_of_bounds,
            "index " + index_text(*data->index_type, index) + " lies outside an array of type " + data->type->name);
}
}
