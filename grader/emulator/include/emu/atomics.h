// Atomic operations, and the loads and stores that carry cache hints.
#pragma once
#include <cstddef>
#include <type_traits>

#include "marks.h"

namespace emu {

// Checks and records an atomic access. No other thread runs between its return and the update.
void atomic_access(void* address, std::size_t bytes, bool compares);

template <class T>
__attribute__((no_sanitize("thread"))) T load_unchecked(const T* address) {
  T value;
  for (std::size_t at = 0; at < sizeof(T); ++at)
    reinterpret_cast<char*>(&value)[at] = reinterpret_cast<const char*>(address)[at];
  return value;
}

void store_unchecked(void* address, const void* value, std::size_t bytes);

template <class T>
using Same = std::enable_if_t<true, T>;  // keeps a parameter out of deduction

}  // namespace emu

// `update` gives the new value from `old` and `value`.
#define EMU_ATOMIC_BODY(update, compares)             \
  emu::atomic_access(address, sizeof(T), compares);   \
  const T old = emu::load_unchecked(address);         \
  const T updated = update;                           \
  emu::store_unchecked(address, &updated, sizeof(T)); \
  return old

#define EMU_ATOMIC_IN_SCOPE(name, update)             \
  template <class T>                                  \
  EMU_INLINE T name(T* address, emu::Same<T> value) { \
    EMU_ATOMIC_BODY(update, false);                   \
  }

#define EMU_ATOMIC(name, update)            \
  EMU_ATOMIC_IN_SCOPE(name, update)         \
  EMU_ATOMIC_IN_SCOPE(name##_block, update) \
  EMU_ATOMIC_IN_SCOPE(name##_system, update)

EMU_ATOMIC(atomicAdd, old + value)
EMU_ATOMIC(atomicSub, old - value)
EMU_ATOMIC(atomicExch, value)
EMU_ATOMIC(atomicMin, value < old ? value : old)
EMU_ATOMIC(atomicMax, old < value ? value : old)
EMU_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
EMU_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
EMU_ATOMIC(atomicAnd, old& value)
EMU_ATOMIC(atomicOr, old | value)
EMU_ATOMIC(atomicXor, old ^ value)

template <class T>
EMU_INLINE T atomicCAS(T* address, emu::Same<T> expected, emu::Same<T> value) {
  EMU_ATOMIC_BODY(old == expected ? value : old, true);
}

#define EMU_LOAD(name)                  \
  template <class T>                    \
  EMU_INLINE T name(const T* address) { \
    return *address;                    \
  }
#define EMU_STORE(name)                                  \
  template <class T>                                     \
  EMU_INLINE void name(T* address, emu::Same<T> value) { \
    *address = value;                                    \
  }

EMU_LOAD(__ldg)
EMU_LOAD(__ldca)
EMU_LOAD(__ldcg)
EMU_LOAD(__ldcs)
EMU_LOAD(__ldcv) EMU_LOAD(__ldlu) EMU_STORE(__stwb) EMU_STORE(__stcg) EMU_STORE(__stcs) EMU_STORE(__stwt)
