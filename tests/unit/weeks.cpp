// What a later download, roster or mail must not do to an earlier week.
#include "common/text.h"
#include "tests/support/catch.h"
#include "tests/support/scripted_class.h"

using namespace warplab;

namespace {

const std::string three_students = "id,name\nS1,Ada Quill\nS2,Bela Moss\nS3,Cora Vent\n";
const std::string with_penalty =
    "time_zone = 'UTC'\nscore.late_penalty_per_day = 10\nlabs.vector_add.deadline = 2031-03-04\n";
const std::string worksheet = "Identifier,Full name,Email address,Status,Group,Grade,Last modified (submission)\n";

Zipped week_1(const std::string& folder, const std::string& script = "") {
  return {folder + "/vector_add.cu", sum(script)};
}
Zipped week_2(const std::string& folder) { return {folder + "/hevc_32.cu", sum("")}; }
std::string in_moodle(const std::string& name_and_number) { return name_and_number + "_assignsubmission_file"; }

std::string groups(const std::string& of_ada, const std::string& of_bela, const std::string& of_cora) {
  return "id,name,group\nS1,Ada Quill," + of_ada + "\nS2,Bela Moss," + of_bela + "\nS3,Cora Vent," + of_cora + "\n";
}

}  // namespace

TEST_CASE("A student who leaves the roster leaves nothing to a namesake") {
  ScriptedClass course;
  SECTION("who was listed beside them") {
    course.grade({week_1("S1", "own")}, {.roster = "id,name\nS1,John Smith\nS2,John Smith"});
    course.grade({}, {.roster = "id,name\nS2,John Smith"});
    CHECK(course.chosen() == ByStudent{{"S1", "own"}, {"S2", "missing"}});
    course.user.write("book.csv", "id,name,mark\nS2,John Smith,\n");
    course.user.run(words("export out --gradebook book.csv --column mark --out up.csv"));
    CHECK(course.user.read("up.csv") == "id,name,mark\nS2,John Smith,0\n");
  }
  SECTION("who has their number in Moodle's next assignment") {
    course.grade(
        {week_1(in_moodle("John Smith_11"), "own")},
        {.roster = worksheet + "Participant 11,John Smith,a@example.org\nParticipant 12,John Smith,b@example.org"});
    course.grade({}, {.roster = worksheet + "Participant 11,John Smith,b@example.org"});
    CHECK(course.chosen() == ByStudent{{"a@example.org", "own"}, {"b@example.org", "missing"}});
  }
  SECTION("who is new, unless an alias says that they are one person") {
    course.grade({week_1("S1", "own")}, {.roster = "id,name\nS1,John Smith\nS3,Cora Vent"});
    course.grade({}, {.roster = "id,name\nS2,John Smith\nS3,Cora Vent"});
    CHECK(course.chosen() == ByStudent{{"S1", "own"}, {"S2", "doubt"}, {"S3", "missing"}});
    course.grade({}, {.roster = "id,name,aliases\nS2,John Smith,S1\nS3,Cora Vent,"});
    CHECK(course.chosen() == ByStudent{{"S2", "own"}, {"S3", "missing"}});
  }
}

TEST_CASE("An override and a mark by hand stay with their student when a later roster cannot tell who is meant") {
  ScriptedClass course;
  course.grade({week_1("S1", "wrong"), week_1("Ada Quill")},
               {.course = "score.points_by_hand = 20\n[[overrides]]\nstudent = 'John Smith'\nlab = 'vector_add'\n"
                          "score = 60\nreason = 'appeal'",
                .roster = "id,name,email\nS1,John Smith,\nS3,Ada Quill,ada@example.org",
                .marks = "student,vector_add\nada@example.org,17"});
  course.grade({}, {.roster = "id,name\nS1,John Smith\nS2,John Smith\nS3,Ada Quill"});
  CHECK(course.scores() == ByStudent{{"S1", "60"}, {"S2", "0"}, {"S3", "117"}});
}

