// From attempts to marks, by the course's rules.
#include "common/text.h"
#include "tests/support/catch.h"
#include "tests/support/scripted_class.h"

using namespace warplab;

namespace {

const std::string late_rules = "time_zone = 'Europe/Budapest'\n[score]\nlate_penalty_per_day = 30\ngrace_minutes = 5\n";
const std::string due = "[labs.vector_add]\ndeadline = 2031-03-04\n";

// As Blackboard names a file.
Zipped at(const std::string& student, const std::string& time, const std::string& script = "",
          const std::string& file = "vector_add.cu") {
  return {"Lab_" + student + "_attempt_2031-" + time + "-00_" + file, sum(script)};
}

ByStudent scores(const std::string& course, const std::vector<Zipped>& files) {
  ScriptedClass scripted;
  scripted.grade(files, {.course = course});
  return scripted.scores();
}

std::vector<Zipped> kit_with(const std::string& folder, const std::vector<Zipped>& labs) {
  std::vector<Zipped> files{{"kit/cmake/packages.sh"}};
  for (const Zipped& lab : labs) files.push_back({"kit/labs/" + lab.name, lab.bytes});
  return {{folder + "kit.zip", zip_of(files)}};
}

}  // namespace

TEST_CASE("Each day that has begun after the deadline costs points, down to zero") {
  ScriptedClass course;
  course.grade(
      {at("grace", "03-05-00-04"), at("just", "03-05-00-05"), at("two", "03-06-00-00"), at("week", "03-12-12-00")},
      {.course = late_rules + due});
  course.grade({{"flag_LATE_1_10_vector_add.cu", sum("")}, {"prompt_2_20_vector_add.cu", sum("")}});
  course.grade({{"abroad/vector_add.cu", sum("")}}, {.received = "2031-03-04 15:30 -08:00"});
  course.grade({{"mailed/vector_add.cu", sum("")}});
  CHECK(course.scores() == ByStudent{{"grace", "100"},
                                     {"just", "70"},
                                     {"abroad", "70"},
                                     {"two", "40"},
                                     {"week", "0"},
                                     {"1", "70"},
                                     {"2", "100"},
                                     {"mailed", "100"}});
  CHECK_HAS(course.notes(), "no time of submission is known for 1 of the files");
}

TEST_CASE("A late day is a calendar day, also when the clocks change") {
  // Budapest's go forward on 30 March 2031, and back on 26 October.
  CHECK(scores(late_rules + "[labs.vector_add]\ndeadline = 2031-03-29",
               {at("one", "03-30-23-59"), at("two", "03-31-00-30")}) == ByStudent{{"one", "70"}, {"two", "40"}});
  CHECK(scores(late_rules + "[labs.vector_add]\ndeadline = 2031-10-25T23:59:00+02:00",
               {at("one", "10-26-23-30"), at("two", "10-27-00-00")}) == ByStudent{{"one", "70"}, {"two", "40"}});
}

TEST_CASE("A late penalty may be in percent, with a cap") {
  const std::string course =
      "time_zone = 'UTC'\nscore = { points = 40, late_percent_per_day = 10, late_cap_percent = 25 }\n" + due;
  CHECK(scores(course, {at("one", "03-05-12-00"), at("two", "03-06-12-00"), at("nine", "03-13-12-00")}) ==
        ByStudent{{"one", "36"}, {"two", "32"}, {"nine", "30"}});
}

TEST_CASE("The best attempt counts after its penalty, or the latest if the course says so") {
  const std::vector<Zipped> files{at("fixed", "03-04-12-00", "wrong"),  at("fixed", "03-05-12-00", "right"),
                                  at("spoilt", "03-04-12-00", "right"), at("spoilt", "03-04-13-00", "broken"),
                                  at("tidied", "03-04-12-00", "right"), at("tidied", "03-06-12-00", "nicer"),
                                  at("again", "03-04-12-00", "same"),   at("again", "03-09-12-00", "same")};
  CHECK(scores(late_rules + due, files) ==
        ByStudent{{"fixed", "70"}, {"spoilt", "100"}, {"tidied", "100"}, {"again", "100"}});
  CHECK(scores(late_rules + "attempt = 'latest'\n" + due, files) ==
        ByStudent{{"fixed", "70"}, {"spoilt", "0"}, {"tidied", "40"}, {"again", "100"}});
}

