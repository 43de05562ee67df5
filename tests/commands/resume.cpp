#include <csignal>
#include <fstream>
#include <thread>

#include "grader/base/process.h"
#include "grader/config/installation.h"
#include "grader/course/results_folder.h"
#include "tests/support/catch.h"
#include "tests/support/grading.h"
#include "tests/support/samples.h"
#include "tests/support/user.h"

using namespace warplab;
namespace fs = std::filesystem;

namespace {

void hand_in(const User& user) {
  for (const char* const student : {"ada", "bob", "eva"})
    user.write(fs::path("class") / student / "conv_scalar.cpp", scalar_conv());
  user.write("class/wrong/conv_scalar.cpp", scalar_conv("return;"));
}

void check_finished(const User& user) {
  for (const auto& [student, entry] : entries_of(user)) CHECK(entry["score"] == (student == "wrong" ? 0 : 108));
  CHECK(entries_of(user).size() == 4);
}

// Those whose command line has the text in it.
int processes_with(const std::string& text) {
  int count = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    std::string line;
    std::getline(std::ifstream(entry.path() / "cmdline"), line);
    count += contains(line, text) ? 1 : 0;
  }
  return count;
}

}  // namespace

TEST_CASE("Grading again does only what has changed") {
  const User user;
  hand_in(user);
  REQUIRE(grade(user).code == 0);
  const std::string first = user.read("out/leaderboard.json");
  CHECK(grade(user).err.empty());
  CHECK(user.read("out/leaderboard.json") == first);

  CHECK(grade(user, lenient_course + "points = 50\n").err.empty());
  CHECK(entries_of(user)["ada"]["score"] == 58);

  user.write("class/bob/conv_scalar.cpp", scalar_conv("// another try"));
  CHECK_HAS(grade(user).err, "checked 1 of 1: conv_scalar, bob");
  check_finished(user);

  for (const fs::directory_entry& sheet : fs::directory_iterator(user.path("out/ledger/conv_scalar"))) {
    resize_file(sheet.path(), 100);
  }
  CHECK(grade(user).err.empty());
  user.write("class/bob/conv_scalar.cpp", scalar_conv("// a third"));
  CHECK_HAS(grade(user).err, "checked 1 of 1: conv_scalar, bob");
  check_finished(user);
}

TEST_CASE("A changed setting or seed has the files graded again") {
  const User user;
  user.write("class/eva/conv_scalar.cpp", "oops");
  grade(user);
  for (const char* const course :
       {"labs.conv_scalar.calls = 20", "labs.conv_scalar.size.width = 9", "limits.threads = 40", ""}) {
    CHECK_HAS(grade(user, course).err, "checked 1 of 1");
    CHECK(grade(user, course).err.empty());
  }
  remove(user.path("out/secret.seed"));
  CHECK_HAS(grade(user, "").err, "checked 1 of 1");
}

TEST_CASE("A results folder from before the ledger is graded again with its seed") {
  const User user;
  const std::string seed = std::string(64, 'a') + "\n";
  user.write("out/secret.seed", seed);
  user.write("out/results/conv_scalar/gone.json", "{}");
  hand_in(user);
  CHECK(grade(user).code == 0);
  check_finished(user);
  CHECK(user.read("out/secret.seed") == seed);
  CHECK(user.read("out/results/conv_scalar/gone.json") == "{}");
}

TEST_CASE("A grade that was killed is finished by the next, which clears its scratch folders away") {
  using Row = std::pair<const char*, const char*>;
  const auto [sign, not_again] = GENERATE(Row{"checked 2 of 4", " of 4"}, Row{"round 3 of 6", "round 1 of 6"});
  User user;
  hand_in(user);
  create_directory(user.path("tmp"));
  user.environment["TMPDIR"] = user.path("tmp");
  grade_until(user, lenient_course, sign).reset();
  CHECK(!is_empty(user.path("tmp")));
  const Outcome outcome = grade(user);
  CHECK(outcome.code == 0);
  CHECK(!contains(outcome.err, not_again));
  check_finished(user);
  CHECK(is_empty(user.path("tmp")));
}

TEST_CASE("No process outlives a killed grade") {
  SKIP_IF_ANY(lack_of_sandbox());
  User user;
  const std::string stubborn = "prctl(PR_SET_PDEATHSIG, 0); setsid(); if (width == 200 && ++calls > 1) sleep(30);";
  user.write("class/eva/conv_scalar.cpp",
             scalar_conv(stubborn, "#include <sys/prctl.h>\n#include <unistd.h>\nint calls;"));
  create_directory(user.path("tmp"));
  user.environment["TMPDIR"] = user.path("tmp");
  auto process = grade_until(user, lenient_course, "round 1 of 6");
  process->wait_for_exit(in_seconds(2));
  CHECK(processes_with(user.path("tmp")) > 0);
  process.reset();
  for (int turn = 0; turn < 100 && processes_with(user.path("tmp")) > 0; ++turn) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  CHECK(processes_with(user.path("tmp")) == 0);
}

