// One results folder through several weeks, with real files.
#include <csignal>

#include "tests/support/archive.h"
#include "tests/support/grading.h"
#include "tests/support/own_kit.h"
#include "tests/support/property.h"
#include "tests/support/samples.h"
#include "tests/support/user.h"

using namespace warplab;
namespace fs = std::filesystem;

namespace {

Outcome grade_with(const User& user, const std::string& more) {
  static const bool unconfined = !lack_of_sandbox().empty();
  return user.run(words("grade --out out " + more + (unconfined ? " --no-sandbox" : "")));
}

std::map<std::string, Json> scores_of(const User& user, std::size_t lab = 0) {
  std::map<std::string, Json> scores;
  for (const auto& [student, entry] : entries_of(user, lab)) scores[student] = entry["score"];
  return scores;
}

using Scores = std::map<std::string, Json>;

// Commit 57fc7ce graded `download` into `out`, and exported that. The students are made up.
void unpack_format_1(const User& user) {
  REQUIRE(user.shell({"cmake", "-E", "tar", "xf", installation().root / "tests/data/format-1.tar.gz"}).code == 0);
}

std::string first_columns(const std::string& csv) {
  std::string kept;
  for (const std::string_view line : split(csv, '\n')) kept.append(line.substr(0, line.rfind(','))).append("\n");
  return kept;
}

// The compiler of the user's own kit is a script, which does this on the files of students and then goes on.
void give_compiler_that(const User& user, const std::string& action) {
  give_own_kit(user);
  user.write("compiler",
             "#!/bin/bash\nif [[ $* == *source/submission* ]] && grep -q unlucky source/submission.*; then\n" + action +
                 "\nfi\nexec " + installation().compiler + " \"$@\"\n");
  permissions(user.path("compiler"), fs::perms::owner_all);
  user.write("build/lib/kit.txt", replace_all(user.read("build/lib/kit.txt"), "compiler=" + installation().compiler,
                                              "compiler=" + user.path("compiler").string()));
}

}  // namespace

TEST_CASE("A late file and a second lab are added to the folder, which keeps its rules, roster and times") {
  const User user;
  user.write("class/anna/conv_scalar.cpp", scalar_conv());
  user.write("late/bela/conv_scalar.cpp", scalar_conv());
  user.write("week2/bela/first_program.cu", "oops");
  user.write("roster.csv", "id,name\nA1,Anna Kiss\nB2,Bela Nagy\n");
  REQUIRE(grade(user,
                "pseudonyms = true\n" + quick_course +
                    "deadline = 2031-03-04T23:59:00Z\n[score]\ncpu_margin_percent = 1e6\nlate_penalty_per_day = 10",
                "--roster roster.csv")
              .code == 0);
  const Json anna = entries_of(user)["A1"];
  for (const char* const file : {"course.toml", "roster.csv", "class"}) remove_all(user.path(file));
  const Outcome late = grade_with(user, "late --received 2031-03-06");
  CHECK_HAS(late.err, "checked 1 of 1: conv_scalar, B2");
  CHECK_HAS(late.out, "Bela Nagy  0 → 88 (late)");
  CHECK(!contains(grade_with(user, "week2 --lab first_program").err, "conv_scalar"));
  CHECK(scores_of(user, 0) == Scores{{"A1", 0}, {"B2", 0}});
  CHECK(entries_of(user, 1)["A1"] == anna);
  CHECK(entries_of(user, 1)["B2"]["rank"] == 2);
  CHECK(grade_with(user, "").err.empty());
}

