// Rosters, namesakes and groups.
#include "common/text.h"
#include "tests/support/catch.h"
#include "tests/support/scripted_class.h"

using namespace warplab;

namespace {

Zipped moodle_file(const std::string& name_and_number, const std::string& script,
                   const std::string& file = "vector_add.cu") {
  return {name_and_number + "_assignsubmission_file/" + file, sum(script)};
}

const std::string worksheet_head = "Identifier,Full name,Email address,Status,Group,Grade,Last modified (submission)\n";
const std::string team_worksheet = worksheet_head +
                                   "Participant 11,Ada Quill,ada@example.org,,Team Red,,\"6 March 2031, 9:07 PM\"\n"
                                   "Participant 12,Bela Moss,bela@example.org,,Team Red,,\"6 March 2031, 9:07 PM\"\n"
                                   "Participant 13,Cora Vent,cora@example.org,,Blue,,\"4 March 2031, 9:07 PM\"\n"
                                   "Participant 14,Dov Larch,dov@example.org,,Blue,,\"4 March 2031, 9:07 PM\"\n"
                                   "Participant 15,Eve Alone,eve@example.org,,Green,,-\n";
const std::vector<Zipped> team_files{moodle_file("Team Red_31", "red x2"), moodle_file("Blue_12", "blue x3")};

}  // namespace

TEST_CASE("A roster gives the keys, adds the absent, and never merges namesakes") {
  ScriptedClass course;
  course.grade(
      {{"cuda_main_PELDA.cu", sum("a")}, {"lab1-bo-codes/vector_add.cu", sum("b")}, {"cuda_main_TWIN.cu", sum("twin")}},
      {.roster = "id;name;email;aliases\nA1;Példa, Éva;eva@example.org;\nB2;Bo Sample;;bo-codes|bs\nC3;Cy Twin;;\n"
                 "D4;Di Twin;;\nE5;Ed Absent;;\n",
       .lab = "vector_add"});
  CHECK(course.chosen() ==
        ByStudent{{"A1", "a"}, {"B2", "b"}, {"C3", "doubt"}, {"D4", "doubt"}, {"E5", "missing"}, {"TWIN", "twin"}});
  CHECK_HAS(course.notes(), "TWIN could be C3 or D4");
}

TEST_CASE("While a file is a stranger's or nobody's, those who handed in nothing get no zero") {
  const std::string file = GENERATE("bobby/vector_add.cu", "vector_add.cu");
  ScriptedClass course;
  const Zipped ann{"ann/vector_add.cu", sum("wrong")};
  course.grade({ann, {file, sum("b")}},
               {.roster = "id,name\nann,Ann Example\nrob,Rob Sample\ncy,Cy Absent", .zipped = false});
  CHECK(course.scores()["ann"] == "0");
  CHECK(course.scores()["rob"] == "none");
  CHECK(course.scores()["cy"] == "none");
  const ByStudent settled{{"ann", "0"}, {"rob", "100"}, {"cy", "0"}};
  SECTION("until its folder is renamed") {
    course.grade({ann, {"rob/vector_add.cu", sum("b")}}, {.zipped = false});
    CHECK(course.scores() == settled);
  }
  SECTION("until it is withdrawn") {
    CHECK(course.user.run({"withdraw", "out", file.substr(0, file.find('/')), "--lab", "vector_add"}).code == 0);
    CHECK(course.scores() == ByStudent{{"ann", "0"}, {"rob", "0"}, {"cy", "0"}});
  }
}

TEST_CASE("An alias settles the namesakes of any system, with no new download") {
  using Row = std::pair<const char*, const char*>;
  const auto [form, alias] = GENERATE(Row{"John Smith_#_assignsubmission_file/vector_add.cu", "John Smith (#)"},
                                      Row{"#-77 - John Smith - Mar 4, 2031 1030 AM/vector_add.cu", "John Smith (#)"},
                                      Row{"#-77 - John Smith - Mar 4, 2031 1030 AM/vector_add.cu", "#"},
                                      Row{"smithjohn_#_900_vector_add.cu", "smithjohn (#)"});
  ScriptedClass course;
  course.grade({{replace_all(form, "#", "11"), sum("1")}, {replace_all(form, "#", "12"), sum("2")}},
               {.roster = GENERATE("id,name\nS1,John Smith", "id,name\nS1,John Smith\nS2,John Smith")});
  CHECK(course.chosen()["S1"] == "doubt");
  CHECK_HAS(course.entry("S1").advice, "give the right student the alias '");
  course.grade({}, {.roster = "id,name,aliases\nS1,John Smith," + replace_all(alias, "#", "12") + "\nS2,John Smith," +
                              replace_all(alias, "#", "11")});
  CHECK(course.chosen() == ByStudent{{"S1", "2"}, {"S2", "1"}});
}

