// When a file was handed in.
#pragma once
#include <cstdint>
#include <optional>
#include <string>

#include "grader/course/time_zones.h"

namespace warplab {

// What the course system has recorded. Any part may be absent.
struct Stamp {
  std::optional<Moment> time{};
  std::optional<bool> late{};            // Canvas tells only this
  std::optional<int> days_late{};        // a results folder of format 1 kept only this
  std::int64_t serial = 0;               // larger for a later file: Canvas's attachment id, or the time's seconds
  std::optional<std::string> unread{};   // a date that could not be read
  std::optional<Moment> counted_from{};  // the deadline that `days_late` is counted from
  bool from_instructor = false;          // `time` was given as --received

  bool is_known() const { return time || late || days_late; }
};

// True only if the records show it. A time without an offset is taken to be in the zone.
inline bool is_before(const Stamp& one, const Stamp& other, const std::string& zone) {
  if (one.time && other.time) {
    return std::pair(utc_minutes(*one.time, zone), one.serial) <
           std::pair(utc_minutes(*other.time, zone), other.serial);
  }
  if (!one.late || !other.late) return false;
  return std::pair(one.serial, *one.late) < std::pair(other.serial, *other.late);
}

}  // namespace warplab
