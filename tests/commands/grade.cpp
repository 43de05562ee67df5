#include "tests/support/catch.h"
#include "tests/support/grading.h"
#include "tests/support/samples.h"

using namespace warplab;

TEST_CASE("A class with every kind of file is graded to the end") {
  const User user;
  user.write("class/Kovács Éva/conv_scalar.cpp", scalar_conv());
  user.write("class/conv_scalar_nagy.cpp", kit_file("solutions/conv_scalar/packed_sums.cpp"));
  user.write("class/CONV_SCALAR_wrong.CPP", kit_file("solutions/conv_scalar/mistakes/no_clamp.cpp"));
  user.write("class/loop/conv_scalar.cpp", scalar_conv("for (volatile int i = 0;; i = 0) {}"));
  user.write("class/typo/conv_scalar.cpp", "oops");
  user.write("class/binary/conv_scalar.cpp", std::string(3, '\0'));
  user.write("class/sorry/notes.txt", "sorry");
  user.write("class/typo/report.pdf", "%PDF");
  create_directory(user.path("class/absent"));
  user.write("class/twice/conv_scalar.cpp", scalar_conv());
  user.write("class/conv_scalar_twice.cpp", scalar_conv("// or this"));
  const Outcome outcome = grade(user);
  CHECK(outcome.code == 0);
  CHECK_HAS(outcome.err, "checked 5 of 5");
  CHECK(outcome.out.starts_with("\nNo mark yet\n"));
  CHECK_HAS(outcome.out, "sorry/notes.txt");
  CHECK(!contains(outcome.out, "report.pdf"));
  CHECK_HAS(outcome.out, "other parts: 1.");

  std::map<std::string, std::string> rows;
  for (const auto& [student, entry] : entries_of(user)) {
    rows[student] = entry["verdict"].get<std::string>() + " " + entry["rank"].dump() + " " + entry["score"].dump();
    CHECK(entry["timing"].is_null() == entry["rank"].is_null());
  }
  CHECK(rows == decltype(rows){{"Kovács Éva", "accepted 1 108"},
                               {"nagy", "accepted 1 108"},
                               {"wrong", "wrong_answer null 0"},
                               {"loop", "timeout null 0"},
                               {"typo", "compile_error null 0"},
                               {"binary", "not_run null null"},
                               {"sorry", "not_run null null"},
                               {"absent", "missing null 0"},
                               {"twice", "not_run null null"}});
  const Json timing = entries_of(user)["nagy"]["timing"];
  CHECK(timing["iterations"] == 2 * timing["rounds"].get<int>());
  CHECK(timing["rounds"] >= 6);
  CHECK(timing["low_us"] <= timing["median_us"]);
  CHECK(timing["median_us"] <= timing["high_us"]);
  CHECK_HAS(user.read("out/grades.csv"), "\nwrong,wrong,conv_scalar,wrong_answer,,,0,0,0,0,\n");
  CHECK_HAS(user.read("out/grades.csv"),
            "\ntwice,twice,conv_scalar,not_run,,,,,,,\"no mark: more than one file could be meant");
  CHECK(Json::parse(user.read("out/results/conv_scalar/loop.json"))["findings"][0]["kind"] == "timeout");
}

TEST_CASE("Names stay text in the page and the CSV") {
  const User user;
  user.write("class/=1+1,<b>{{title}}/conv_scalar.cpp", "#error <script>");
  user.write("class/<i>{{title}}/conv_scalar.cpp", scalar_conv());
  CHECK(grade(user).code == 0);
  const std::string page = user.read("out/leaderboard.html");
  CHECK_HAS(page, "<td>&lt;i&gt;{{title}}<small>");
  CHECK_HAS(user.read("out/summary.html"), "href=\"feedback/%3D1%2B1%2C%3Cb%3E%7B%7Btitle%7D%7D.html\"");
  for (const char* const other : {"summary.html", "feedback/=1+1,<b>{{title}}.html"}) {
    CHECK_HAS(user.read(std::string("out/") + other), "#error &lt;script&gt;");
    CHECK(!contains(user.read(std::string("out/") + other), "<b>{{"));
  }
  CHECK(!contains(page, "http"));
  CHECK_HAS(user.read("out/grades.csv"), "\n\"'=1+1,<b>{{title}}\",");
}

