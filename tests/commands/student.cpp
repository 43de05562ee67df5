// The student's loop.
#include <set>

#include "common/image.h"
#include "grader/base/process.h"
#include "grader/config/labs.h"
#include "grader/student/hints.h"
#include "grader/timing/ranks.h"
#include "tests/support/catch.h"
#include "tests/support/grading.h"
#include "tests/support/own_kit.h"
#include "tests/support/samples.h"
#include "tests/support/user.h"

using namespace warplab;

namespace {

std::vector<std::string> blocks_in(std::string_view page, const std::string& language) {
  std::vector<std::string> blocks;
  const std::string fence = "```" + language + "\n";
  for (std::size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at + 1))
    blocks.emplace_back(between(page.substr(at), fence, "```"));
  return blocks;
}

std::vector<std::string> course_text() {
  std::set<std::string> pages{kit_file("handout.md")};
  for (const Lab& lab : load_labs(installation())) pages.insert(read_file(lab.folder / "README.md"));
  return {pages.begin(), pages.end()};
}

bool comes_to_print(Process& process, const std::string& text) {
  for (const Deadline deadline = in_seconds(120); Clock::now() < deadline; process.wait_for_exit(in_seconds(0.1))) {
    if (contains(process.output(), text)) return true;
  }
  return false;
}

}  // namespace

TEST_CASE("Warplab alone follows the student from lab to lab") {
  const User user;
  give_own_kit(user);
  const auto status = [&] { return join(words(user.shell({"./warplab"}).out), " "); };
  CHECK_HAS(status(), "warplab watch first_program");
  user.write("labs/first_program/first_program.cu", kit_file("solutions/first_program/five_steps.cu"));
  CHECK(user.shell(words("./warplab check first_program")).code == 0);
  CHECK_HAS(status(), "✓ first_program done");
  CHECK_HAS(status(), "warplab watch vector_add");
  user.write("labs/first_program/first_program.cu", "oops");
  CHECK_HAS(status(), "first_program changed since it was checked");
}

TEST_CASE("A lab that this CPU cannot run has no verdict, and the list of labs says why") {
  SKIP_IF_ANY(lack_of_sandbox());
  const auto [description, lab, why] =
      GENERATE(std::tuple{"flags\t: fpu sse sse2 avx\n", "conv_avx2", "this CPU has no avx2"},
               std::tuple{"Features\t: fp asimd\n", "conv_scalar", "need an x86-64 processor"});
  const User user;
  user.write("cpuinfo", description);
  const std::vector<std::string> other_cpu{"bwrap",        "--dev-bind", "/", "/", "--bind", user.path("cpuinfo"),
                                           "/proc/cpuinfo"};
  user.write("mine.cpp", scalar_conv());
  const Outcome checked = user.run({"check", lab, "mine.cpp", "--json"}, other_cpu);
  CHECK(checked.code == 3);
  CHECK(checked.json()["verdict"] == "not_run");
  CHECK_HAS(checked.out, why);
  CHECK_HAS(user.run({}, other_cpu).out, why);
}

TEST_CASE("Watch checks after a save in place, a save by renaming, and a header's save") {
  const User user;
  user.write("mine.cpp", "#error first");
  Process watch({{installation().programs / "warplab", "watch", "conv_scalar", "mine.cpp"}, user.path()});
  REQUIRE(comes_to_print(watch, "#error first"));
  user.shell({"sh", "-c", "echo '#error second' >mine.cpp"});
  REQUIRE(comes_to_print(watch, "#error second"));
  remove(user.path("mine.cpp"));
  REQUIRE(comes_to_print(watch, "cannot read mine.cpp"));
  user.write("own.h", "#error third");
  user.write("mine.cpp", "#include \"own.h\"");
  REQUIRE(comes_to_print(watch, "#error third"));
  user.write("own.h", scalar_conv());
  CHECK(comes_to_print(watch, "conv_scalar: accepted"));
}

