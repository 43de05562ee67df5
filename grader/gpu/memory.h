// The device memory that one file may name in its orders.
#pragma once
#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "grader/gpu/refusal.h"

namespace warplab::gpu {

// What becomes of a block that a file frees.
enum class Freed {
  kept,     // for the file's later allocations. Wiping it at once would count towards the call's time
  released  // so that a sanitizer sees its later use. No other file follows in such a process
};

// Its functions throw Refused.
class Memory {
 public:
  Memory(std::size_t limit, Freed freed) : limit_(limit), freed_(freed) {}
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  // Wipes and frees all that the file has allocated.
  ~Memory();

  void set_lab_buffers(std::vector<std::span<std::byte>> buffers) { lab_buffers_ = std::move(buffers); }
  void add_variable(std::span<std::byte> variable) { variables_[variable.data()] = variable.size(); }

  void* allocate(std::size_t bytes);
  // The device must have finished with it.
  void free(orders::Address address);
  // Counts memory that is not allocated here, such as an array's, towards the limit.
  void charge(std::size_t bytes);
  void refund(std::size_t bytes) { used_ -= bytes; }
  std::size_t available() const { return limit_ - used_; }

  // Refuses a range that does not lie within one allocation, buffer or variable.
  std::byte* pointer_to(orders::Address address, std::uint64_t bytes) const;

 private:
  using Blocks = std::map<std::byte*, std::size_t>;

  void release_kept();

  std::size_t limit_;
  Freed freed_;
  std::size_t used_ = 0;  // without the kept blocks
  std::size_t kept_bytes_ = 0;
  Blocks live_;
  std::multimap<std::size_t, std::byte*> kept_;
  Blocks variables_;
  std::vector<std::span<std::byte>> lab_buffers_;
};

// For an address that only the GPU will follow, which can reach any address anyway.
inline std::byte* unchecked_pointer(orders::Address address) {
  return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace warplab::gpu