TEST_CASE("An attempt is as late as the latest file that it uses") {
  const std::string main = sum("", "#include \"kernel.h\"");
  const std::string course = late_rules + "attempt = 'latest'\n" + due;
  CHECK(scores(course, {{at("a", "03-04-12-00").name, main},
                        at("a", "03-06-12-00", "", "kernel.h"),
                        {at("b", "03-04-12-00").name, main},
                        at("b", "03-04-12-00", "", "kernel.h"),
                        at("b", "03-06-12-00", "", "report.pdf")}) == ByStudent{{"a", "40"}, {"b", "100"}});
  CHECK(scores(course, {{"a_1_10_vector_add.cu", main}, {"a_1_11_kernel.h", "1"}, {"a_LATE_1_12_kernel-1.h", "2"}}) ==
        ByStudent{{"1", "70"}});
}

TEST_CASE("The same bytes keep their first time, whichever way they come again") {
  ScriptedClass course;
  course.grade({{"ann_LATE_1_10_vector_add.cu", sum("")}}, {.course = late_rules + due});
  course.grade({{"ann/vector_add.cu", replace_all(sum(""), "\n", "\r\n")}});
  course.grade({{"ann_1_99_vector_add.cu", sum("")}});
  CHECK(course.scores() == ByStudent{{"1", "70"}});
  CHECK(course.entry("1").attempts == 1);
}

TEST_CASE("A late attempt takes no place from one that was on time") {
  ScriptedClass course;
  course.grade({at("first", "03-04-12-00", "x2"), at("second", "03-04-12-00", "x3"), at("late", "03-05-12-00", "x1.5"),
                at("second", "03-05-12-00", "x1.2")},
               {.course = replace_all(late_rules, "30", "1") + due});
  CHECK(course.scores() == ByStudent{{"first", "105"}, {"second", "104"}, {"late", "101"}});
  CHECK(course.entry("late").rank == 3);
}

TEST_CASE("Extensions and overrides find their student by key, address or whole name") {
  std::string roster = "id,name,email\n";
  for (const std::string& key : words("ann bo cy di ed fay"))
    roster += join({key, "Sam " + key, key + "@example.org\n"}, ",");
  ScriptedClass course;
  course.grade(
      {at("ann", "03-06-12-00"), at("bo", "03-06-12-00"), at("cy", "03-06-12-00"), at("di", "03-06-12-00"),
       at("ed", "03-01-12-00")},
      {.course = late_rules + due +
                 "[[extensions]]\nstudent = 'ANN'\ndeadline = 2031-03-07\n"
                 "[[extensions]]\nstudent = 'bo@example.org'\nlab = 'vector_add'\ndeadline = '2031-03-06 11:00'\n"
                 "[[extensions]]\nstudent = 'di'\nlab = 'conv_sse2'\ndeadline = 2031-04-01\n"
                 "[[extensions]]\nstudent = 'ed'\ndeadline = 2031-01-01\n"
                 "[[extensions]]\nstudent = 'fay'\ndeadline = 2199-01-01\n"
                 "[[overrides]]\nstudent = 'cy sam'\nlab = 'vector_add'\nscore = 87.5\nreason = 'appeal'\n"
                 "[[overrides]]\nstudent = 'Sam'\nlab = 'vector_add'\nscore = 1\nreason = 'whose?'\n",
       .roster = roster});
  CHECK(course.scores() ==
        ByStudent{{"ann", "100"}, {"bo", "70"}, {"cy", "87.5"}, {"di", "40"}, {"ed", "100"}, {"fay", "none"}});
  CHECK_HAS(course.notes(), "override for 'Sam' was not applied");
}