TEST_CASE("A late file belongs to the groups that its lab had") {
  ScriptedClass course;
  const Given habit{.roster = GENERATE(true, false) ? std::optional(groups("Red", "Blue", "Red")) : std::nullopt};
  SECTION("in which nobody had handed in") {
    course.grade({week_1("Blue", "wrong")}, {.roster = groups("Red", "Red", "Blue")});
    course.grade({week_2("Red")}, {.roster = groups("Red", "Blue", "Red")});
    course.grade({week_1("Ada Quill", "mended")}, habit);
    CHECK(course.chosen() == ByStudent{{"S1", "mended"}, {"S2", "mended"}, {"S3", "wrong"}});
  }
  SECTION("or to its sender alone, if it had none") {
    course.grade({week_1("Ada Quill", "own")}, {.roster = three_students});
    course.grade({week_2("Red")}, {.roster = groups("Red", "Blue", "Red")});
    course.grade({week_1("Cora Vent", "wrong")}, habit);
    CHECK(course.chosen() == ByStudent{{"S1", "own"}, {"S2", "missing"}, {"S3", "wrong"}});
  }
}

TEST_CASE("Groups that come just after their download withhold a zero, or hold at once if a worksheet has them") {
  ScriptedClass course;
  SECTION("in a roster") {
    course.grade({week_1("Ada Quill", "ours")}, {.roster = three_students});
    course.grade({}, {.roster = groups("Red", "Red", "")});
    CHECK(course.chosen() == ByStudent{{"S1", "ours"}, {"S2", "doubt"}, {"S3", "missing"}});
    course.grade({week_1("Ada Quill", "ours")}, {.roster = groups("Red", "Red", "")});
    CHECK(course.chosen() == ByStudent{{"S1", "ours"}, {"S2", "ours"}, {"S3", "missing"}});
  }
  SECTION("in a worksheet") {
    const auto sheet = [](const std::string& of_bo, const std::string& of_cy) {
      return worksheet + "Participant 1,Ann,a,,Red\nParticipant 2,Bo,b,," + of_bo + "\nParticipant 3,Cy,c,," + of_cy;
    };
    course.grade({week_2(in_moodle("Red_9"))}, {.roster = sheet("Red", "Blue")});
    course.grade({week_1(in_moodle("Red_9"), "ours")});
    course.grade({}, {.roster = sheet("Blue", "Red")});
    CHECK(course.chosen() == ByStudent{{"a", "ours"}, {"b", "missing"}, {"c", "ours"}});
    CHECK(course.chosen("hevc_32")["c"] == "missing");
  }
}

TEST_CASE("Last week's file in this week's Moodle assignment does not join the two") {
  ScriptedClass course;
  course.grade(
      {week_1(in_moodle("Ann_11")), week_1(in_moodle("Bo_12"), "b")},
      {.course = with_penalty,
       .roster = worksheet + "Participant 11,Ann,a,,,,2031-03-06 10:00\nParticipant 12,Bo,b,,,,2031-03-06 10:00"});
  course.grade({week_1(in_moodle("Ann_12")), week_2(in_moodle("Ann_12")), week_2(in_moodle("Bo_13"))},
               {.roster = worksheet + "Participant 12,Ann,a\nParticipant 13,Bo,b,Extension granted until: 2031-04-01"});
  CHECK(course.scores() == ByStudent{{"a", "80"}, {"b", "80"}});
  CHECK(files_in_archive(course.user.path("out/moodle-feedback-vector_add.zip")).size() == 2);
  for (const auto& [name, page] : files_in_archive(course.user.path("out/moodle-feedback.zip")))
    CHECK(!contains(page, "vector_add.cu"));
}

TEST_CASE("Where the latest attempt counts, last week's file in this week's hand-in takes no points away") {
  ScriptedClass course;
  course.grade({week_1(in_moodle("Ann_1"))}, {.course = "score.attempt = 'latest'"});
  course.grade({week_1(in_moodle("Ann_5"), "broken"), week_2(in_moodle("Ann_5")), week_2(in_moodle("Bo_6"))});
  CHECK(course.scores()["Ann"] == "100");
}

