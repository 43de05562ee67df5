// Dates and times, as course systems and course.toml write them.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warplab {

// Seconds are left out: what is handed in at 23:59:30 meets a deadline of 23:59.
struct Moment {
  std::int64_t minutes = 0;     // since 1970, by the clock that was read
  std::optional<int> offset{};  // of that clock from UTC, in minutes
};

// What the course system has recorded of a submission's time.
struct Stamp {
  std::optional<Moment> time{};
  std::optional<bool> late{};  // Canvas tells only this
};

// Reads 2031-03-04 21:07, with or without an offset, and dates with the month's name. A day alone means its end.
std::optional<Moment> parse_moment(std::string_view text);

bool is_time_zone(const std::string& zone);

// A moment without an offset is taken to be in the zone. That changes the environment, so run no other thread.
std::int64_t utc_minutes(const Moment& moment, const std::string& zone);

}  // namespace warplab
