#include "grader/course/written_dates.h"

#include <unicode/dtfmtsym.h>
#include <unicode/locid.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "common/text.h"
#include "grader/course/names.h"

namespace warplab {
namespace {

using Tokens = std::vector<std::string>;

constexpr std::size_t longest_date = 200;
constexpr std::size_t most_name_tokens = 4;
constexpr const char* clock_token = ":";

std::optional<Moment> in_iso_form(const std::string& text) {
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

bool is_number(const std::string& token) { return std::isdigit(static_cast<unsigned char>(token.front())) != 0; }

// Folded words, numbers in ASCII digits without leading zeros, single ideographs, and the colon of a time.
Tokens tokens_of(icu::UnicodeString text) {
  enum class Run { none, digits, letters };
  Tokens tokens;
  Run last = Run::none;
  text.foldCase();
  for (std::int32_t at = 0; at < text.length(); at = text.moveIndex32(at, 1)) {
    const UChar32 letter = text.char32At(at);
    const bool alone = letter == ':' || u_hasBinaryProperty(letter, UCHAR_IDEOGRAPHIC) != 0;
    const bool in_word = (U_GET_GC_MASK(letter) & (U_GC_L_MASK | U_GC_M_MASK)) != 0;
    const Run run = u_isdigit(letter) != 0 ? Run::digits : in_word && !alone ? Run::letters : Run::none;
    if (alone || (run != Run::none && run != last)) tokens.emplace_back();
    if (run == Run::digits) {
      if (tokens.back() == "0") tokens.back().clear();
      tokens.back() += static_cast<char>('0' + u_charDigitValue(letter));
    } else if (alone || in_word) {
      icu::UnicodeString(letter).toUTF8String(tokens.back());
    }
    last = run;
  }
  return tokens;
}

struct Meaning {
  enum class Of { month, weekday, half_day };

  Of part;
  int value;  // January is 1, Sunday is 0, and the afternoon is 1
  std::string language;

  auto operator<=>(const Meaning&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads this
};

using Dictionary = std::map<Tokens, std::set<Meaning>>;

void add_names(Dictionary& dictionary, icu::Locale locale) {
  using Symbols = icu::DateFormatSymbols;
  UErrorCode status = U_ZERO_ERROR;
  locale.setKeywordValue("calendar", "gregorian", status);
  const Symbols symbols(locale, status);
  if (U_FAILURE(status)) return;
  std::int32_t count = 0;
  const auto add = [&](const icu::UnicodeString* names, Meaning::Of part, int first) {
    for (std::int32_t index = 0; index < count; ++index) {
      const Tokens name = tokens_of(names[index]);
      if (std::all_of(name.begin(), name.end(), is_number)) continue;
      // p.m. is also written pm.
      for (const Tokens& form : {name, Tokens{join(name, "")}})
        dictionary[form].insert({part, first + index, locale.getLanguage()});
    }
  };
  for (const auto context : {Symbols::FORMAT, Symbols::STANDALONE}) {
    for (const auto width : {Symbols::WIDE, Symbols::ABBREVIATED}) {
      add(symbols.getMonths(count, context, width), Meaning::Of::month, 1);
      add(symbols.getWeekdays(count, context, width), Meaning::Of::weekday, -1);  // ICU leaves the first one empty
    }
  }
  add(symbols.getAmPmStrings(count), Meaning::Of::half_day, 0);
}

const Dictionary& dictionary() {
  static const Dictionary all = [] {
    Dictionary names;
    std::int32_t count = 0;
    const icu::Locale* const locales = icu::Locale::getAvailableLocales(count);
    std::for_each(locales, locales + count, [&](const icu::Locale& locale) { add_names(names, locale); });
    return names;
  }();
  return all;
}

// A run of tokens that some language has as a name.
struct CalendarName {
  std::size_t begin;
  std::size_t end;
  Meaning meaning;
};

std::vector<CalendarName> names_in(const Tokens& tokens) {
  std::vector<CalendarName> names;
  for (std::size_t begin = 0; begin < tokens.size(); ++begin) {
    Tokens run;
    for (std::size_t end = begin + 1; end <= std::min(begin + most_name_tokens, tokens.size()); ++end) {
      run.push_back(tokens[end - 1]);
      const auto found = dictionary().find(run);
      if (found == dictionary().end()) continue;
      for (const Meaning& meaning : found->second) names.push_back({begin, end, meaning});
    }
  }
  return names;
}

// Takes the hour and the minute out of the tokens. Brightspace runs the two together, and they then come last.
std::optional<std::pair<int, int>> take_time(Tokens& tokens, std::size_t date_numbers) {
  std::erase_if(tokens, [](const std::string& token) { return !is_number(token) && token != clock_token; });
  for (auto at = tokens.begin(); tokens.end() - at >= 3; ++at) {
    if (!is_number(at[0]) || at[1] != clock_token || !is_number(at[2])) continue;
    const std::pair time{leading_number(at[0]), leading_number(at[2])};
    tokens.erase(at, at + (tokens.end() - at >= 5 && at[3] == clock_token ? 5 : 3));
    std::erase(tokens, clock_token);
    return time;
  }
  std::erase(tokens, clock_token);
  if (tokens.size() <= date_numbers || tokens.size() > date_numbers + 2) return std::nullopt;
  const int last = leading_number(tokens.back());
  const std::pair time = tokens.size() == date_numbers + 1 ? std::pair(last / 100, last % 100)
                                                           : std::pair(leading_number(tokens[date_numbers]), last);
  tokens.resize(date_numbers);
  return time;
}

std::optional<Moment> moment_from(int year, int month, int day, std::pair<int, int> time,
                                  const CalendarName* half_day) {
  auto [hour, minute] = time;
  if (half_day != nullptr && hour <= 12) hour = hour % 12 + 12 * half_day->meaning.value;
  return year < 1970 || year > 2200 ? std::nullopt : moment_at(year, month, day, hour, minute);
}

// The longest name of that part in the language, apart from the month's own tokens. Every language may write AM and PM.
const CalendarName* name_of_part(const std::vector<CalendarName>& names, Meaning::Of part, const CalendarName& month) {
  const CalendarName* best = nullptr;
  for (const CalendarName& name : names) {
    const bool spoken = name.meaning.language == month.meaning.language ||
                        (part == Meaning::Of::half_day && name.meaning.language == "en");
    if (name.meaning.part != part || !spoken || (name.begin < month.end && month.begin < name.end)) continue;
    if (best == nullptr || name.end - name.begin > best->end - best->begin) best = &name;
  }
  return best;
}

// A word may name one month in one language, and another month or a weekday in the next. So each language reads the
// text for itself. The readings whose weekday is right, and that explain most of the text, must agree.
// Among those, English comes first.
std::optional<Moment> with_month_name(const Tokens& tokens, const std::vector<CalendarName>& names) {
  std::map<std::pair<std::size_t, bool>, std::set<std::int64_t>> by_tokens_explained;
  for (const CalendarName& month : names) {
    if (month.meaning.part != Meaning::Of::month) continue;
    Tokens rest = tokens;
    std::fill_n(&rest[month.begin], month.end - month.begin, "month");
    const auto time = take_time(rest, 2);
    if (!time || rest.size() != 2) continue;
    const int one = leading_number(rest[0]);
    const int other = leading_number(rest[1]);
    const CalendarName* const half_day = name_of_part(names, Meaning::Of::half_day, month);
    const auto moment = moment_from(std::max(one, other), month.meaning.value, std::min(one, other), *time, half_day);
    if (!moment) continue;
    std::size_t explained = month.end - month.begin + (half_day == nullptr ? 0 : half_day->end - half_day->begin);
    const CalendarName* const weekday = name_of_part(names, Meaning::Of::weekday, month);
    if (weekday != nullptr && weekday->meaning.value == weekday_of(*moment)) explained += 2 * most_name_tokens;
    by_tokens_explained[{explained, month.meaning.language == "en"}].insert(moment->minutes);
  }
  if (by_tokens_explained.empty() || by_tokens_explained.rbegin()->second.size() > 1) return std::nullopt;
  return Moment{*by_tokens_explained.rbegin()->second.begin()};
}

std::optional<Moment> in_figures(Tokens tokens, const std::vector<CalendarName>& names) {
  const CalendarName* const half_day =
      name_of_part(names, Meaning::Of::half_day, {0, 0, {Meaning::Of::month, 0, "en"}});
  const auto time = take_time(tokens, 3);
  if (!time || tokens.size() != 3) return std::nullopt;
  const int first = leading_number(tokens[0]);
  const int second = leading_number(tokens[1]);
  const int third = leading_number(tokens[2]);
  if (first > 31) return moment_from(first, second, third, *time, half_day);
  const std::optional<Moment> day_first = moment_from(third, second, first, *time, half_day);
  const std::optional<Moment> month_first = moment_from(third, first, second, *time, half_day);
  if (day_first && month_first && day_first != month_first) return std::nullopt;
  return day_first ? day_first : month_first;
}

}  // namespace

std::optional<Moment> parse_moment(std::string_view text) {
  if (text.size() > longest_date) return std::nullopt;
  if (const std::optional<Moment> moment = in_iso_form(lower_case(trim(text)))) return moment;
  const Tokens tokens = tokens_of(icu::UnicodeString::fromUTF8(composed(text)));
  if (std::count_if(tokens.begin(), tokens.end(), is_number) < 3) return std::nullopt;
  const std::vector<CalendarName> names = names_in(tokens);
  const std::optional<Moment> moment = with_month_name(tokens, names);
  return moment ? moment : in_figures(tokens, names);
}

}  // namespace warplab
