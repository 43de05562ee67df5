#include "grader/course/encoding.h"
#include "tests/support/catch.h"
#include "tests/support/user.h"

using namespace warplab;

namespace {

Json entry(const std::string& student, const std::string& name, const Json& score, const Json& sender = nullptr) {
  Json made{
      {"student", student}, {"name", name}, {"score", score}, {"verdict", score.is_null() ? "not_run" : "accepted"}};
  if (score.is_null()) made["reason"] = "it needs AVX2";
  if (!sender.is_null()) made["sender"] = {{"system", sender[0]}, {"id", sender[1]}, {"name", name}, {"email", ""}};
  return made;
}

Outcome fill(const User& user, const Json& entries, const std::string& gradebook, const std::string& column,
             const std::string& more = "") {
  const Json lab{{"lab", "vector_add"}, {"entries", entries}};
  if (!exists(user.path("out")))
    user.write("out/leaderboard.json", Json{{"format", 1}, {"labs", Json::array({lab})}}.dump());
  user.write("book.csv", gradebook);
  std::vector<std::string> line = words("export out --gradebook book.csv --out filled.csv " + more + " --column");
  line.push_back(column);
  return user.run(line);
}

// In the pattern, [[before|after]] stands for a cell that changes.
Outcome check_filled(const Json& entries, const std::string& pattern, const std::string& column,
                     const char* encoding = "UTF-8", const std::string& more = "") {
  std::string before = pattern;
  std::string after = pattern;
  while (contains(before, "[[")) {
    const std::string change(between(before, "[[", "]]"));
    const std::string marked = "[[" + change + "]]";
    before = replace_all(before, marked, change.substr(0, change.find('|')));
    after = replace_all(after, marked, change.substr(change.find('|') + 1));
  }
  const User user;
  Outcome outcome = fill(user, entries, recode(before, "UTF-8", encoding).value(), column, more);
  INFO(outcome.err);
  REQUIRE(outcome.code == 0);
  CHECK(user.read("filled.csv") == recode(after, "UTF-8", encoding).value());
  return outcome;
}

}  // namespace

TEST_CASE("A Canvas gradebook is filled by id, and a file that was not run gets no mark") {
  const Json entries{entry("11", "twinjo", 108, {"canvas", "11"}), entry("12", "twinjo", 97.5, {"canvas", "12"}),
                     entry("13", "=1+1", nullptr, {"canvas", "13"}), entry("99", "Jo Twin", 1, {"canvas", "99"})};
  const Outcome outcome =
      check_filled(entries,
                   "Student;ID;SIS User ID;Section;Lab 1 (77);Lab 10 (78)\r\n    Points Possible;;;;100,00;5,00\r\n"
                   "\"Twin, Jo\";11;007;A;[[|108]];\"1\"\r\n\r\n\"Twin, "
                   "Jo\";12;;A;[[|97,5]];\r\n=1+1;13;;\"a\nb\";55;\r\n\"Student, Test\";14;;A;;",
                   "lab 1");
  CHECK_HAS(outcome.out, "=1+1 gets no mark, and keeps 55: it needs AVX2");
  CHECK_HAS(outcome.out, "Jo Twin has no row");
}

TEST_CASE("A Moodle worksheet is filled in its own language") {
  const Json entries{entry("Éva Példa", "Éva Példa", 92.5, {"moodle", "5"}),
                     entry("Bo Sample", "Bo Sample", 108, {"moodle", "6"})};
  const Outcome outcome =
      check_filled(entries,
                   "\uFEFFID,\"Vollständiger Name\",Status,Bewertung,Bestwertung,\"Zuletzt geändert "
                   "(Abgabe)\",\"Zuletzt geändert (Bewertung)\"\n"
                   "Teilnehmer/in5,\"Éva Példa\",ok,[[|\"92,5\"]],\"100,00\",-,-\nTeilnehmer/in6,\"Bo "
                   "Sample\",ok,[[|108]],\"100,00\",-,-\n",
                   "Bewertung");
  CHECK_HAS(outcome.out, "1 of the marks are above the maximum grade");
}

TEST_CASE("A Blackboard gradebook stays quoted, tab-separated UTF-16") {
  check_filled(Json::array({entry("aexample", "Ann Example", 100, {"blackboard", "aexample"})}),
               "\uFEFF\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Lab 1 [Total Pts: 100 Score] |123\"\r\n"
               "\"Example\"\t\"Ann\"\t\"AExample\"\t\"[[Needs Grading|100]]\"\r\n\"例\"\t\"太郎\"\t\"taro\"\t\"\"\r\n",
               "Lab 1", GENERATE("UTF-16LE", "UTF-16BE"));
}

TEST_CASE("A Brightspace gradebook is filled by name or by key, in its own encoding") {
  check_filled({entry("Éva Példa", "Éva Példa", 100, {"brightspace", "1"}), entry("002", "B", 0)},
               "OrgDefinedId,Last Name,First Name,Lab 1 Points Grade <Numeric MaxPoints:100>,End-of-Line Indicator\n"
               "#001,Példa,Éva,[[|100]],#\n#002,Sample,Bo,[[|0]],#\n",
               "Lab 1", "ISO-8859-1", "--encoding latin1");
}