TEST_CASE("A second grade on one folder is refused, and the first goes on") {
  const User user;
  hand_in(user);
  const auto first = grade_until(user, lenient_course, "checked 1 of 4");
  first->signal(SIGSTOP);
  const Outcome second = grade(user);
  first->signal(SIGCONT);
  CHECK(second.code == 2);
  CHECK_HAS(second.err, "another grade is writing to out");
  CHECK(first->wait_for_exit(in_seconds(600)) == 0);
  check_finished(user);
}

TEST_CASE("A command waits for a folder that is about to be given up") {
  const User user;
  create_directory(user.path("out"));
  std::optional<Lock> leaving(std::in_place, user.path("out/.lock"));
  const std::jthread leave([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    leaving.reset();
  });
  CHECK(claim_folder(user.path("out")).held());
}

TEST_CASE("A full disk is nobody's zero, and the next grade finishes", "[slow]") {
  SKIP_IF_ANY(lack_of_sandbox());
  using Row = std::pair<const char*, const char*>;
  const auto [folder, bytes] = GENERATE(Row{"tmp", "200000"}, Row{"out/ledger", "8192"}, Row{"out/results", "8192"});
  User user;
  hand_in(user);
  for (const char* const made : {"tmp", folder}) create_directories(user.path(made));
  user.environment["TMPDIR"] = user.path("tmp");
  const Outcome cramped = user.run(grade_line(user, lenient_course),
                                   {"bwrap", "--dev-bind", "/", "/", "--size", bytes, "--tmpfs", user.path(folder)});
  CHECK(cramped.code >= 2);
  CHECK((contains(cramped.out, "is full") || contains(cramped.out + cramped.err, "No space left")));
  if (exists(user.path("out/leaderboard.json"))) CHECK(entries_of(user)["ada"]["score"] != 0);
  CHECK(grade(user).code == 0);
  check_finished(user);
}

TEST_CASE("A check that ran out of time beside other files is tried again alone, and is no pass") {
  const User user;
  user.write("class/ada/conv_scalar.cpp", scalar_conv());
  user.write(
      "class/eva/conv_scalar.cpp",
      scalar_conv("for (volatile bool on = std::getenv(\"UBSAN_OPTIONS\"); on;) continue;", "#include <cstdlib>"));
  const Outcome outcome = grade(user, "limits.small_call_seconds = 1\n" + lenient_course);
  CHECK_HAS(outcome.err, "checking again, alone: conv_scalar, eva");
  CHECK(!contains(outcome.err, "alone: conv_scalar, ada"));
  CHECK(entries_of(user)["eva"]["verdict"] == "not_run");
  CHECK_HAS(result_of(user, "eva")["checks"].dump(), "too slow under it");
}

TEST_CASE("A hung GPU gives grader_error and a retry, and a verdict from a GPU does not give way to the emulator's",
          "[slow]") {
  SKIP_IF_ANY(lack_of_nvcc());
  User user;
  const char* const path = std::getenv("LD_LIBRARY_PATH");
  const auto use_driver = [&](const std::string& name) {
    user.environment["LD_LIBRARY_PATH"] =
        (installation().libraries / name).string() + ":" + (path == nullptr ? "" : path);
  };
  user.write("class/eva/vector_add.cu", cuda_sum());
  user.write("class/typo/vector_add.cu", "oops");
  use_driver("hung_driver");
  const Outcome hung = grade(user, "limits.call_seconds = 2");
  CHECK(hung.code == 3);
  CHECK_HAS(hung.err, "checking again, alone: vector_add, eva");
  CHECK(entries_of(user)["eva"]["verdict"] == "grader_error");
  CHECK_HAS(entries_of(user)["eva"]["reason"].dump(), "known-good program");
  CHECK_HAS(grade(user, "limits.call_seconds = 2").err, "checked 1 of 1: vector_add, eva");
  use_driver("fake_driver");
  CHECK_HAS(grade(user, "limits.call_seconds = 2").err, "checked 1 of 1: vector_add, eva: accepted");
  CHECK(result_of(user, "typo", "vector_add")["device"]["kind"] == "gpu");
}
