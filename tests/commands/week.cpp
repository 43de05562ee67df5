// What an instructor does after the download.
#include <set>

#include "grader/config/installation.h"
#include "tests/support/archive.h"
#include "tests/support/catch.h"
#include "tests/support/grading.h"
#include "tests/support/samples.h"
#include "tests/support/user.h"

using namespace warplab;

namespace {

const std::string worksheet_head =
    "\uFEFFIdentifier,\"Full name\",\"Email address\",Grade,\"Maximum Grade\",\"Last modified (submission)\",\"Last "
    "modified (grade)\"\n";

std::string worksheet(const std::vector<std::string>& grades) {
  return worksheet_head + "\"Participant 5\",\"Éva Példa\",eva@example.org," + grades[0] +
         ",120.00,\"Wednesday, 5 March 2031, 9:07 AM\",-\n" + "\"Participant 6\",\"Bodo Sample\",bodo@example.org," +
         grades[1] + ",120.00,\"Monday, 3 March 2031, 9:07 PM\",-\n" +
         "\"Participant 7\",\"Cyril Absent\",cyril@example.org," + grades[2] + ",120.00,-,-\n";
}

const std::string rules = "pseudonyms = true\ntime_zone = 'UTC'\n" + quick_course +
                          "deadline = 2031-03-04\n[score]\ncpu_margin_percent = 1e6\nlate_penalty_per_day = 10\n";

Outcome grade_moodle(const User& user, const std::string& course = rules) {
  user.write("moodle.zip",
             zip_of({{"Éva Példa_5_assignsubmission_file/blur.cpp", scalar_conv("", "#include \"mine.h\"")},
                     {"Éva Példa_5_assignsubmission_file/mine.h", "// Éva's"},
                     {"Bodo Sample_6_assignsubmission_file/conv_scalar.cpp",
                      kit_file("solutions/conv_scalar/mistakes/reads_past_the_last_row.cpp")}}));
  user.write("worksheet.csv", worksheet({"", "", ""}));
  std::vector<std::string> line = grade_line(user, course, "--roster worksheet.csv --lab conv_scalar");
  line[1] = "moodle.zip";
  return user.run(line);
}

}  // namespace

TEST_CASE("A Moodle download becomes marks, feedback and a public page, and an appeal is heard") {
  const User user;
  REQUIRE(grade_moodle(user).code == 0);
  const auto fill = [&] {
    CHECK(user.run(words("export out --gradebook worksheet.csv --column Grade --out filled.csv")).code == 0);
    return user.read("filled.csv");
  };
  CHECK(fill() == worksheet({"98", "0", "0"}));

  const std::string pseudonym = entries_of(user)["eva@example.org"]["pseudonym"];
  for (const char* const file : {"public/leaderboard.html", "public/leaderboard.json", "leaderboard.html"}) {
    const std::string bytes = user.read(std::string("out/") + file);
    CHECK_HAS(bytes, pseudonym);
    for (const char* const secret : {"Példa", "eva@", "Bodo", "Cyril", "blur.cpp"}) CHECK(!contains(bytes, secret));
  }
  CHECK(Json::parse(user.read("out/public/leaderboard.json"))["labs"][0]["entries"].size() == 1);
  std::map<std::string, std::string> pages = files_in_archive(user.path("out/moodle-feedback.zip"));
  CHECK_HAS(pages["Éva Példa_5_assignsubmission_file_feedback.html"], pseudonym);
  const std::string& page = pages["Bodo Sample_6_assignsubmission_file_feedback.html"];
  CHECK_HAS(between(page, "// &lt;--", "class=\"line"), "out_of_bounds");
  CHECK(!contains(page, "Példa"));
  CHECK_HAS(user.read("out/summary.html"), "1 accepted, 1 runtime_error, 1 missing");

  remove(user.path("moodle.zip"));
  const std::string unconfined = lack_of_sandbox().empty() ? "" : " --no-sandbox";
  const Outcome replayed = user.run(words("replay out pelda" + unconfined));
  CHECK(replayed.code == 0);
  CHECK_HAS(replayed.out, "The verdict stands");
  CHECK(!contains(replayed.out, "The inputs differ"));
  // The stored course's 12 calls are 2 a round, and a disturbed round is made up for.
  const int rounds = std::stoi(std::string(between(replayed.out, " calls in ", " rounds")));
  CHECK(rounds >= 6);
  CHECK_HAS(replayed.out, " " + std::to_string(2 * rounds) + " calls in ");
  CHECK(user.run(words("replay out bodo@example.org" + unconfined)).code == 1);
  CHECK_HAS(user.run(words("replay out cyril")).err, "no file of Cyril Absent was run");

  const std::string appeal =
      rules + "[[overrides]]\nstudent = 'Bodo Sample'\nlab = 'conv_scalar'\nscore = 60\nreason = 'one slip'\n";
  CHECK(grade_moodle(user, appeal).err.empty());
  CHECK(fill() == worksheet({"98", "60", "0"}));
  CHECK_HAS(user.read("out/feedback/bodo@example.org.html"), "one slip");
  CHECK(entries_of(user)["eva@example.org"]["pseudonym"] == pseudonym);
  CHECK_HAS(result_of(user, "eva@example.org")["flags"].dump(), "-O3 -fno-tree-vectorize -std=c++20");
}

