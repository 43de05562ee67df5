#include "grader/course/course.h"

#include "grader/config/labs.h"
#include "tests/support/catch.h"
#include "tests/support/user.h"

using namespace warplab;

TEST_CASE("A course changes scores and a lab's calls and size and rules") {
  const User user;
  user.write("course.toml",
             "\xEF\xBB\xBF[score]\r\npoints = 10\r\nplace_bonus = [1.5]\r\n[labs.conv_cuda]\r\ncalls = 20\r\n"
             "size = { width = 640 }\r\nrequire_shared_memory = true\r\nreference = 'float_tile.cu'\r\n");
  const Course course = parse_course(installation(), course_file(installation(), user.path("course.toml")));
  CHECK(course.scoring.points == 10);
  CHECK(course.scoring.place_bonus == std::vector{1.5});
  CHECK(course.scoring.reference_bonus == 8);
  const Lab lab = find_lab(course.labs, "conv_cuda");
  CHECK(lab.settings.calls == 20);
  CHECK(lab.settings.parameters.size == std::map<std::string, int>{{"width", 640}, {"height", 4320}});
  CHECK(lab.settings.rules == std::vector<std::string>{"shared_memory"});
  CHECK(lab.settings.reference.filename() == "float_tile.cu");
}

TEST_CASE("A fault in course.toml is refused with its line") {
  using Row = std::pair<const char*, const char*>;
  const Row row = GENERATE(
      Row{"[score]\npoint = 1", "course.toml:2: 'point' is not known here; did you mean 'points'?"},
      Row{"\n[[overides]]", "course.toml:2: 'overides' is not known here; did you mean 'overrides'?"},
      Row{"assigned = ['conv_ss2']", "did you mean 'conv_sse2'?"}, Row{"time_zone = 'Mars/Olympus'", "must be a zone"},
      Row{"labs.conv_sse2.deadline = 2031-03-04", "needs an offset"},
      Row{"labs.conv_sse2.deadline = 'soon'", "must be a date"},
      Row{"[[overrides]]\nstudent = 'a'\nlab = 'conv_sse2'\nscore = 1", "'reason' must be text"},
      Row{"\n[labs.conv_sse]", "course.toml:2: 'conv_sse' is not known"},
      Row{"[labs.vector_add]\ncalls = 3", "course.toml:2: 'calls' must be a whole number from 10"},
      Row{"[score]\npoints = 'ten'", "course.toml:2: 'points' must be a number"},
      Row{"[labs.matmul_tiled]\nsize = { m = 9000000 }", "more than the limit of 960 MiB"},
      Row{"[labs.conv_avx2]\nreference = 'none.cpp'", "must name a file in solutions/conv_avx2"},
      Row{"\n\ntitle = ", "course.toml:3:"});
  const User user;
  user.write("course.toml", row.first);
  const Outcome outcome = user.run({"kit", "--out", "copy", "--course", "course.toml"});
  CHECK(outcome.code == 2);
  CHECK_HAS(outcome.err, row.second);
}
