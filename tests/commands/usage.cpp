#include <sys/wait.h>

#include "grader/base/process.h"
#include "grader/config/installation.h"
#include "tests/support/catch.h"
#include "tests/support/samples.h"
#include "tests/support/user.h"

using namespace warplab;

namespace {

std::string as_utf16(const std::string& ascii) {
  std::string wide = "\xFF\xFE";
  for (const char letter : ascii) wide += {letter, '\0'};
  return wide;
}

std::string library_path() {
  const char* const path = std::getenv("LD_LIBRARY_PATH");
  return path == nullptr ? "" : path;
}

void check_own_program(const std::string& lab) {
  const Completed completed = run_to_end({{installation().programs.parent_path() / lab}}, {});
  CHECK(completed.status == W_EXITCODE(1, 0));
  CHECK_HAS(completed.output, lab + ": wrong_answer");
}

}  // namespace

TEST_CASE("Wrong usage gets one clear line and exit code 2") {
  using Row = std::pair<const char*, const char*>;
  const Row row = GENERATE(
      Row{"check conv_ssse3", "no lab named 'conv_ssse3'; the labs are first_program, vector_add,"},
      Row{"check conv_scalar absent.cpp --json", "cannot read absent.cpp: No such file"},
      Row{"bench conv_scalar .", "it is a folder"}, Row{"check", "LAB is required"},
      Row{"check conv_scalar big.cpp", "larger than the limit of 1 MiB"}, Row{"frobnicate", "frobnicate"},
      Row{"grade absent --out out", "cannot read absent"}, Row{"grade . --out out", "holds no file named like"},
      Row{"run vector_add --input a --output b", "has no input file"},
      Row{"run conv_scalar --input big.cpp --output b.png", "not a PNG"},
      Row{"run hevc_32 --input big.cpp --output b --size 8", "--size must be 32"});
  const User user;
  user.write("big.cpp", std::string(2 * mebibyte, ' '));
  const Outcome outcome = user.run(words(row.first));
  CHECK(outcome.code == 2);
  CHECK(outcome.out.empty());
  CHECK(split(outcome.err, '\n').size() == 1);
  CHECK_HAS(outcome.err, row.second);
}

TEST_CASE("A file is read as people save it and wherever they keep it") {
  const std::string clean = scalar_conv("dst[-1] = 1;  // here");
  const std::string saved = GENERATE_COPY(as<std::string>(), "\xEF\xBB\xBF" + clean, replace_all(clean, "\n", "\r\n"),
                                          as_utf16(replace_all(clean, "\n", "\r\n")),
                                          replace_all(clean, "// here", "// \xE1rv\xEDzt\xFBr\xF5"));
  User user;
  const std::string file = "Kovács Éva/my \"best\" (2).cpp";
  user.write(file, saved);
  user.environment["TMPDIR"] = user.path("Kovács Éva");
  const Json finding = user.run({"check", "conv_scalar", file, "--json"}).json()["findings"][0];
  CHECK(finding["file"] == file);
  CHECK(finding["line"] == 9);
  CHECK((blamed(finding) == "dst[-1] = 1;  // here" ||
         blamed(finding) == "dst[-1] = 1;  // \uFFFDrv\uFFFDzt\uFFFDr\uFFFD"));
}

TEST_CASE("A student's own header is compiled and can be blamed") {
  const User user;
  user.write("parts/mine.h", as_utf16("inline void spoil(unsigned char* p) {\n  p[-1] = 0;\n}\n"));
  user.write("conv.h", "#error a stale copy");
  const Json finding =
      user.check("conv_scalar", scalar_conv("spoil(dst);", "#include \"parts/mine.h\""))["findings"][0];
  CHECK(finding["file"] == "parts/mine.h");
  CHECK(finding["line"] == 2);
}

TEST_CASE("List names the labs in order") {
  const std::string out = User().run({"list"}).out;
  std::vector<std::string> names;
  for (const std::string_view line : split(out, '\n')) names.push_back(words(line).at(0));
  CHECK(join(names, " ") ==
        "lab first_program vector_add matmul_naive matmul_tiled transpose conv_scalar conv_sse2 conv_avx2 conv_cuda "
        "reduce histogram scan spmv hevc_32 hevc_small hevc_transfer");
}

TEST_CASE("Doctor describes an old card and names a toolkit for it") {
  User user;
  user.environment["LD_LIBRARY_PATH"] = (installation().libraries / "fake_driver").string() + ":" + library_path();
  const Outcome outcome = user.run({"doctor"});
  CHECK(outcome.code == 0);
  CHECK_HAS(outcome.out, "Pretend GTX 1080, compute capability 6.1");
  CHECK_HAS(outcome.out, "20 multiprocessors, 8192 MiB of memory, 2048 KiB of L2 cache");
  CHECK_HAS(outcome.out, "supported by CUDA Toolkit 12.9\n");
}

TEST_CASE("A machine that cannot compile gives no verdict") {
  User user;
  user.environment["TMPDIR"] = user.path("absent");
  const Outcome outcome = user.run({"check", "conv_scalar", "--json"});
  CHECK(outcome.code == 3);
  CHECK(outcome.json()["verdict"] == "grader_error");
}

TEST_CASE("A lab's own program judges the starter") { check_own_program("conv_scalar"); }

TEST_CASE("A CUDA lab's own program judges the starter") {
  SKIP_IF_ANY(lack_of_gpu());
  check_own_program("vector_add");
}