TEST_CASE("An extension granted in Moodle holds, whether grade or export sees it first") {
  const auto worksheet = [](const std::string& extension) {
    return "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),Zuletzt "
           "geändert (Bewertung)\n"
           "Teilnehmer/in1,Ann Example,a@example.org,\"Abgegeben - 2 Tage 3 Stunden zu spät" +
           extension +
           "\",,\"108,00\",\"Donnerstag, 6. März 2031, 21:15\",-\n"
           "Teilnehmer/in2,Bo Sample,b@example.org,\"Keine Abgabe" +
           replace_all(extension, "2031", "2199") + "\",,\"108,00\",-,-\n";
  };
  const std::string extended = worksheet(" - Verlängertes Abgabeende bis: 9. März 2031, 23:59");
  ScriptedClass course;
  course.grade({{"Ann Example_1_assignsubmission_file/vector_add.cu", sum("")}},
               {.course = late_rules + due, .roster = worksheet("")});
  CHECK(course.scores() == ByStudent{{"a@example.org", "40"}, {"b@example.org", "0"}});
  if (GENERATE(true, false)) course.grade({}, {.roster = extended});
  course.user.write("sheet.csv", extended);
  CHECK(course.user.run(words("export out --gradebook sheet.csv --column Bewertung --out up.csv")).code == 0);
  CHECK(course.user.read("up.csv") == replace_all(extended, "2031, 23:59\",,", "2031, 23:59\",100,"));
  CHECK_HAS(course.user.read("out/grades.csv"), "a@example.org,Ann Example,vector_add,accepted,,,100,0,0,100,");
}

TEST_CASE("A lab may have its own points, and a slowest time that passes") {
  const std::string course = "score.place_bonus = []\n[labs.vector_add]\n";
  CHECK(scores(course + "slowest_ms = 2\nscore.points = 10", {at("ann", "03-01-12-00", "x2")})["ann"] == "10");
  CHECK(scores(course + "slowest_ms = 1.9", {at("ann", "03-01-12-00", "x2")})["ann"] == "0");
}

TEST_CASE("Partial points go to building, to right cases, to right values with a fault, and to speed") {
  std::vector<Zipped> files;
  for (const char* const script : {"broken", "wrong 0/4", "wrong 3/4", "race 4/4", "race 2/4", "wrong", "x4", "x0.5"})
    files.push_back({"s" + std::to_string(files.size()) + "/vector_add.cu", sum(script)});
  CHECK(scores("[score]\nplace_bonus = []\nreference_bonus = 0\npoints_for_building = 10\npoints_for_cases = 40\n"
               "points_with_fault = 70\npoints_for_speed = 20",
               files) == ByStudent{{"s0", "0"},
                                   {"s1", "10"},
                                   {"s2", "40"},
                                   {"s3", "70"},
                                   {"s4", "30"},
                                   {"s5", "none"},
                                   {"s6", "105"},
                                   {"s7", "120"}});
}

TEST_CASE("A part marked by hand is awaited, kept, and added to the weighted total") {
  ScriptedClass course;
  course.grade({{"ann/vector_add.cu", sum("")}, {"ann/hevc_32.cu", sum("")}, {"bo/vector_add.cu", sum("wrong")}},
               {.course = "labs.vector_add.score.points_by_hand = 20\nlabs.hevc_32.score.weight = 0.5",
                .roster = "id,name\nann,A\nbo,B\ncy,C"});
  CHECK(course.scores() == ByStudent{{"ann", "none"}, {"bo", "none"}, {"cy", "0"}});
  for (const char* const slip :
       {"student,vector_add\nann,21", "student,vector_add\nanne,2", "student,vector_add\nann,17,5",
        "student,hevc_32\nann,2", "student,report\nann,2", "student,vector_add\nann,1\nA,2"})
    CHECK_THROWS_AS(course.grade({}, {.marks = slip}), InputError);
  course.grade({}, {.marks = "Student;Vector add\nA;17,5\nbo;\n"});
  course.grade({}, {.marks = "vector_add,comment,id\n5,thin,bo\n"});
  CHECK(course.user.read("out/totals.csv") ==
        "student,name,vector_add,hevc_32,total,out_of\nann,A,117.5,100,167.5,170\nbo,B,5,0,5,170\ncy,C,0,0,0,170\n");
  CHECK(course.user.run(words("export out --gradebook roster.csv --sum --column x --out up.csv")).code == 2);
  course.user.write("book.csv", "id,total\nann,\n");
  CHECK(course.user.run(words("export out --gradebook book.csv --sum --column total --out up.csv")).code == 0);
  CHECK(course.user.read("up.csv") == "id,total\nann,167.5\n");
}