TEST_CASE("A mistyped command leaves the folder as it was") {
  const User user;
  user.write("class/anna/conv_scalar.cpp", "oops");
  user.write("holiday/beach/photo.jpg", "");
  user.write("bad.toml", "titel = ''");
  REQUIRE(grade(user).code == 0);
  const std::string store = user.read("out/store.sqlite");
  for (const char* const slip :
       {"holiday", "absent", "class --course bad.toml", "class --roster bad.toml", "class --lab conv",
        "class --received soon", "--received 2031-03-04", "class --encoding klingon", "out", "--lab hevc_32",
        "class --roster out/grades.csv", "--marks bad.toml"}) {
    INFO(slip);
    CHECK(grade_with(user, slip).code == 2);
    CHECK(user.read("out/store.sqlite") == store);
  }
  CHECK_HAS(user.run(words("grade --out typo")).err, "typo holds no results");
  CHECK(!exists(user.path("typo")));
}

TEST_CASE("Grade replaces no file that it did not write, and none that was changed") {
  const User user;
  user.write("class/anna/conv_scalar.cpp", "oops");
  const std::string name = GENERATE("grades.csv", "leaderboard.json", "feedback/anna.html", "store.sqlite");
  if (name != "store.sqlite" && GENERATE(true, false)) REQUIRE(grade(user).code == 0);
  user.write("out/" + name, "id,name\nA1,Anna Kiss\n");
  user.write("out/feedback/notes.html", "mine");
  const Outcome refused = grade(user);
  CHECK(refused.code == 2);
  CHECK_HAS(refused.err, "out/" + name);
  CHECK(user.read("out/" + name) == "id,name\nA1,Anna Kiss\n");
  remove(user.path("out/" + name));
  CHECK(grade(user).code == 0);
  CHECK(user.read("out/feedback/notes.html") == "mine");
}

TEST_CASE("A student's commands write over no source and no file of theirs") {
  const User user;
  user.write("mine.cpp", scalar_conv("", "#include \"mine.h\""));
  user.write("mine.h", "// mine");
  user.write("photo.png", "precious");
  const auto run = [&](const char* output) {
    return user
        .run({"run", "conv_scalar", "mine.cpp", "--input", installation().root / "assets/sample.png", "--output",
              output})
        .code;
  };
  for (const char* const output : {"mine.cpp", "mine.h", "photo.png"}) CHECK(run(output) == 2);
  CHECK(run("out.png") + run("out.png") == 0);
  user.write("conv_scalar-wrong.png", "precious");
  CHECK_HAS(user.run(words("check conv_scalar " +
                           (installation().root / "solutions/conv_scalar/mistakes/no_clamp.cpp").string()))
                .out,
            "there is no picture");
  CHECK(user.read("photo.png") + user.read("conv_scalar-wrong.png") + user.read("mine.h") == "preciousprecious// mine");
}

TEST_CASE("A source's bytes reach the compiler, and come back from bench, as they were saved") {
  const User user;
  user.write("course.toml", quick_course);
  const std::string saved = replace_all(scalar_conv("static_assert(sizeof \"\xE9\" == 2);"), "\n", "\r\n");
  user.write("mine.cpp", saved);
  REQUIRE(user.run(words("bench conv_scalar mine.cpp --course course.toml")).code == 0);
  user.write("mine.cpp", "spoilt");
  CHECK(user.run(words("bench conv_scalar mine.cpp --best")).code == 0);
  CHECK(user.read("mine.cpp") == saved);
}

TEST_CASE("A compiler that is killed or stalls is tried again alone, and then costs no mark", "[slow]") {
  const User user;
  const std::string stop = GENERATE(
      "kill -9 $$", "echo 'c++: fatal error: Killed signal terminated program cc1plus'; exit 1", "exec sleep 100");
  give_compiler_that(user, "[[ ! -e " + user.path("calm").string() + " ]] && { " + stop + "; }");
  user.write("class/anna/conv_scalar.cpp", scalar_conv() + "// unlucky");
  user.write("class/mal/conv_scalar.cpp", "#error fatal error: Killed signal terminated program cc1plus");
  user.write("course.toml", "limits.compile_seconds = 15\nlabs.conv_scalar.calls = 12");
  const std::vector<std::string> line = words("./warplab grade class --out out --course course.toml --no-sandbox");
  const Outcome stopped = user.shell(line);
  CHECK(stopped.code == 3);
  CHECK_HAS(stopped.out, "checking again, alone: conv_scalar, anna");
  CHECK(entries_of(user)["anna"]["verdict"] == "grader_error");
  CHECK(entries_of(user)["mal"]["verdict"] == "compile_error");
  user.write("calm", "");
  CHECK(user.shell(line).code == 0);
  CHECK(entries_of(user)["anna"]["score"] >= 100);
}

