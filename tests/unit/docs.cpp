#include "grader/config/installation.h"
#include "grader/config/labs.h"
#include "grader/course/course.h"
#include "grader/model/kind.h"
#include "tests/support/catch.h"
#include "tests/support/user.h"

using namespace warplab;

TEST_CASE("Each problem's page gives what its lab.toml declares") {
  for (const Lab& lab : load_labs(installation())) {
    const std::string page = read_file(lab.folder / "README.md");
    if (lab.ranked)
      CHECK_HAS(between(page, "| `" + lab.name + "` |", "\n"), "| " + std::to_string(lab.settings.calls) + " |");
    CHECK_HAS(page, "`" + join(lab.flags, " ") + "`");
    for (const std::string& signature : lab.signatures) CHECK_HAS(join(words(page), " "), signature);
  }
}

TEST_CASE("The docs give the real compile lines and every kind of finding") {
  CHECK_HAS(kit_file("handout.md"), "g++ FLAGS " + join(installation().cpp_flags, " ") + "\n");
  CHECK_HAS(kit_file("handout.md"), "FLAGS " + join(installation().cuda_flags, " ") + "\n");
  for (const KindInfo& kind : kinds) CHECK_HAS(kit_file("docs/reference.md"), "`" + std::string(kind.name) + "`");
}

TEST_CASE("The docs' example lab is the one that is tested") {
  const std::string page = kit_file("docs/new-lab.md");
  for (const char* const file : {"lab.toml", "judge.cpp", "call.cpp"})
    CHECK_HAS(page, kit_file(std::string("tests/labs/pair_sort/") + file));
}

TEST_CASE("The docs' example course is valid") {
  const User user;
  user.write("course.toml", std::string(between(kit_file("docs/course.md"), "```toml", "```")));
  const Course course = parse_course(installation(), course_file(installation(), user.path("course.toml")));
  CHECK(course.labs.size() == 2);
  CHECK(course.extensions.at(0).deadline.minutes - course.labs.at(1).settings.deadline.value().minutes == 7 * 24 * 60);
}