TEST_CASE("Mailed files belong to the lab that --lab names") {
  const User user;
  user.write("class/cuda_main_SZABÓ.cu", "oops");
  user.write("class/conv_sse2_other.cpp", "oops");
  CHECK(grade(user, "", "--lab vector_add").code == 0);
  CHECK(Json::parse(user.read("out/leaderboard.json"))["labs"].size() == 1);
  CHECK(entries_of(user)["SZABÓ"]["verdict"] == "compile_error");
}

TEST_CASE("A file that stops working once it is timed is not ranked") {
  const User user;
  user.write("course.toml", quick_course);
  user.write("mine.cpp", scalar_conv("static int calls = 0; if (width == 200 && ++calls > 2) return;"));
  const Outcome outcome = user.run(words("bench conv_scalar mine.cpp --course course.toml --json"));
  CHECK(outcome.code == 1);
  CHECK(outcome.json()["timing"].is_null());
  CHECK_HAS(outcome.json()["findings"][0]["case"].dump(), "a timed call");
}

TEST_CASE("A GPU lab is timed by CUPTI or else by events") {
  SKIP_IF_ANY(lack_of_gpu());
  User user;
  user.write("course.toml", "labs.vector_add.calls = 12");
  user.write("mine.cu", cuda_sum());
  user.environment["WARPLAB_NO_CUPTI"] = "1";
  const auto arguments = words("bench vector_add mine.cu --course course.toml --json");
  CHECK(user.run(arguments).json()["timing"]["clock"] == "events");
  user.environment.clear();
  const Json timing = user.run(arguments).json()["timing"];
  CHECK(timing["clock"] == "cupti");
  CHECK(timing["iterations"] >= 12);
}

TEST_CASE("On the GPU, a call with more launches than CUPTI's buffers hold is timed whole") {
  SKIP_IF_ANY(lack_of_gpu());
  const User user;
  user.write("course.toml", "labs.vector_add.calls = 12");
  user.write("mine.cu", R"(#include "vector_add.h"
__global__ void add(const int* a, const int* b, int* c, int first, int n) {
  for (int i = first + threadIdx.x; i < min(first + 2048, n); i += 256) c[i] = a[i] + b[i];
}
void vector_add(const int* a, const int* b, int* c, int n) {
  for (int first = 0; first < n; first += 2048) add<<<1, 256>>>(a, b, c, first, n);
})");
  const Outcome outcome = user.run(words("bench vector_add mine.cu --course course.toml --json"));
  INFO(outcome.out);
  // There are 8,192 launches, and none can take under half a microsecond.
  CHECK(outcome.json()["timing"]["median_us"] > 4096);
}

TEST_CASE("Identical files each keep their own name, in their results and in their findings") {
  const User user;
  for (const std::string student : {"anna", "bela"}) {
    user.write("class/right_" + student + "/conv_scalar.cpp", scalar_conv());
    user.write("class/wrong_" + student + "/conv_scalar.cpp", scalar_conv("dst[-1] = 1;"));
    user.write("class/wrong_if_timed_" + student + "/conv_scalar.cpp",
               scalar_conv("static bool timed = width == 200; if (timed) __builtin_trap();"));
  }
  REQUIRE(grade(user).code == 0);
  for (const std::string& student :
       words("right_anna right_bela wrong_anna wrong_bela wrong_if_timed_anna wrong_if_timed_bela")) {
    const Json result = result_of(user, student);
    CHECK(result["verdict"] == (student.starts_with("right") ? "accepted" : "runtime_error"));
    CHECK(result["timing"].is_null() == student.starts_with("wrong"));
    CHECK_HAS(result["file"].dump(), student);
    CHECK(!contains(result.dump(), student.ends_with("anna") ? "_bela" : "_anna"));
  }
}