TEST_CASE("What cannot be told leaves earned points standing, but turns a zero into no mark until it is settled") {
  ScriptedClass course;
  course.grade({at("right", "03-01-12-00"), at("right", "03-02-12-00", "", "lab.rar"),
                at("wrong", "03-01-12-00", "wrong"), at("wrong", "03-05-12-00", "", "lab.rar"),
                at("odd", "03-01-12-00", "wrong"), at("odd", "03-02-12-00", "unsupported"),
                at("mended", "03-01-12-00", "", "lab.rar"), at("mended", "03-02-12-00", "wrong")},
               {.course = late_rules + due});
  CHECK(course.scores() == ByStudent{{"right", "100"}, {"wrong", "none"}, {"odd", "none"}, {"mended", "0"}});
  CHECK_HAS(course.notes(), "right keeps the mark of another attempt");
  CHECK_HAS(between(course.user.read("out/summary.html"), "<main", "Students"), "No mark yet");
  course.grade({{"wrong/vector_add.cu", sum("unpacked")}});
  CHECK(course.scores()["wrong"] == "70");
}

TEST_CASE("A lab that new rules no longer assign keeps its own rules and marks") {
  ScriptedClass course;
  course.grade({at("ann", "03-05-12-00")}, {.course = "assigned = ['vector_add']\n" + late_rules + due});
  course.grade({at("ann", "03-11-12-00", "", "hevc_32.cu")}, {.course = "assigned = ['hevc_32']\nscore.points = 10"});
  CHECK(course.scores() == ByStudent{{"ann", "70"}});
  CHECK(course.scores("hevc_32") == ByStudent{{"ann", "10"}});
}

TEST_CASE("An old lab in a zipped kit is on nobody else's page, and in no total") {
  const Zipped old{"hevc/hevc_32.cu", sum("old")};
  const Zipped now{"vector_add/vector_add.cu", sum("now")};
  ScriptedClass course;
  course.grade({{"bo/vector_add.cu", sum("b")}, {"cy/vector_add.cu", sum("c")}});
  course.grade(kit_with("ann/", {old, now}));
  CHECK(course.chosen("hevc_32") == ByStudent{{"ann", "old"}});
  for (const char* const file : {"feedback/bo.html", "leaderboard.html", "totals.csv"})
    CHECK(!contains(course.user.read(std::string("out/") + file), "hevc_32"));
  course.grade({}, {.lab = "hevc_32"});
  CHECK(course.chosen("hevc_32")["bo"] == "missing");
}

TEST_CASE("An old lab that is mended in the next Canvas assignment's kit is late") {
  const auto kits = [](const std::string& week, const std::vector<Zipped>& more, const std::string& anns) {
    std::vector<Zipped> download;
    for (const std::string& student : words("ann_1 bo_2 cy_3")) {
      std::vector<Zipped> labs = more;
      labs.push_back({"vector_add/vector_add.cu", sum(student == "ann_1" ? anns : "right")});
      download.push_back(kit_with(join({student, week + student.back(), ""}, "_"), labs).front());
    }
    return download;
  };
  ScriptedClass course;
  course.grade(kits("10", {}, "wrong"), {.course = late_rules});
  course.grade(kits("20", {{"hevc/hevc_32.cu", sum("new")}}, "mended"));
  CHECK(course.scores() == ByStudent{{"1", "70"}, {"2", "100"}, {"3", "100"}});
}

