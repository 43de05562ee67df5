#include "grader/course/leaderboard_page.h"
#include "tests/support/catch.h"
#include "tests/support/scripted_class.h"

using namespace warplab;

namespace {

Timing timing_at(double ratio) {
  Timing timing;
  timing.ratio = {ratio, 0.9 * ratio, 1.1 * ratio};
  timing.us = {100 * ratio, 90 * ratio, 110 * ratio};
  return timing;
}

Json probe(const User& user, const std::string& page, const std::string& script) {
  user.write("page.html", page);
  user.write("probe.html", kit_file("tests/support/" + script));
  std::vector<std::string> line = words(
      "chromium --headless --no-sandbox --disable-gpu --no-first-run --disable-background-networking "
      "--disable-component-update --disable-sync --allow-file-access-from-files --user-data-dir=profile");
  line.insert(line.end(),
              {"--host-resolver-rules=MAP * ~NOTFOUND", "--dump-dom", "file://" + user.path("probe.html").string()});
  const Outcome outcome = user.shell(line);
  INFO(outcome.out);
  return Json::parse(between(outcome.out, "<output>", "</output>"));
}

std::string example_page() {
  Standings standings{"vector_add", "Sum", timing_at(1), timing_at(0.5)};
  for (const auto& [name, rank, ratio] : {std::tuple{"Zoé Example", 1, 0.8},
                                          {"<img src=x onerror=alert(1)>", 1, 0.81},
                                          {"Annamária Példa-Mintáné Hosszúnevű", 3, 12.0}}) {
    standings.entries.push_back({name, name, {}, rank});
    standings.entries.back().result.timing = timing_at(ratio);
  }
  standings.entries.push_back({"bo", "Bo Untimed", {}});
  return leaderboard_page(Templates(installation()), {"Course", {}, {standings}});
}

}  // namespace

TEST_CASE("In Chromium the page draws its chart, sorts, searches, and fits a phone") {
  SKIP_IF_ANY(lack_of_programs("chromium"));
  const Json seen = probe(User(), example_page(), "page_probe.html");
  CHECK(seen["ranks"] == Json{"=1", "=1", "3"});
  CHECK(seen["left_to_right"] == Json{"ceiling", "=1", "=1", "reference", "3"});
  CHECK(seen["slowest_first"] == Json{"3", "=1", "=1"});
  CHECK(seen["last_by_name"] == "Zoé Example");
  CHECK(seen["found"] == Json{"Zoé Example", "Bo Untimed"});
  CHECK(seen["focusable"] == 7);  // the search, a link, four headings and the unranked
  CHECK(seen["images"] == 0);
  CHECK(seen["overflow"] == 0);
}

TEST_CASE("In Chromium the summary shows every mark on a phone, with links to the students' pages") {
  SKIP_IF_ANY(lack_of_programs("chromium"));
  std::vector<Zipped> files{{"Bo/a_rather_long_name_for_an_archive_that_nobody_can_read_at_all.rar"}};
  for (const std::string& lab :
       words("vector_add matmul_naive matmul_tiled conv_cuda hevc_32 hevc_small hevc_transfer"))
    files.push_back({"Annamária Példa-Mintáné #1/" + lab + ".cu", sum("race")});
  ScriptedClass course;
  course.grade(files);
  const Json seen = probe(course.user, course.user.read("out/summary.html"), "summary_probe.html");
  CHECK(seen["first_heading"] == "No mark yet");
  CHECK(seen["cells"] == 2 * 8);
  CHECK(seen["past_the_edge"] == 0);
  CHECK(exists(course.user.path("out/" + seen["link"].get<std::string>())));
}