TEST_CASE("Another assignment's Moodle worksheet matches by name, and lends no times") {
  const Given given{.course = "labs.vector_add.deadline = 2031-03-01T00:00:00Z",
                    .roster = worksheet_head +
                              "Participant 1,Bo Sample,b@example.org,,,,\"4 March 2031, 9:07 PM\"\n"
                              "Participant 2,Ann Example,a@example.org,,,,-\n"};
  ScriptedClass course;
  course.grade({moodle_file("Ann Example_1", "a"), moodle_file("Bo Sample_3", "b")}, given);
  CHECK(course.chosen() == ByStudent{{"a@example.org", "a"}, {"b@example.org", "b"}});
  CHECK(course.entry("a@example.org").days_late + course.entry("b@example.org").days_late == 0);
  ScriptedClass renamed;
  renamed.grade({moodle_file("Bo Married_1", "b")}, given);
  CHECK(renamed.chosen() == ByStudent{{"a@example.org", "doubt"}, {"b@example.org", "doubt"}, {"Bo Married", "b"}});
}

TEST_CASE("Namesakes keep their own files when the next week's worksheet numbers them the other way round") {
  const auto worksheet = [](const char* first, const char* second) {
    return worksheet_head + "Participant 1,Jo Twin," + first + "@example.org\nParticipant 2,Jo Twin," + second +
           "@example.org\n";
  };
  ScriptedClass course;
  course.grade({moodle_file("Jo Twin_1", "a1"), moodle_file("Jo Twin_2", "b1")}, {.roster = worksheet("a", "b")});
  course.grade({moodle_file("Jo Twin_1", "b2", "hevc_32.cu"), moodle_file("Jo Twin_2", "a2", "hevc_32.cu")},
               {.roster = worksheet("b", "a")});
  CHECK(course.chosen() == ByStudent{{"a@example.org", "a1"}, {"b@example.org", "b1"}});
  CHECK(course.chosen("hevc_32") == ByStudent{{"a@example.org", "a2"}, {"b@example.org", "b2"}});
}

TEST_CASE("A student keeps their attempts, override and pseudonym when a roster arrives, changes or drops them") {
  ScriptedClass course;
  course.grade(
      {{"kiss/vector_add.cu", sum("a")}, {"Bela Nagy/vector_add.cu", sum("wrong")}},
      {.course =
           "pseudonyms = true\n[[overrides]]\nstudent = 'Bela Nagy'\nlab = 'vector_add'\nscore = 60\nreason = ''"});
  const std::string pseudonym = course.entry("kiss").pseudonym;
  course.grade({}, {.roster = "id,name\nA1,Anna Kiss\nB2,Bela Nagy"});
  CHECK(course.scores() == ByStudent{{"A1", "100"}, {"B2", "60"}});
  course.grade({}, {.roster = "Student,ID\n\"Kiss, Anna\",101\n\"Kiss, Cili\",103\n\"Toth, Dora\",104"});
  CHECK(course.scores() == ByStudent{{"101", "100"}, {"B2", "60"}, {"103", "none"}, {"104", "0"}});
  course.grade({}, {.course = "title = 'Other rules'"});
  CHECK(course.entry("101").pseudonym == pseudonym);
  CHECK(!contains(course.user.read("out/public/leaderboard.html"), "Kiss"));
  CHECK(!exists(course.user.path("out/feedback/kiss.html")));
}

TEST_CASE("Without a roster, a mailed file joins the student whom a download has named") {
  ScriptedClass course;
  const std::vector<Zipped> mail{{"Anna Kiss/vector_add.cu", sum("mailed")}};
  const bool mail_first = GENERATE(true, false);
  if (mail_first) course.grade(mail);
  course.grade({{"kissanna_101_9001_vector_add.cu", sum("wrong")}});
  if (!mail_first) course.grade(mail);
  CHECK(course.chosen() == ByStudent{{"101", "mailed"}});
}

TEST_CASE("A Moodle group has one place, and every member its mark, its lateness and its feedback") {
  ScriptedClass course;
  const std::string rules = "score.late_penalty_per_day = 10\nlabs.vector_add.deadline = 2031-03-04T23:59:00Z";
  if (GENERATE(true, false)) {
    course.grade(team_files, {.course = rules, .roster = team_worksheet});
  } else {
    course.grade(team_files, {.course = rules});
    course.grade({}, {.roster = team_worksheet});
  }
  CHECK(course.scores() == ByStudent{{"ada@example.org", "84"},
                                     {"bela@example.org", "84"},
                                     {"cora@example.org", "105"},
                                     {"dov@example.org", "105"},
                                     {"eve@example.org", "0"}});
  const Json shown = Json::parse(course.user.read("out/public/leaderboard.json"))["labs"][0]["entries"];
  CHECK(shown.size() == 2);
  CHECK(shown[0]["name"] == "Blue");
  CHECK_HAS(course.user.read("out/feedback/bela@example.org.html"), "//red");
  const auto pages = files_in_archive(course.user.path("out/moodle-feedback.zip"));
  CHECK(pages.size() == 2);
  CHECK_HAS(pages.at("Blue_12_assignsubmission_file_feedback.html"), "//blue");

  course.grade({{"Dov Larch/vector_add.cu", sum("mailed x1")}}, {.received = "2031-03-04 22:00"});
  CHECK(course.chosen()["cora@example.org"] == "mailed x1");
}