TEST_CASE("A withdrawn attempt stays withdrawn when it comes again, until that is undone") {
  ScriptedClass course;
  const std::vector<Zipped> files{at("ann", "03-01-12-00", "own x3"), at("ann", "03-02-12-00", "slip x2"),
                                  at("bo", "03-01-12-00", "x2.5")};
  course.grade(files);
  const auto withdraw = [&](const std::string& more) {
    return course.user.run(words("withdraw out ann --lab vector_add " + more));
  };
  CHECK_HAS(withdraw("").out, "105 → 104");
  course.grade(files);
  CHECK(course.scores() == ByStudent{{"ann", "104"}, {"bo", "105"}});
  CHECK(!contains(course.user.read("out/feedback/ann.html"), "slip"));
  CHECK(withdraw("").code == 0);
  CHECK(course.chosen()["ann"] == "missing");
  CHECK_HAS(withdraw("").err, "no attempt at vector_add left");
  CHECK_HAS(withdraw("--attempt 3").err, "but 2 in all");
  CHECK(withdraw("--undo").code == 0);
  CHECK(course.chosen()["ann"] == "own x3");
  CHECK(withdraw("--undo --attempt 2").code == 0);
  CHECK(course.scores() == ByStudent{{"ann", "105"}, {"bo", "104"}});
  CHECK(withdraw("--undo").code == 2);
}

TEST_CASE("Export replaces a mark that it wrote itself, and says so") {
  ScriptedClass course;
  course.grade({{"ann/vector_add.cu", sum("")}}, {.roster = "id,name\nann,A\nbo,B\ncy,C"});
  const auto fill = [&](const std::string& book) {
    course.user.write("book.csv", book);
    return course.user.run(words("export out --gradebook book.csv --column mark --out up.csv")).out;
  };
  fill("id,name,mark\nann,A\nbo,B\ncy,C");
  course.grade({{"bo/vector_add.cu", sum("")}, {"cy/vector_add.cu", sum("")}});
  CHECK_HAS(fill("id,name,mark\nann,A,100.00\nbo,B,0.00\ncy,C,50"), "Changed\n  B: 0.00 → 100\n\n");
  CHECK(course.user.read("up.csv") == "id,name,mark\nann,A,100.00\nbo,B,100\ncy,C,50");
  // Once the 100 has been seen in the gradebook, a 0 there is the instructor's.
  fill(course.user.read("up.csv"));
  CHECK_HAS(fill("id,name,mark\nann,A,100\nbo,B,0\ncy,C,50"), "B keeps 0, which export did not write");
}

TEST_CASE("Pseudonyms are distinct, and the public part gives no name away") {
  std::string roster = "id,name,email\n";
  for (int index = 0; index < 2000; ++index)
    roster += "key" + std::to_string(index) + ",Zebra Lemur,zebra@example.org\n";
  ScriptedClass course;
  course.grade({{"key1/vector_add.cu", sum("x2")}, {"key10/vector_add.cu", sum("")}, {"key1/Zebra.rar"}},
               {.course = "pseudonyms = true", .roster = roster});
  std::set<std::string> pseudonyms;
  const Leaderboard leaderboard = course.leaderboard();
  for (const Entry& entry : leaderboard.labs.at(0).entries) pseudonyms.insert(entry.pseudonym);
  CHECK(pseudonyms.size() == 2000);
  for (const char* const file : {"public/leaderboard.json", "public/leaderboard.html", "leaderboard.html"}) {
    const std::string bytes = lower_case(course.user.read(std::string("out/") + file));
    for (const char* const secret : {"zebra", "lemur", "key1"}) CHECK(!contains(bytes, secret));
  }
}

TEST_CASE("Without pseudonyms, the lecture's page counts those who failed and names none") {
  ScriptedClass course;
  course.grade({{"Winner/vector_add.cu", sum("x2")}, {"Failer/vector_add.cu", sum("wrong")}, {"Idler/"}});
  const std::string page = course.user.read("out/leaderboard.html");
  CHECK_HAS(page, "Winner");
  CHECK_HAS(page, "1 wrong_answer, 1 missing");
  for (const char* const name : {"Failer", "Idler"}) CHECK(!contains(page, name));
}