TEST_CASE("A lab that few have handed in, and only in kits, stays in the total when more hand in the next") {
  const auto in_kit = [](const std::string& student) {
    return Zipped{student + "/kit.zip", zip_of({{"cmake/packages.sh"}, week_1("labs/vector_add")})};
  };
  ScriptedClass course;
  course.grade({in_kit("ann")});
  course.grade({week_2("ann"), week_2("bo"), week_2("cy")});
  CHECK(course.scores() == ByStudent{{"ann", "100"}, {"bo", "0"}, {"cy", "0"}});
}

TEST_CASE("An archive that cannot be read stays open until that lab is handed in, or it is withdrawn") {
  ScriptedClass course;
  course.grade({week_1("Ada Quill")}, {.roster = three_students});
  const std::string name = GENERATE("vector_add.zip", "work.zip");
  course.grade({{"Bela Moss/" + name, "cut short"}});
  course.grade({week_2("Bela Moss"), {"Cora Vent/vector_add.zip", "cut short"}});
  CHECK(course.chosen() == ByStudent{{"S1", ""}, {"S2", "doubt"}, {"S3", "doubt"}});
  REQUIRE(course.user.run(words("withdraw out S2 --lab vector_add")).code == 0);
  course.grade({{"Bela Moss/" + name, "cut short"}});
  CHECK(course.chosen()["S2"] == "missing");
  course.grade({{"Bela Moss/" + name, "cut short again"}});
  CHECK(course.chosen()["S2"] == "doubt");
}

TEST_CASE("The time that a mail was received dates no earlier mail in its folder, and can be put earlier") {
  ScriptedClass course;
  course.grade({week_1("ann", "a")}, {.course = with_penalty});
  const std::vector<Zipped> mail{week_1("ann", "a"), week_1("bo", "b")};
  course.grade(mail, {.received = "2031-03-09 10:00"});
  CHECK(course.scores() == ByStudent{{"ann", "100"}, {"bo", "50"}});
  course.grade(mail, {.received = "2031-03-05 10:00"});
  course.grade(mail, {.received = "2031-03-12 10:00"});
  CHECK(course.scores() == ByStudent{{"ann", "100"}, {"bo", "90"}});
}

TEST_CASE("The right worksheet corrects the time that an outdated one gave to a new file") {
  const std::string outdated = worksheet + "Participant 1,Ann,a,,,,2031-03-04 10:00";
  ScriptedClass course;
  course.grade({week_1(in_moodle("Ann_1"), "wrong")}, {.course = with_penalty, .roster = outdated});
  course.grade({week_1(in_moodle("Ann_1"))}, {.roster = outdated});
  course.grade({}, {.roster = replace_all(outdated, "03-04", "03-09")});
  CHECK(course.scores() == ByStudent{{"a", "50"}});
}

TEST_CASE("An early file for next week's lab does not give that lab this week's groups") {
  ScriptedClass course;
  const Given first{.roster = groups("Red", "Red", "Blue")};
  SECTION("in a kit") {
    course.grade({{"Ada Quill/kit.zip", zip_of({week_1("a"), week_2("a")})}, week_1("Cora Vent")}, first);
  }
  SECTION("beside this week's") {
    course.grade({week_1("Ada Quill"), week_2("Ada Quill"), week_1("Cora Vent")}, first);
  }
  SECTION("by mail") {
    course.grade({week_1("Ada Quill"), week_1("Cora Vent")}, first);
    course.grade({week_2("Ada Quill")});
  }
  course.grade({{"Bela Moss/hevc_32.cu", sum("wrong")}, {"Cora Vent/hevc_32.cu", sum("c")}},
               {.roster = three_students});
  CHECK(course.chosen("hevc_32") == ByStudent{{"S1", ""}, {"S2", "wrong"}, {"S3", "c"}});
  CHECK(course.chosen() == ByStudent{{"S1", ""}, {"S2", ""}, {"S3", ""}});
}