TEST_CASE("A finding has a caret, and colour only on a terminal") {
  User user;
  user.environment = {{"TERM", "xterm"}, {"NO_COLOR", ""}};
  user.write("mine.cpp", "int x = nothing;");
  const std::string plain = user.run(words("check conv_scalar mine.cpp")).out;
  CHECK(plain.starts_with("mine.cpp:1: compile_error"));
  CHECK_HAS(plain, "    1 | int x = nothing;\n      |         ^\n");
  CHECK(!contains(plain, "\033"));
  SKIP_IF_ANY(lack_of_programs("script"));
  user.environment["GRADER"] = installation().programs / "warplab";
  CHECK_HAS(user.shell({"script", "-qc", "\"$GRADER\" check conv_scalar mine.cpp", "/dev/null"}).out,
            "\033[1;31mcompile_error");
}

TEST_CASE("Hints come one at a time, and follow the file") {
  const User user;
  const auto hint = [&] { return user.run(words("hint vector_add mine.cu --device emulated")).out; };
  user.write("mine.cu", kit_file("labs/vector_add/vector_add.cu"));
  CHECK(!contains(hint(), "blockIdx"));
  CHECK_HAS(hint(), "2. Number the threads");
  user.write("mine.cu", kit_file("solutions/vector_add/mistakes/no_bounds_guard.cu"));
  const std::string on_fault = hint();
  CHECK_HAS(on_fault, "1. Write down the index");
  CHECK(!contains(on_fault, "2."));
  user.write("mine.cu", cuda_sum());
  CHECK_HAS(hint(), "1. Memory sets the pace");
}

TEST_CASE("Every fault has hints, and rungs that are already climbed get none") {
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    if (is_decided(kinds.at(kind).verdict)) CHECK(!hints_on(installation(), static_cast<Kind>(kind)).empty());
  }
  for (const Lab& lab : load_labs(installation())) {
    if (exists(lab.folder / "hints.toml")) CHECK(hints_to_start(lab).size() > 1);
  }
  const Lab lab = lab_named("matmul_naive");
  CHECK_HAS(hints_to_climb(lab, 6).at(0), "32 threads of a warp");
  CHECK_HAS(hints_to_climb(lab, 1.02).at(0), "How many loads");
  CHECK(hints_to_climb(lab, 0.1).empty());
}

TEST_CASE("The picture of a wrong convolution marks just the wrong pixels") {
  const User user;
  // The largest small case has 257×37 pixels, and is drawn twice as large.
  const std::string right = replace_all(scalar_conv(), "void conv5x5", "void right");
  user.write("mine.cpp",
             right +
                 "void conv5x5(const std::uint8_t* s, int p, std::uint8_t* d, int q, int w, int h, Filter f) {"
                 "right(s, p, d, q, w, h, f); if (w > 100 && h > 30) d[20 * q + 3 * 100 + 1] ^= 64; }");
  CHECK_HAS(user.run(words("check conv_scalar mine.cpp")).out, "conv_scalar-wrong.png shows case 257x37");
  const Image image = read_image(user.path("conv_scalar-wrong.png"));
  const auto byte_at = [&](int panel, int x, int y, int channel) {
    return image.pixels.at(3 * (2 * (39 * panel + y) * image.width + 2 * x) + channel);
  };
  CHECK((byte_at(0, 100, 20, 1) ^ byte_at(1, 100, 20, 1)) == 64);
  std::vector<std::pair<int, int>> marked;
  for (int at = 0; at < 257 * 37; ++at) {
    if (byte_at(2, at % 257, at / 257, 1) < 200) marked.emplace_back(at % 257, at / 257);
  }
  CHECK(marked == std::vector<std::pair<int, int>>{{100, 20}});
}

