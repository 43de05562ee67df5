// Dates and times, and the time zones that they are read in.
#pragma once
#include <cstdint>
#include <optional>
#include <string>

namespace warplab {

// Seconds are left out: what is handed in at 23:59:30 meets a deadline of 23:59.
struct Moment {
  std::int64_t minutes = 0;     // since 1970, by the clock that was read
  std::optional<int> offset{};  // of that clock from UTC, in minutes

  bool operator==(const Moment&) const = default;
};

// Returns nothing if there is no such date or time.
std::optional<Moment> moment_at(int year, int month, int day, int hour, int minute);

// 0 for a Sunday.
int weekday_of(const Moment& moment);

// As 2031-03-04 23:59, with its offset if it has one.
std::string moment_text(const Moment& moment);

bool is_time_zone(const std::string& zone);

// A moment without an offset is taken to be in the zone. An empty zone is UTC.
std::int64_t utc_minutes(const Moment& moment, const std::string& zone);

// The same time on the zone's clocks, so many calendar days later. Without a zone, a day has 24 hours.
Moment days_after(const Moment& moment, int days, const std::string& zone);

Moment moment_now();
// By this machine's clock and zone, as 2031-03-04 23:59.
std::string local_time_text();

}  // namespace warplab
