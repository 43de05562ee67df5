// What an author may write in lab.toml, and the slips that they make there.
#include "tests/support/catch.h"
#include "tests/support/own_kit.h"
#include "tests/support/samples.h"

using namespace warplab;

namespace {

class Author {
 public:
  Author() { give_own_kit(user); }

  void change(const std::string& problem, const std::string& from, const std::string& to) const {
    const std::string file = "labs/" + problem + "/lab.toml";
    REQUIRE(contains(user.read(file), from));
    user.write(file, replace_all(user.read(file), from, to));
  }
  void declare_rule(const std::string& problem, const std::string& lab, const std::string& lists) const {
    const std::string file = "labs/" + problem + "/lab.toml";
    const std::string table = "[labs." + lab + "]\n";
    const std::string rules(between(between(user.read(file), table, "\n\n"), "\nrules = ", "\n"));
    if (!rules.empty()) change(problem, "rules = " + rules + "\n", "");
    change(problem, table, "[rules.own]\ntext = \"as we said\"\n" + lists + "\n" + table + "rules = [\"own\"]\n");
  }
  Outcome run(const std::string& line) const { return user.shell(words("./warplab " + line)); }
  Json check(const std::string& lab, const std::string& file, const std::string& text) const {
    user.write(file, text);
    user.write("small.toml", "labs.reduce.size.n = 1000\n");
    return run("check " + lab + " " + file + " --json --device emulated --course small.toml").json();
  }

  User user;
};

}  // namespace

TEST_CASE("A fault in a lab.toml gets its line and cause, and leaves the other labs working") {
  const auto [from, to, message] = GENERATE(table<std::string, std::string, std::string>(
      {{"calls = 100", "calls = 100 100", "lab.toml:12: "},
       {"calls = 100", "call = 100", "lab.toml:12: 'call' is not known here; did you mean 'calls'?"},
       {"calls = 100", "calls = \"100\"", "lab.toml:12: 'calls' must be"},
       {"calls = 100", "rules = [\"shared\"]\ncalls = 100", "lab.toml:12: 'rules' has 'shared', which is no rule"},
       {"calls = 100", "rules = [\"sse2_multiply\"]\ncalls = 100", "lab.toml:12: 'rules' has 'sse2_multiply'"},
       {"\nsize = { n =", "\nsize = { length =", "lab.toml:9: 'size' lacks a name that judge.cpp asks for"},
       {"explained_size = { n", "explained_size = { m", "lab.toml:10: 'explained_size' lacks a name"},
       {"n = 67108864", "n = 670000000", "lab.toml:9: 'size' needs buffers of more than"},
       {"reduce_then_scan.cu", "gone.cu", "lab.toml:14: 'reference' names "},
       {"[labs.scan]", "[rules.empty]\ntext = \"x\"\n[labs.scan]", "lab.toml:5: 'text' needs a list"}}));
  const Author author;
  author.change("scan", from, to);
  const Outcome asked_for = author.run("check scan");
  CHECK(asked_for.code == 2);
  CHECK_HAS(asked_for.out, "labs/scan/" + message);
  const Outcome listed = author.run("list");
  CHECK(listed.code == 0);
  CHECK_HAS(listed.out, "the lab scan is left out: ");
  CHECK_HAS(listed.out, "labs/spmv/spmv.cu");
}

TEST_CASE("A course that names a faulty lab still serves its other labs, but is not handed out") {
  const Author author;
  author.change("matmul", "unit =", "unit");
  author.user.write("course.toml", "assigned = [\"matmul_tiled\", \"conv_scalar\"]\nlabs.matmul_tiled.calls = 20\n");
  CHECK(author.run("check conv_scalar --course course.toml").code == (lack_of_cpu_for("conv_scalar").empty() ? 1 : 3));
  CHECK_HAS(author.run("check matmul_tiled --course course.toml").out, "labs/matmul/lab.toml:1: ");
  CHECK_HAS(author.run("kit --out copy --course course.toml").out, "labs/matmul/lab.toml:1: ");
  CHECK(!exists(author.user.path("copy/warplab")));
}

TEST_CASE("Two labs cannot have one name") {
  const Author author;
  author.change("scan", "[labs.scan]", "[labs.reduce]");
  CHECK_HAS(author.run("list").out, "labs/scan/lab.toml:4: 'reduce' is already a lab of ");
}

TEST_CASE("A lab may forbid and require instructions") {
  const Author author;
  author.declare_rule("reduce", "reduce",
                      "forbidden_instructions = [\"atom.inc\"]\nrequired_instructions = [\"shfl\", \"redux\"]");
  const auto check = [&](const std::string& file) {
    return author.check("reduce", "mine.cu", kit_file("solutions/reduce/" + file));
  };
  CHECK(check("warp_shuffles.cu")["verdict"] == "accepted");
  CHECK(finding_of(check("sequential_tree.cu"), "missing_technique")["message"] ==
        "the code has no shfl or redux instruction");
  const std::string counting = kit_file("tests/corpus/reduce/last_block.cu");
  const Json forbidden = finding_of(author.check("reduce", "mine.cu", counting), "forbidden_instruction");
  REQUIRE(!forbidden.is_null());
  CHECK(forbidden["hint"] == "the rule of reduce is: as we said.");
  CHECK_HAS(split(counting, '\n').at(forbidden["line"].get<int>() - 1), "atomicInc");
  CHECK_HAS(author.run("list").out, "Add up a vector (as we said)");
}

TEST_CASE("A lab may ban a library's device code, and an include alone breaks no rule") {
  SKIP_IF_ANY(lack_of_nvcc());
  const Author author;
  author.declare_rule("reduce", "reduce", "forbidden_headers = [\"cub/\"]");
  const std::string included =
      "#include <cub/block/block_reduce.cuh>\n" + kit_file("solutions/reduce/warp_shuffles.cu");
  CHECK(author.check("reduce", "mine.cu", included)["verdict"] == "accepted");
  const std::string used =
      replace_all(included, "= block_sum(own);", "= cub::BlockReduce<long long, threads>().Sum(own);");
  const Json finding = finding_of(author.check("reduce", "mine.cu", used), "forbidden_call");
  REQUIRE(!finding.is_null());
  CHECK_HAS(finding["message"].get<std::string>(), "this uses code from <cub/");
  CHECK_HAS(split(used, '\n').at(finding["line"].get<int>() - 1), "BlockReduce");
}

TEST_CASE("A CPU lab may ban functions and instructions") {
  SKIP_IF_ANY(lack_of_cpu_for("conv_scalar"));
  const Author author;
  author.declare_rule("conv", "conv_scalar",
                      "forbidden_functions = [\"qsort\", \"std::__introsort\"]\nforbidden_instructions = [\"crc32\"]");
  const auto finding = [&](const std::string& statement) {
    const Json result =
        author.check("conv_scalar", "mine.cpp", "#include <algorithm>\n#include <cstdlib>\n" + scalar_conv(statement));
    return result["findings"].empty() ? "" : result["findings"][0]["message"].get<std::string>();
  };
  CHECK(finding("").empty());
  CHECK(finding("std::qsort(dst, width, 1, [](const void*, const void*) { return 0; });") == "this calls qsort");
  CHECK_HAS(finding("std::sort(dst, dst + width);"), "this calls std::__introsort");
  CHECK_HAS(finding(R"(asm volatile("crc32 %0, %0" : "+r"(dst_pitch));)"), "this compiles to crc32");
}