TEST_CASE("Where a group's members cannot be known, nobody gets a zero") {
  ScriptedClass course;
  const std::string canvas = "Student,ID,Group\n\"Quill, Ada\",101,#\n\"Moss, Bela\",102,#\n\"Vent, Cora\",103,\n";
  SECTION("in Canvas, until the roster has their group") {
    course.grade({{"teamred_101_9001_vector_add.cu", sum("red")}}, {.roster = replace_all(canvas, "#", "")});
    CHECK(course.chosen() == ByStudent{{"101", "red"}, {"102", "doubt"}, {"103", "doubt"}});
    course.grade({}, {.roster = replace_all(canvas, "#", "Team Red")});
    CHECK(course.chosen() == ByStudent{{"101", "red"}, {"102", "red"}, {"103", "missing"}});
  }
  SECTION("in Moodle, with a roster that has no groups") {
    course.grade(team_files, {.roster = replace_all(team_worksheet, "Group", "Other")});
    for (const auto& [student, score] : course.scores()) CHECK(score != "0");
  }
  SECTION("in Moodle, with no roster") {
    course.grade({moodle_file("Ada Quill_1", "a", "hevc_32.cu"), moodle_file("Bela Moss_2", "b", "hevc_32.cu")});
    course.grade(team_files);
    CHECK(course.scores()["Ada Quill"] == "none");
  }
}

TEST_CASE("A roster's groups share out neither earlier work nor a lab that is individual") {
  ScriptedClass course;
  course.grade({{"ann/hevc_32.cu", sum("alone")}},
               {.course = "labs.hevc_small.individual = true", .roster = "id,name\nann,A\nbo,B"});
  course.grade({{"ann/vector_add.cu", sum("together")}, {"ann/hevc_small.cu", sum("own")}},
               {.roster = "id,name,group\nann,A,G\nbo,B,G"});
  course.grade({{"ann/hevc_32.cu", sum("alone")}});
  CHECK(course.chosen()["bo"] == "together");
  CHECK(course.chosen("hevc_32")["bo"] == "missing");
  CHECK(course.chosen("hevc_small")["bo"] == "missing");
}

TEST_CASE("A roster in a code page is read only when that is named") {
  const std::string roster = "id,name\nS1,H\xE9l\xE8ne Lef\xE8vre\n";
  const std::vector<Zipped> files{{"Hélène Lefèvre/vector_add.cu", sum("h")}};
  ScriptedClass course;
  CHECK_THROWS_AS(course.grade(files, {.roster = roster}), InputError);
  course.grade(files, {.roster = roster, .encoding = "windows-1252"});
  CHECK(course.chosen() == ByStudent{{"S1", "h"}});
}

TEST_CASE("A column named group that holds class sections shares out nothing") {
  std::vector<Zipped> files;
  std::string roster = "id,group\n";
  for (const std::string& student : words("ann bo cy di")) {
    files.push_back({student + "/vector_add.cu", sum(student)});
    roster += student + ",Monday\n";
  }
  ScriptedClass course;
  CHECK_THROWS_AS(course.grade(files, {.roster = roster}), InputError);
  course.grade({files[0], files[1]}, {.roster = roster});
  CHECK(course.entry("di").group.has_value());
  course.grade({}, {.course = "labs.vector_add.individual = true"});
  CHECK(course.chosen() == ByStudent{{"ann", "ann"}, {"bo", "bo"}, {"cy", "missing"}, {"di", "missing"}});
}

TEST_CASE("A worksheet's times and extensions reach no other week, even one with the same numbers") {
  const auto worksheet = [](const std::string& status, const std::string& bos_time) {
    return worksheet_head + "Participant 1,Ann Example,a@example.org," + status + ",,,\"6 March 2031, 10:00\"\n" +
           "Participant 2,Bo Sample,b@example.org,,,," + bos_time + "\n";
  };
  ScriptedClass course;
  course.grade({moodle_file("Ann Example_1", "a"), moodle_file("Bo Sample_2", "b")},
               {.course = "time_zone = 'UTC'\nlabs.vector_add.deadline = 2031-03-04",
                .roster = worksheet("", "2031-03-05 10:00")});
  course.grade({moodle_file("Ann Example_1", "a2", "hevc_32.cu")},
               {.roster = worksheet("Extension granted until: 2031-04-01", "-")});
  CHECK(course.entry("a@example.org").days_late == 2);
  CHECK(course.entry("b@example.org").days_late == 1);
}
