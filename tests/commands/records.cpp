#include <set>

#include "grader/base/process.h"
#include "grader/config/installation.h"
#include "grader/config/labs.h"
#include "tests/support/catch.h"
#include "tests/support/user.h"

using namespace warplab;

namespace {

std::multiset<std::string> names_in(const Json& document, const std::string& lab) {
  std::multiset<std::string> names;
  for (const char* const list : {"rows", "absent"}) {
    for (const Json& row : document[list]) {
      if (row["lab"] == lab) names.insert(row["name"].get<std::string>());
    }
  }
  return names;
}

std::multiset<std::string> files_of(const Lab& lab) {
  std::multiset<std::string> names{lab.ceiling.stem()};
  if (!lab.peer.file.empty()) names.insert(lab.peer.file.stem());
  for (const auto& file : sources_in(lab.solutions, lab)) names.insert(file.stem());
  return names;
}

Json saved_row(const char* name, const char* role, double ratio) {
  Json row = Json::parse(kit_file("docs/records.json"))["rows"][0];
  row.update({{"lab", "conv_sse2"},
              {"name", name},
              {"role", role},
              {"median_us", 8000 * ratio},
              {"ratio", ratio},
              {"rate", 1 / ratio},
              {"unit", "x"}});
  return row;
}

std::string saved_run() {
  const Json absent{{"lab", "conv_sse2"}, {"name", "copy"}, {"role", "ceiling"}, {"reason", "it rained"}};
  return Json{{"machine", {{"cpu", "Abacus"}}},
              {"rows",
               {saved_row("slow", "reference", 1), saved_row("opencv_filter2d", "peer", 0.5),
                saved_row("quick", "record", 0.25)}},
              {"absent", Json::array({absent})}}
      .dump();
}

std::string blocks(int count) { return replace_all(std::string(count, '#'), "#", "█"); }

}  // namespace

TEST_CASE("Records times every solution of a lab, its ceiling and, if it is installed, its peer") {
  SKIP_IF_ANY(lack_of_cpu_for("conv_avx2"));
  const Outcome outcome = User().run({"records", "--lab", "conv_avx2", "--json"});
  REQUIRE(outcome.code == 0);
  const Json document = outcome.json();
  CHECK(names_in(document, "conv_avx2") == files_of(lab_named("conv_avx2")));
  for (const Json& row : document["rows"]) {
    CHECK(row["median_us"] > 0);
    CHECK(row["tensor_cores"] == false);
    CHECK((row["role"] == "reference") == (row["name"] == "paired_rows"));
  }
  const bool installed = std::filesystem::exists("/usr/include/opencv4/opencv2/imgproc.hpp");
  for (const Json& row : document["absent"]) CHECK((row["role"] == "peer" && !installed));
  CHECK(document["targets"][0]["speed"].is_null() == !document["absent"].empty());
}

TEST_CASE("Without a GPU, records lists a CUDA lab's files as absent") {
  SKIP_IF_ANY(lack_of_gpu().empty() ? "this machine has a GPU" : "");
  const Outcome outcome = User().run({"records", "--lab", "matmul_tiled", "--json"});
  CHECK(outcome.code == 3);
  CHECK(outcome.json()["rows"].empty());
  CHECK(names_in(outcome.json(), "matmul_tiled") == files_of(lab_named("matmul_tiled")));
}

TEST_CASE("A saved run is drawn with bars as long as the speeds, and held against the targets") {
  const User user;
  user.write("run.json", saved_run());
  const Outcome outcome = user.run({"records", "--from", "run.json"});
  CHECK(outcome.code == 0);
  CHECK_HAS(outcome.out, "1.00 x  " + blocks(6) + "\n");
  CHECK_HAS(outcome.out, "2.00 x  " + blocks(12) + "\n");
  CHECK_HAS(outcome.out, "4.00 x  " + blocks(24) + "\n");
  CHECK_HAS(outcome.out, "absent: copy, because it rained");
  CHECK_HAS(join(words(outcome.out), " "), "conv_sse2 quick opencv_filter2d 2.00× 3.00×, missed");
}

TEST_CASE("Tables replace only what stands between a page's markers") {
  const User user;
  user.write("run.json", saved_run());
  user.write("page.md", "before\n<!-- records: targets -->\nstale\n<!-- end -->\nafter\n");
  user.write("plain.md", "no markers\n");
  CHECK(user.run({"records", "--from", "run.json", "--into", "page.md"}).code == 0);
  const std::string page = user.read("page.md");
  CHECK((page.starts_with("before\n") && page.ends_with("<!-- end -->\nafter\n") && !contains(page, "stale")));
  CHECK_HAS(page, "| conv_sse2 | quick | opencv_filter2d | 2.00× |");
  CHECK(user.run({"records", "--from", "run.json", "--into", "plain.md"}).code == 2);
  CHECK(user.read("plain.md") == "no markers\n");
  CHECK_HAS(user.run({"records", "--from", "page.md"}).err, "is not the output of warplab records --json");
}

TEST_CASE("The docs' tables are those of the saved run, whose files still exist") {
  const User user;
  for (const std::string page : {"README.md", "docs/performance.md"}) {
    user.write(page, kit_file(page));
    CHECK(user.run({"records", "--from", installation().root / "docs/records.json", "--into", page}).code == 0);
    CHECK(user.read(page) == kit_file(page));
  }
  const Json document = Json::parse(kit_file("docs/records.json"));
  for (const Json& row : document["rows"]) {
    const Lab lab = lab_named(row["lab"]);
    CHECK(files_of(lab).contains(row["name"]));
  }
}

TEST_CASE("The experiments run, and agree with the CPU") {
  SKIP_IF_ANY(lack_of_gpu());
  const Completed completed = run_to_end({{installation().programs / "experiments"}}, {}, 300);
  INFO(completed.output);
  CHECK(completed.succeeded());
  CHECK_HAS(completed.output, "| one CPU core |");
}