TEST_CASE("Last week's lab keeps its groups when most of this week's archives hold it too") {
  const std::string change = GENERATE("", "// touched");
  const auto kit = [&](const std::string& sender, const std::string& script, bool second_week) {
    std::vector<Zipped> files{{"vector_add.cu", sum(script, second_week ? change : "")}};
    if (second_week) files.push_back(week_2("."));
    return Zipped{sender + "/kit.zip", zip_of(files)};
  };
  ScriptedClass course;
  course.grade({kit("Ada Quill", "ours", false), kit("Cora Vent", "wrong", false)},
               {.roster = groups("Red", "Red", "Blue")});
  for (int time = 0; time < 2; ++time) {
    course.grade({kit("Ada Quill", "ours", true), kit("Cora Vent", "wrong", true)},
                 {.roster = groups("Red", "Blue", "Blue")});
    CHECK(course.chosen() == ByStudent{{"S1", "ours"}, {"S2", "ours"}, {"S3", "wrong"}});
    CHECK(course.entry("S2", "hevc_32").group->name == "Blue");
  }
}

TEST_CASE("Sections that are graded one after the other each keep their own groups") {
  const std::string second = "id,name,group\nT1,Dov Reed,Red\nT2,Eli Fern,Red\nT3,Fay Holm,Blue\nT4,Gus Lark,Blue\n";
  const bool first_has_groups = GENERATE(true, false);
  ScriptedClass course;
  course.grade({week_1("Ada Quill", "a"), week_1("Cora Vent", "c")},
               {.roster = first_has_groups ? groups("Red", "Red", "") : three_students});
  course.grade({week_1(GENERATE("Dov Reed", "Red"), "d")}, {.roster = second});
  course.grade({week_1("Gus Lark", "g")});
  ByStudent expected{{"S1", "a"}, {"S3", "c"}, {"T1", "d"}, {"T2", "d"}, {"T3", "g"}, {"T4", "g"}};
  if (first_has_groups) expected["S2"] = "a";
  CHECK(course.chosen() == expected);
}

TEST_CASE("A lab that few have done belongs to the assignment if it is due with it, or --lab says so") {
  const std::vector<Zipped> download{{"Ada Quill/both.zip", zip_of({week_1("a"), week_2("a")})}, week_1("Cora Vent")};
  const std::string roster = groups("Red", "Red", "");
  ScriptedClass course;
  SECTION("by its deadline") {
    course.grade(download, {.course = with_penalty + "labs.hevc_32.deadline = 2031-03-04", .roster = roster});
  }
  SECTION("by --lab, with the download") {
    course.grade(download, {.roster = roster});
    CHECK_THROWS_WITH(course.grade({}, {.lab = "hevc_32"}),
                      "hevc_32 came only with another lab's download; grade that download with --lab hevc_32");
    course.grade(download, {.lab = "hevc_32"});
  }
  CHECK(course.scores("hevc_32")["S2"] == "100");
}

TEST_CASE("A file keeps the time that it was received when the instructor gives it its owner") {
  ScriptedClass course;
  course.grade({week_1("Ada Quill"), week_1("ace77", "b")},
               {.course = with_penalty, .roster = three_students, .received = "2031-03-06 10:00"});
  course.grade({week_1("Ada Quill"), week_1("Bela Moss", "b")});
  CHECK(course.scores() == ByStudent{{"S1", "80"}, {"S2", "80"}, {"S3", "0"}});
}

TEST_CASE("A lab in a notebook's cell that writes no file gives no mark, and a title above the magic is passed over") {
  const auto notebook = [](const std::string& first, const std::string& second) {
    return Json{{"cells", {{{"cell_type", "code"}, {"source", first}}, {{"cell_type", "code"}, {"source", second}}}}}
        .dump();
  };
  const std::string other_lab = "%%writefile hevc_32.cu\n" + sum("");
  ScriptedClass course;
  course.grade({{"ann/labs.ipynb", notebook(other_lab, "%%cuda\n" + sum("", "int x;"))},
                {"bo/labs.ipynb", notebook(other_lab, "#@title Sum\n%%writefile vector_add.cu\n" + sum("titled"))},
                {"cy/labs.ipynb", notebook(other_lab, "%%cuda\nint main() { return 0; }")}});
  CHECK(course.chosen() == ByStudent{{"ann", "doubt"}, {"bo", "titled"}, {"cy", "missing"}});
}
