#pragma once
#include <cstdint>
#include <optional>

namespace warplab {

// A date and time. Seconds are left out: what is handed in at 23:59:30 meets a deadline of 23:59.
struct Moment {
  std::int64_t minutes = 0;     // since 1970, by the clock that was read
  std::optional<int> offset{};  // of that clock from UTC, in minutes

  bool operator==(const Moment&) const = default;
};

}  // namespace warplab
