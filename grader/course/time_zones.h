// Dates and times, and the time zones that they are read in.
#pragma once
#include <cstdint>
#include <optional>
#include <string>

#include "grader/model/moment.h"

namespace warplab {

inline constexpr int minutes_a_day = 24 * 60;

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

}  // namespace warplab
