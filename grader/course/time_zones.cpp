#include "grader/course/time_zones.h"

#include <cctz/time_zone.h>
#include <fmt/format.h>

#include <chrono>

namespace warplab {
namespace {

constexpr cctz::civil_minute epoch(1970, 1, 1, 0, 0);

cctz::time_zone zone_named(const std::string& name) {
  cctz::time_zone zone = cctz::utc_time_zone();
  if (!name.empty()) cctz::load_time_zone(name, &zone);
  return zone;
}

}  // namespace

std::optional<Moment> moment_at(int year, int month, int day, int hour, int minute) {
  const cctz::civil_minute time(year, month, day, hour, minute);
  const bool exists = time.month() == month && time.day() == day && time.hour() == hour && time.minute() == minute;
  return exists ? std::optional(Moment{time - epoch}) : std::nullopt;
}

int weekday_of(const Moment& moment) {
  return (static_cast<int>(cctz::get_weekday(cctz::civil_day(epoch + moment.minutes))) + 1) % 7;
}

std::string moment_text(const Moment& moment) {
  const cctz::civil_minute time = epoch + moment.minutes;
  std::string text =
      fmt::format("{}-{:02}-{:02} {:02}:{:02}", time.year(), time.month(), time.day(), time.hour(), time.minute());
  if (const std::optional<int> offset = moment.offset)
    text += fmt::format(" {}{:02}:{:02}", *offset < 0 ? '-' : '+', std::abs(*offset) / 60, std::abs(*offset) % 60);
  return text;
}

bool is_time_zone(const std::string& zone) {
  cctz::time_zone loaded;
  return !zone.empty() && cctz::load_time_zone(zone, &loaded);
}

std::int64_t utc_minutes(const Moment& moment, const std::string& zone) {
  if (moment.offset) return moment.minutes - *moment.offset;
  return cctz::convert(cctz::civil_second(epoch + moment.minutes), zone_named(zone)).time_since_epoch().count() / 60;
}

Moment days_after(const Moment& moment, int days, const std::string& zone) {
  Moment later = moment;
  if (moment.offset && !zone.empty()) {
    const cctz::time_point<cctz::seconds> instant(cctz::seconds(60 * utc_minutes(moment, zone)));
    later = {cctz::civil_minute(cctz::convert(instant, zone_named(zone))) - epoch};
  }
  later.minutes += std::int64_t{days} * minutes_a_day;
  return later;
}

Moment moment_now() {
  return {std::chrono::floor<std::chrono::minutes>(std::chrono::system_clock::now()).time_since_epoch().count(), 0};
}

}  // namespace warplab