TEST_CASE("A change is real only past the margin, with the intervals apart") {
  CHECK(change_between({2, 1.9, 2.1}, {1, 0.9, 1.1}, 1.05) == Change::faster);
  CHECK(change_between({1, 0.9, 1.1}, {2, 1.9, 2.1}, 1.05) == Change::slower);
  CHECK(change_between({2, 1, 3}, {1, 0.9, 1.1}, 1.05) == Change::noise);
  CHECK(change_between({1.04, 1.04, 1.04}, {1, 1, 1}, 1.05) == Change::noise);
}

TEST_CASE("Bench keeps each version, and brings back the best without losing the present one") {
  const User user;
  user.write("course.toml", lenient_course);
  const auto bench = [&](const std::string& more = "") {
    return user.run(words("bench conv_scalar mine.cpp --course course.toml " + more));
  };
  user.write("mine.cpp", scalar_conv("// one"));
  CHECK(bench("--best").code == 2);
  CHECK_HAS(bench().out, "your best so far");
  user.write("mine.cpp", scalar_conv("// two"));
  CHECK_HAS(bench().out, "No real change");
  CHECK(split(bench("--history").out, '\n').size() == 2);
  user.write("mine.cpp", "half done");
  const std::string kept(between(bench("--best").out, "is in ", "\n"));
  CHECK(user.read("mine.cpp") == scalar_conv("// one"));
  CHECK(user.read(kept + "/submission.cpp") == "half done");
}

TEST_CASE("The warm-up earns its points, and no rank or bonus") {
  const User user;
  user.write("class/ann/first_program.cu", kit_file("solutions/first_program/five_steps.cu"));
  CHECK(grade(user).code == 0);
  CHECK_HAS(user.read("out/grades.csv"), "\nann,ann,first_program,accepted,,,100,0,0,100,");
  CHECK(!contains(user.read("out/grades.csv"), "pending"));
}

TEST_CASE("Clangd reads each starter without an error") {
  SKIP_IF_ANY(lack_of_programs("clangd"));
  for (const Lab& lab : load_labs(installation())) {
    const Outcome outcome = User().shell({"clangd", "--check=" + lab.starter.string(), "--check-lines=1"});
    INFO(outcome.out);
    CHECK(outcome.code == 0);
  }
}

TEST_CASE("The course text's snippets compile") {
  const User user;
  int snippets = 0;
  for (const std::string& page : course_text()) {
    for (const std::string& code : blocks_in(page, "cuda")) {
      ++snippets;
      INFO(code);
      CHECK(user.check("vector_add", cuda_sum() + code, {"--device", "emulated"})["verdict"] == "accepted");
    }
    for (const std::string& code : blocks_in(page, "cpp")) {
      user.write("snippet.cpp", "#include <cstdint>\n" + code);
      INFO(code);
      CHECK(user.shell({installation().compiler, "-fsyntax-only", "snippet.cpp"}).code == 0);
    }
  }
  CHECK(snippets >= 3);
}

TEST_CASE("The course text's commands run") {
  SKIP_IF_ANY(lack_of_programs("gdb"));
  const User user;
  give_own_kit(user);
  user.write("blocks.bin", std::string(256, '\0'));
  user.write("matrix.mtx", "%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 2\n");
  for (const std::string& page : course_text()) {
    const std::string commands = join(blocks_in(page, "sh"), "");
    for (const std::string_view line : split(commands, '\n')) {
      // tests/server runs those that need a server, against one of its own.
      const bool needs_server =
          starts_with_any(line, {"./warplab login", "./warplab submit"}) || contains(line, "--remote");
      if (!line.starts_with("./warplab") || needs_server) continue;
      const std::vector<std::string> arguments = words(line.substr(0, line.find('#')));
      INFO(line);
      if (contains(line, "watch")) {
        Process watch({arguments, user.path()});
        CHECK(comes_to_print(watch, "Watching"));
      } else {
        const Outcome outcome = user.shell(arguments);
        INFO(outcome.out);
        CHECK((outcome.code == 0 || outcome.code == 1));  // the starters are wrong
      }
    }
  }
}
