#include "grader/model/moment.h"

#include <chrono>
#include <cstdlib>
#include <ctime>
#include <regex>

#include "common/text.h"

namespace warplab {
namespace {

constexpr int minutes_a_day = 24 * 60;

// Moodle writes dates in its user's language.
int month_named(const std::string& word) {
  static const std::vector<std::string> names = words(
      "jan feb mar apr may jun jul aug sep oct nov dec "
      "january february march april may june july august september october november december "
      "januar februar märz april mai juni juli august september oktober november dezember "
      "janvier février mars avril mai juin juillet août septembre octobre novembre décembre "
      "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre "
      "január február március április május június július augusztus szeptember október november december");
  const auto found = std::find(names.begin(), names.end(), word);
  return found == names.end() ? 0 : static_cast<int>(found - names.begin()) % 12 + 1;
}

std::optional<Moment> moment_at(int year, unsigned month, unsigned day, int hour, int minute) {
  const std::chrono::year_month_day date{std::chrono::year(year), std::chrono::month(month), std::chrono::day(day)};
  if (!date.ok() || hour > 23 || minute > 59) return std::nullopt;
  return Moment{std::chrono::sys_days(date).time_since_epoch().count() * minutes_a_day + 60 * hour + minute};
}

std::optional<Moment> in_figures(const std::string& text) {
  static const std::regex form(
      R"((\d{4})-(\d\d)-(\d\d)(?:[t -](\d\d?)[:-](\d\d)(?:[:-]\d\d(?:\.\d+)?)? ?(z|utc|([+-])(\d\d):?(\d\d))?)?)");
  std::smatch parts;
  if (!std::regex_match(text, parts, form)) return std::nullopt;
  const auto number = [&](int part, int absent = 0) {
    return parts[part].matched ? leading_number(parts.str(part)) : absent;
  };
  std::optional<Moment> moment = moment_at(number(1), number(2), number(3), number(4, 23), number(5, 59));
  if (moment && parts[6].matched) moment->offset = (parts[7] == "-" ? -1 : 1) * (60 * number(8) + number(9));
  return moment;
}

// The time comes last, and Brightspace writes it without a colon.
std::optional<Moment> in_words(const std::string& text) {
  static const std::regex form(R"((.*) (\d\d?)[:.]?(\d\d) ?(am|pm|uhr)?)");
  std::smatch parts;
  if (!std::regex_match(text, parts, form)) return std::nullopt;
  int year = 0;
  int month = 0;
  int day = 0;
  for (const std::string& word : words(replace_all(replace_all(parts.str(1), ",", " "), ".", " "))) {
    const int number = leading_number(word);
    if (number > 0) (number > 31 ? year : day) = number;
    if (month_named(word) != 0) month = month_named(word);
  }
  int hour = leading_number(parts.str(2));
  if (parts[4] == "am" || parts[4] == "pm") hour = hour % 12 + (parts[4] == "pm" ? 12 : 0);
  return year < 1970 ? std::nullopt : moment_at(year, month, day, hour, leading_number(parts.str(3)));
}

}  // namespace

std::optional<Moment> parse_moment(std::string_view text) {
  if (text.size() > 100) return std::nullopt;
  const std::string plain = lower_case(replace_all(trim(text), "\u202f", " "));
  const std::optional<Moment> moment = in_figures(plain);
  return moment ? moment : in_words(plain);
}

bool is_time_zone(const std::string& zone) {
  std::error_code absent;
  return zone == "UTC" || std::filesystem::is_regular_file("/usr/share/zoneinfo/" + zone, absent);
}

std::int64_t utc_minutes(const Moment& moment, const std::string& zone) {
  if (moment.offset) return moment.minutes - *moment.offset;
  const char* const variable = std::getenv("TZ");
  const std::optional<std::string> before = variable == nullptr ? std::optional<std::string>() : variable;
  const std::time_t seconds = 60 * moment.minutes;
  std::tm clock{};
  gmtime_r(&seconds, &clock);
  clock.tm_isdst = -1;
  setenv("TZ", zone.c_str(), 1);
  const std::time_t instant = std::mktime(&clock);
  before ? setenv("TZ", before->c_str(), 1) : unsetenv("TZ");
  return instant / 60;
}

}  // namespace warplab