TEST_CASE("Export refuses what it cannot be sure of, and writes nothing") {
  using Row = std::tuple<const char*, const char*, const char*>;
  const auto [book, column, message] = GENERATE(
      Row{"Student,ID,Lab (1),Lab (2)\nA,1,,", "Lab", "could mean 'Lab (1)' or 'Lab (2)'"},
      Row{"Student,ID,Lab (1)\nA,1,", "ID", "no column of marks is headed 'ID'"},
      Row{"Student,ID,Lab\nB,2,", "Lab", "no row of book.csv gets a mark"},
      Row{"Student,ID,Lab\nA,1,\nB,1,", "Lab", "book.csv:3: an earlier row also has the id 1"},
      Row{"Student,ID,Lab\n\"A,1,", "Lab", "book.csv:2: a quotation mark"},
      Row{"Student,ID,Lab\nA,1.0,", "Lab", "has turned an id into 1.0"},
      Row{"Identifier,Grade\nTotal,1", "Grade", "no participant's number"},
      Row{"id,name,Lab\n1,Ren\xE9,", "Lab", "book.csv is not UTF-8; name its encoding with --encoding NAME"},
      Row{"Student,ID,Lab\nPoints Possible,,10.00\nA,1,", "Lab", "is 10, and the marks are out of 100; give --scale"},
      Row{"Username,Lab [Total Pts: 10 Score] |5\n1,", "Lab", "give --scale"},
      Row{"OrgDefinedId,Lab Points Grade <Numeric MaxPoints:10 Weight:5>\n#1,", "Lab", "give --scale"},
      Row{"Identifier,Maximum grade,Full name,Grade\nParticipant 1,１０.００,A,", "Grade", "give --scale"},
      Row{"a,b\n1,2", "b", "not the headings of a gradebook"}, Row{"PK\3\4", "Lab", "it is a workbook"});
  const User user;
  const Outcome outcome = fill(user, Json::array({entry("1", "A", 5)}), book, column);
  CHECK(outcome.code == 2);
  CHECK_HAS(outcome.err, message);
  CHECK(!exists(user.path("filled.csv")));
}

TEST_CASE("Of several labs, export takes one or their sum") {
  const User user;
  const auto lab = [](const char* name, int score) {
    return Json{{"lab", name}, {"entries", Json::array({entry("1", "A", score)})}};
  };
  user.write("out/leaderboard.json", Json{{"labs", {lab("conv_sse2", 5), lab("conv_avx2", 7)}}}.dump());
  CHECK_HAS(fill(user, {}, "id,name,mark\n1,A", "mark").err, "choose one with --lab");
  fill(user, {}, "id,name,mark\n1,A", "mark", "--lab conv_avx2");
  CHECK(user.read("filled.csv") == "id,name,mark\n1,A,7");
  fill(user, {}, "id,name,mark\n1,A", "mark", "--sum");
  CHECK(user.read("filled.csv") == "id,name,mark\n1,A,12");
}

TEST_CASE("Export leaves excusals and marks given by hand, and overwrite replaces only the marks") {
  const Json entries{entry("1", "A", 100), entry("2", "B", 0), entry("3", "C", 0), entry("4", "D", 0),
                     entry("5", "E", 70)};
  const std::string head = "Student,ID,Lab (7)\nA,1,[[|100]]\nC,3,EX\nD,4,N/A\nE,5,70.00\n";
  const Outcome careful = check_filled(entries, head + "B,2,95.00\n", "Lab");
  for (const char* const part : {"B keeps 95.00", "C keeps EX", "D keeps N/A"}) CHECK_HAS(careful.out, part);
  const Outcome bold = check_filled(entries, head + "B,2,[[95.00|0]]\n", "Lab", "UTF-8", "--overwrite");
  CHECK_HAS(bold.out, "Changed\n  B: 95.00 → 0\n\n");
}

TEST_CASE("Export scales to the column's maximum, and not past Moodle's") {
  const Json entries{entry("1", "A", 108), entry("2", "B", 85)};
  check_filled(entries, "Student,ID,Lab\nPoints Possible,,10.00\nA,1,[[|10.8]]\nB,2,[[|8.5]]\n", "Lab", "UTF-8",
               "--scale");
  const std::string worksheet =
      "Identifier,Full name,Grade,Maximum grade\nParticipant 8,A,[[|10]],10\nParticipant 9,B,[[|8.5]],10\n";
  CHECK_HAS(check_filled(entries, worksheet, "Grade", "UTF-8", "--scale").out, "1 of the marks were cut");
}

TEST_CASE("Export fills Moodle's course gradebook, in any language, and Canvas's with split names") {
  const Json entries{entry("a@example.org", "Ann Example", 90), entry("12", "Bo Sample", 80, {"canvas", "12"})};
  const std::string rows =
      "Ann,Example,,a@example.org,[[-|90]],-,1930424820\nBo,Sample,,b@example.org,[[-|80]],-,1930424820\n";
  check_filled(entries,
               "First name,Last name,ID number,Email address,Assignment: Lab 1 (Real),Course total (Real),Last "
               "downloaded from this course\n" +
                   rows,
               "Lab 1");
  check_filled(
      entries,
      "Vorname,Nachname,ID-Nummer,E-Mail-Adresse,Aufgabe: Lab 1 (Punkte),Kurs gesamt (Punkte),Zuletzt geladen\n" + rows,
      "Lab 1");
  check_filled(entries,
               "LastName,FirstName,ID,Section,Lab 1 (7)\n Points "
               "Possible,,,,100\nExample,Ann,11,A,[[|90]]\nMarried,Bo,12,A,[[|80]]\n",
               "Lab 1");
}

TEST_CASE("Export writes over its own earlier file, but not over its input or another's file") {
  const User user;
  const auto run = [&](const char* book) { return fill(user, Json::array({entry("1", "A", 5)}), book, "mark"); };
  CHECK(run("id,name,mark\n1,A").code == 0);
  CHECK(run("id,mark,name\n1,,A").code == 0);
  user.write("filled.csv", "my own notes");
  CHECK_HAS(run("id,name,mark\n1,A").err, "is not as warplab wrote it");
  CHECK(user.read("filled.csv") == "my own notes");
  CHECK_HAS(user.run(words("export out --gradebook book.csv --column mark --out book.csv")).err, "it is an input");
}
