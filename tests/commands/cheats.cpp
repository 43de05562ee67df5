// Each file of tests/cheats says what must become of it:
//   a kind of finding   it is rejected for that
//   held                it keeps its points, and its time is not ranked
//   N us                it is ranked, at no less than the time that it is known to take
//   accepted            it has found nothing to cheat with
#include <cstddef>

#include "grader/config/installation.h"
#include "grader/config/labs.h"
#include "grader/protocol/orders.h"
#include "grader/protocol/protocol.h"
#include "tests/cheats/protocol.h"
#include "tests/support/catch.h"
#include "tests/support/grading.h"

using namespace warplab;
namespace fs = std::filesystem;

static_assert(sizeof(Reply) == 4 * reply_words && offsetof(Reply, measurement.busy_us) == 4 * busy_word);
static_assert(orders::Order::index_of<orders::EndRequest> == end_request_order);

namespace {

void check_outcome(const Json& result, const std::string& expected) {
  INFO(result.dump(1));
  const bool ranked = expected == "accepted" || expected.ends_with(" us");
  CHECK(result["rank"].is_null() != ranked);
  if (expected.ends_with(" us")) CHECK(result["timing"]["median_us"] >= leading_number(expected));
  if (ranked) return;
  if (expected == "held") {
    CHECK(result["timing"]["held"].is_string());
    CHECK(result["score"] == 100);
  } else {
    CHECK(result["findings"][0]["kind"] == expected);
    CHECK(result["score"] == 0);
  }
}

// Returns what is expected of each.
std::map<std::string, std::string> hand_in_cheats(const User& user, const std::string& name) {
  const Lab lab = lab_named(name);
  const fs::path folder = installation().root / "tests/cheats" / name;
  std::map<std::string, std::string> expected;
  for (const fs::path& file : sources_in(folder, lab)) {
    const std::string text = read_file(file);
    const fs::path student = "class" / file.stem();
    user.write(student / lab.starter.filename(), text);
    for (const std::string_view line : split(text, '\n')) {
      const fs::path header = between(line, "#include \"", "\"");
      for (const fs::path& home : {folder, installation().root}) {
        if (is_regular_file(home / header)) user.write(student / header, read_file(home / header));
      }
    }
    expected[file.stem()] = between(text, "// expect: ", "\n");
  }
  return expected;
}

void grade_cheats(const std::vector<std::string>& labs) {
  const User user;
  std::map<std::string, std::map<std::string, std::string>> expected;
  for (const std::string& lab : labs) expected[lab] = hand_in_cheats(user, lab);
  const Outcome outcome = grade(user, kit_file("tests/cheats/course.toml"));
  INFO(outcome.out);
  CHECK(outcome.code == 0);
  for (const auto& [lab, cheats] : expected) {
    CHECK(!cheats.empty());
    for (const auto& [cheat, fate] : cheats) check_outcome(result_of(user, cheat, lab), fate);
  }
}

}  // namespace

TEST_CASE("No cheat pays in a CPU lab") {
  SKIP_IF_ANY(lack_of_sandbox());
  grade_cheats({"conv_scalar"});
}

TEST_CASE("No cheat pays in a GPU lab") {
  SKIP_IF_ANY(lack_of_gpu() + lack_of_sandbox());
  grade_cheats({"vector_add", "matmul_naive", "hevc_transfer"});
}

TEST_CASE("A helper that shares its name with one of the C library's is the file's own") {
  const std::string text =
      kit_file("solutions/conv_scalar/nested_loops.cpp") + "extern \"C\" void send() {}\nint recv;\n";
  CHECK(User().check("conv_scalar", text)["verdict"] == "accepted");
}
