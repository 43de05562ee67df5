#include <unicode/smpdtfmt.h>

#include "grader/course/written_dates.h"
#include "tests/support/catch.h"

using namespace warplab;

TEST_CASE("A time is read however it is written") {
  // By `date -ud '2031-03-04 21:07' +%s`.
  for (const char* const text : {"2031-03-04T21:07:59Z",
                                 "2031-03-04-21-07-00",
                                 "2031-03-04 22:07 +01:00",
                                 "Mar 4, 2031 907 PM",
                                 "4 March, 2031 2107",
                                 "04 March 2031 907 PM",
                                 "Tuesday, 4 March 2031, 9:07 PM",
                                 "Tuesday, March 4, 2031, 9:07\u202fPM",
                                 "Dienstag, 4. März 2031, 21:07",
                                 "2031. március 4., kedd, 21:07",
                                 "martes, 4 de marzo de 2031, 21:07",
                                 "dinsdag, 4 maart 2031, 21:07",
                                 "mardi 4 mars 2031, 21:07",
                                 "terça-feira, 4 mar. 2031, 21:07",
                                 "wtorek, 4 marca 2031, 21:07",
                                 "úterý, 4. března 2031, 21.07",
                                 "tiistaina 4. maaliskuuta 2031, 21.07",
                                 "вторник, 4 марта 2031, 21:07",
                                 "Τρίτη, 4 Μαρτίου 2031, 9:07 μμ",
                                 "4 Mart 2031, Salı, 21:07",
                                 "2031年 03月 4日(火曜日) 21:07",
                                 "2031年03月4日 星期二 下午9:07",
                                 "2031년 3월 4일 화요일 오후 9:07",
                                 "Thứ Ba, 4 tháng 3 2031, 9:07 PM",
                                 "الثلاثاء، ٤ مارس ٢٠٣١، ٩:٠٧ م",
                                 "יום שלישי, 4 מרץ 2031, 21:07",
                                 "2031/3/4 21:07"}) {
    INFO(text);
    const std::optional<Moment> moment = parse_moment(text);
    CHECK((moment && utc_minutes(*moment, "UTC") == 1930424820 / 60));
  }
  for (const char* const text :
       {"-", "2031-02-30", "4/3/31 21:07", "4/3/2031 21:07", "2031-03-04 25:00", "2 days 3 hours late"}) {
    INFO(text);
    CHECK(!parse_moment(text));
  }
  const Moment summer = parse_moment("2031-07-01 12:00").value();
  CHECK(summer.minutes - utc_minutes(summer, "Europe/Budapest") == 120);
}

TEST_CASE("A word that is one month here and another there is settled by the weekday, or not at all") {
  CHECK(parse_moment("wtorek, 4 listopada 2031, 21:07") == moment_at(2031, 11, 4, 21, 7));
  CHECK(parse_moment("subota, 4. listopada 2031, 21:07") == moment_at(2031, 10, 4, 21, 7));
  CHECK(!parse_moment("4 listopada 2031, 21:07"));
  CHECK(parse_moment("mar, 1 abr 2031, 21:07") == moment_at(2031, 4, 1, 21, 7));
}

TEST_CASE("Moodle's date is read in every month, in each of its widely used languages") {
  const char* const pattern = GENERATE("EEEE, d MMMM y, HH:mm", "EEEE, d LLLL y, h:mm a");
  for (const std::string& language : words("af am ar az be bg bn bs ca cs cy da de de_AT el en es es_MX et eu fa fi "
                                           "fil fr fr_CA ga gl gu he hi hr hu hy id is it ja "
                                           "ka kk km kn ko lo lt lv mk ml mn mr ms nb nl nn pl pt pt_PT ro ru si sk sl "
                                           "sq sr sr_Latn sv sw ta te th tr uk ur uz vi "
                                           "zh zh_Hant")) {
    UErrorCode status = U_ZERO_ERROR;
    icu::SimpleDateFormat format(icu::UnicodeString(pattern), icu::Locale((language + "@calendar=gregorian").c_str()),
                                 status);
    format.setTimeZone(*icu::TimeZone::getGMT());
    for (int month = 1; month <= 12; ++month) {
      const Moment moment = moment_at(2031, month, 2 * month, 21, 7).value();
      icu::UnicodeString written;
      std::string text;
      format.format(60e3 * static_cast<double>(moment.minutes), written).toUTF8String(text);
      INFO(language << ": " << text);
      CHECK(parse_moment(text) == moment);
    }
  }
}