TEST_CASE("Partial points count the cases whose values are right, whatever else is found") {
  User user;
  user.environment["CUDA_VISIBLE_DEVICES"] = "-1";
  user.write("class/overrun/vector_add.cu", kit_file("solutions/vector_add/mistakes/no_bounds_guard.cu"));
  user.write("class/some/vector_add.cu", cuda_sum("if (n > 1) return;"));
  user.write("class/idle/vector_add.cu", kit_file("labs/vector_add/vector_add.cu"));
  user.write("class/overrun/conv_scalar.cpp", scalar_conv("dst[-1] = 1;"));
  user.write("class/some/conv_scalar.cpp", scalar_conv("if (width > 1) __builtin_trap();"));
  REQUIRE(grade(user, quick_course).code == 0);
  const Outcome outcome =
      grade(user, quick_course + "[score]\npoints_for_building = 10\npoints_for_cases = 50\npoints_with_fault = 75");
  CHECK(!contains(outcome.err, "checked"));
  for (const std::size_t lab : {0, 1}) {
    Scores scores = scores_of(user, lab);
    CHECK(scores["overrun"] == 75);
    CHECK(scores["idle"] == 0);
    CHECK(scores["some"] > 10);
    CHECK(scores["some"] < 30);
  }
}

TEST_CASE(
    "A folder of format 1 opens whole, however often that is interrupted, and keeps its marks until it is graded") {
  const User user;
  unpack_format_1(user);
  const std::string marks = first_columns(user.read("out/grades.csv"));
  const std::string board = user.read("out/leaderboard.json");
  const std::string unconfined = lack_of_sandbox().empty() ? "" : " --no-sandbox";
  const std::string replayed = user.run(words("replay out bo" + unconfined)).out;
  CHECK_HAS(replayed, "The verdict stands");
  CHECK_HAS(replayed, "The inputs differ");
  CHECK(!exists(user.path("out/store.sqlite")));
  for (int us = 2000; us < 300'000; us += us / 5) {
    Process opening({words((installation().programs / "warplab").string() + " grade --out out"), user.path()});
    if (opening.wait_for_exit(in_seconds(1e-6 * us))) break;
  }
  REQUIRE(grade_with(user, "").code == 0);
  CHECK(first_columns(user.read("out/grades.csv")) == marks);
  for (const Json& entry : Json::parse(board)["labs"][0]["entries"].get<std::vector<Json>>())
    CHECK(entries_of(user)[entry["student"]]["pseudonym"] == entry["pseudonym"]);
  CHECK_HAS(user.read("out/feedback/bo@example.org.html"), "clamp them");
  CHECK(user.run(words("export out --lab conv_scalar --gradebook worksheet.csv --column Grade --out up.csv")).code ==
        0);
  CHECK(user.read("up.csv") == user.read("exported.csv"));

  // The late file was the fastest, and now gives up its place.
  CHECK(entries_of(user)["late@example.org"]["rank"] == 1);
  user.write("mail/Max Missing/conv_scalar.cpp", "oops");
  REQUIRE(grade_with(user, "mail").code == 0);
  CHECK(entries_of(user)["max@example.org"]["verdict"] == "compile_error");
  CHECK(entries_of(user)["late@example.org"]["rank"] == 2);
  CHECK(entries_of(user)["late@example.org"]["score_parts"]["days_late"] == 2);
  CHECK(entries_of(user)["bo@example.org"]["score"] == 60);
  REQUIRE(grade_with(user, "download --roster worksheet.csv").code == 0);
  for (const auto& [student, entry] : entries_of(user)) CHECK(entry["attempts"] == 1);
}

