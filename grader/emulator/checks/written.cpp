#include "grader/emulator/checks/written.h"

namespace warplab::emulator {

void Written::add(std::uint64_t offset, std::uint64_t bytes) {
  if (bytes >= bytes_) *this = {};
  for (const std::uint64_t end = offset + bytes; offset < end && !complete();) {
    const unsigned step = offset % 32 == 0 && end - offset >= 32 ? 32 : 1;
    add_aligned(offset, step);
    offset += step;
  }
}

}  // namespace warplab::emulator
