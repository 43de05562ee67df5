// The device's global and constant memory, and the host's memory that kernels may use.
#pragma once
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "grader/emulator/checks/shadow.h"
#include "grader/emulator/checks/written.h"

namespace warplab::emulator {

// What a new allocation, shared memory and a register hold. As a float it is NaN, and as an integer -1.
inline constexpr int garbage_byte = 0xff;

// A buffer, an allocation or a variable.
struct Region {
  // The host can use the last three. Their addresses are where their bytes lie.
  enum class Is : std::uint8_t { global, constant, managed, pinned, registered };

  Is is = Is::global;
  std::string name{};  // as a finding has it: "c", or "an allocation"
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  std::byte* data = nullptr;
  bool freed = false;
  bool variable = false;
  bool owns_data = false;

  // For a lab's buffers.
  bool untouched_input = false;  // the first write to it gets a warning
  bool output = false;           // every element must be written, and is judged by itself
  bool trapped = false;          // a debugger's trap lies in it
  std::uint64_t pitch = 0;       // 0 without padding. No kernel may write past `row_bytes` of a row
  std::uint64_t row_bytes = 0;
  // If set, it must be called with an offset and a count of bytes before that part of `data` is used.
  std::function<void(std::uint64_t, std::uint64_t)> fill_on_use{};

  // For the checks.
  Written written{};
  Shadow shadow{};

  bool on_host() const { return is >= Is::managed; }
  bool holds(std::uint64_t first, std::uint64_t count) const {
    return first - address <= bytes && count <= bytes - (first - address);
  }
};

// Device addresses lie far apart, in a range that is not mapped on the host. So host code that follows one crashes.
class Memory {
 public:
  // So much of a new allocation holds garbage. The rest gets it only when a kernel reads it.
  static constexpr std::uint64_t garbage_bytes = 1 << 20;

  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  // Its bytes lie on pages of their own. Null if the machine has not that much.
  Region* allocate(std::uint64_t bytes, Region::Is is, std::string name);
  // Makes bytes that someone else owns a region. They count as written.
  Region& adopt(std::byte* data, std::uint64_t bytes, Region::Is is, std::string name);
  // A reference to it stays good. On the device, a later access is reported as one to freed memory.
  void free(Region& region);

  // The one that holds this byte, even if it is freed.
  Region* find(std::uint64_t address) const;
  // The one that an address has most likely overrun, if any is near.
  Region* nearest(std::uint64_t address) const;
  // Safe in a signal handler.
  static bool is_device_address(std::uint64_t address);

  template <class Work>
  void for_each(Work work) const {
    for (const auto& [address, region] : by_address_) work(*region);
  }

 private:
  Region& add(Region region);

  std::map<std::uint64_t, std::unique_ptr<Region>> by_address_;
  std::vector<std::unique_ptr<Region>> replaced_;
  std::uint64_t used_ = 0;  // of the device's addresses
};

}  // namespace warplab::emulator