TEST_CASE("An extension shortens the days late that a folder of format 1 has kept") {
  const User user;
  unpack_format_1(user);
  user.write("course.toml", user.read("out/graded/conv_scalar.toml") +
                                "\n[[extensions]]\nstudent = 'late@example.org'\ndeadline = 2031-03-05\n");
  CHECK_HAS(grade_with(user, "--course course.toml").out, "run grade with --lab conv_scalar");
  REQUIRE(grade_with(user, "--lab conv_scalar").code == 0);
  CHECK(entries_of(user)["late@example.org"]["score_parts"]["days_late"] == 1);
}

TEST_CASE("A store of a later release is refused, and left alone") {
  const User user;
  user.write("class/anna/conv_scalar.cpp", "oops");
  REQUIRE(grade(user).code == 0);
  std::string bytes = user.read("out/store.sqlite");
  bytes.at(63) = 4;  // SQLite's user_version
  user.write("out/store.sqlite", bytes);
  CHECK_HAS(grade(user).err, "later release");
  CHECK(user.read("out/store.sqlite") == bytes);
}

TEST_CASE("Wherever a grade is killed, export writes no wrong mark, and the next grade finishes") {
  holds(
      [] {
        User user;
        user.environment["CUDA_VISIBLE_DEVICES"] = "-1";
        user.write("course.toml", "assigned = ['vector_add']");
        user.write("book.csv", "id,mark\nann,\nbo,\ncy,\n");
        user.write("week/ann/vector_add.cu", cuda_sum());
        user.write("week/bo/vector_add.cu", "oops");
        user.write("mail/bo/vector_add.cu", cuda_sum("// mended"));
        const std::string given = " --course course.toml --roster book.csv";
        const std::vector<std::string> downloads = any_in(0, 1) == 0 ? words("week mail") : words("mail week");
        bool ann_is_marked = false;
        for (const std::string& download : downloads) {
          const std::string line =
              join({installation().programs / "warplab", "grade --no-sandbox --out out", download, given}, " ");
          Process(Command{words(line), user.path(), user.environment})
              .wait_for_exit(in_seconds(any_in(0, 40) * any_in(0, 40) / 1000.0));
          if (user.run(words("export out --gradebook book.csv --column mark --out up.csv")).code == 0)
            RC_ASSERT(!ann_is_marked || contains(user.read("up.csv"), "ann,100"));
          RC_ASSERT(user.shell(words(line)).code == 0);
          ann_is_marked = ann_is_marked || download == "week";
        }
        RC_ASSERT(user.run(words("export out --gradebook book.csv --column mark --out up.csv")).code == 0);
        RC_ASSERT(user.read("up.csv") == "id,mark\nann,100\nbo,100\ncy,0\n");
      },
      6);
}

TEST_CASE("The format 1 folder of the outside data keeps its marks, its export and a student's history") {
  SKIP_IF_ANY(exists(data_folder() / "format-1.tar.gz") ? "" : "needs the outside data that WARPLAB_DATA names");
  const User user;
  REQUIRE(user.shell({"cmake", "-E", "tar", "xf", data_folder() / "format-1.tar.gz"}).code == 0);
  const std::string marks = first_columns(user.read("results/grades.csv"));
  CHECK(
      user.run(words("export results --lab conv_scalar --gradebook worksheet.csv --column Grade --out up.csv")).code ==
      0);
  CHECK(user.read("up.csv") == user.read("exported.csv"));
  CHECK(user.run(words("grade --out results")).code == 0);
  CHECK(first_columns(user.read("results/grades.csv")) == marks);
  CHECK(user.run(words("bench conv_scalar student/mine.cpp --best")).code == 0);
  CHECK(user.read("student/mine.cpp") ==
        user.read("student/.warplab/conv_scalar/mine.cpp/773644fa2470/submission.cpp"));
}