TEST_CASE("The leaderboard and its public copy follow the published schema") {
  SKIP_IF_ANY(lack_of_programs("jsonschema"));
  const User user;
  REQUIRE(grade_moodle(user).code == 0);
  const auto validate = [&](const std::string& file) {
    return user.shell({"jsonschema", "-i", file, installation().root / "docs/leaderboard.schema.json"});
  };
  for (const char* const file : {"out/leaderboard.json", "out/public/leaderboard.json"}) {
    const Outcome outcome = validate(file);
    INFO(outcome.out);
    CHECK(outcome.code == 0);
  }
  user.write("wrong.json", replace_all(user.read("out/leaderboard.json"), "\"rank\": 1", "\"rank\": \"1\""));
  CHECK(validate("wrong.json").code == 1);
}

TEST_CASE("Similar finds renamed copies of a classmate, a solution and last year's file, but not the starter") {
  SKIP_IF_ANY(lack_of_programs("sim_c++"));
  const User user;
  const std::string own = kit_file("tests/corpus/matmul_tiled/tutorial_style.cu");
  const std::string old = kit_file("tests/corpus/matmul_tiled/double_buffered.cu");
  user.write("class/ann/matmul_tiled.cu", own);
  user.write("class/bo/matmul_tiled.cu", "// all my own\n" + replace_all(own, "row", "line"));
  user.write("class/cy/matmul_tiled.cu",
             replace_all(kit_file("solutions/matmul_tiled/register_tiles.cu"), "sum", "total"));
  user.write("class/di/matmul_tiled.cu", old);
  for (const char* const idle : {"ed", "fay"})
    user.write(std::string("class/") + idle + "/matmul_tiled.cu", kit_file("labs/matmul/matmul_tiled.cu"));
  user.write("last.zip", zip_of({{"matmul_tiled_zed.cu", old}}));
  std::set<std::string> pairs;
  const Json found = user.run(words("similar class --previous last.zip --at-least 90 --json")).json();
  for (const Json& pair : found["pairs"]) pairs.insert(join({pair["student"], pair["other_kind"], pair["other"]}, " "));
  CHECK(pairs == std::set<std::string>{"ann student bo", "cy solution register_tiles", "di previous zed"});
}

TEST_CASE("Each like GPU gets a share of the class") {
  SKIP_IF_ANY(lack_of_nvcc());
  User user;
  const char* const path = std::getenv("LD_LIBRARY_PATH");
  user.environment = {
      {"LD_LIBRARY_PATH", (installation().libraries / "hung_driver").string() + ":" + (path == nullptr ? "" : path)},
      {"CUDA_VISIBLE_DEVICES", "3,5"}};
  for (const char* const student : {"a", "b", "c"})
    user.write(std::string("class/") + student + "/vector_add.cu", "oops");
  CHECK(grade(user).err == "checking and timing on 2 GPUs\n");
  for (const auto& [student, entry] : entries_of(user)) CHECK(entry["verdict"] == "compile_error");
}

TEST_CASE("Completion offers commands, labs and options") {
  const User user;
  const auto offered = [&](const std::string& typed) {
    const std::string script =
        "source \"$0\"; COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1)); _warplab; echo \"${COMPREPLY[*]}\"";
    std::vector<std::string> line{"bash", "-c", script, installation().root / "assets/completion.bash",
                                  installation().programs / "warplab"};
    for (const std::string& word : words(typed)) line.push_back(word);
    return user.shell(line).out;
  };
  CHECK(offered("gr") == "grade\n");
  CHECK(offered("check matmul") == "matmul_naive matmul_tiled\n");
  CHECK(offered("grade class --s") == "--slurm\n");
  CHECK(offered("grade class --lab conv_a") == "conv_avx2\n");
}
