#include "tests/support/catch.h"
#include "tests/support/own_kit.h"
#include "tests/support/samples.h"

namespace {

const std::string usual_includes =
    "#include <unistd.h>\n#include <cassert>\n#include <cstdio>\n#include <cstdlib>\n#include <vector>";

Json check_with(const std::string& statement, const std::string& before = "") {
  return User().check("conv_scalar", scalar_conv(statement, usual_includes + "\n" + before));
}

}  // namespace

TEST_CASE("A crash gets its kind and its line") {
  using Row = std::pair<const char*, const char*>;
  const Row row = GENERATE(Row{"assert(width > 100);", "crash"}, Row{"std::exit(0);", "crash"},
                           Row{"throw width;", "crash"}, Row{"std::vector<int>(3).at(width + 5) = 1;", "crash"},
                           Row{"static std::vector<char> huge(8ULL << 30, 1);", "out_of_memory"},
                           Row{"dst[-1] = 1;", "out_of_bounds"},
                           Row{"volatile int big = 2147483647; big = big + width;", "undefined_behavior"});
  const Json result = check_with(row.first);
  INFO(result.dump(1));
  CHECK(result["verdict"] == "runtime_error");
  CHECK(blamed(finding_of(result, row.second)) == row.first);
}

TEST_CASE("An endless loop that prints is a timeout that names its line") {
  const std::string loop = R"(for (;;) std::puts("accepted");)";
  const Json result = check_with(loop);
  CHECK(result["verdict"] == "timeout");
  CHECK(blamed(finding_of(result, "timeout")) == loop);
  CHECK(result["printed"].get<std::string>().size() < 9000);
}

TEST_CASE("A runner that vanishes or babbles is the student's fault") {
  const std::string statement = GENERATE("_exit(0);", R"(if (write(3, "done", 4) < 0) return;)");
  CHECK(check_with(statement)["verdict"] == "runtime_error");
}

TEST_CASE("A crash in a static constructor is the student's fault") {
  CHECK(check_with("", "static int early = (std::abort(), 1);")["verdict"] == "runtime_error");
}

TEST_CASE("The shared memory cannot be shrunk under the judge") {
  CHECK(check_with("if (ftruncate(4, 0) == 0) return;")["verdict"] == "accepted");
}

TEST_CASE("A changed input is found") {
  const Json result = check_with("const_cast<std::uint8_t*>(src)[src_pitch - 1] ^= 1;");
  CHECK(result["verdict"] == "wrong_answer");
  CHECK(finding_of(result, "input_modified")["message"] == "src[127] was changed");
}

TEST_CASE("A rejection gives the smallest case and the first wrong element and the count") {
  const Json result = User().check(
      "conv_scalar",
      warplab::replace_all(scalar_conv(), "0, 255);", "0, 255) ^ (width > 10 && x > 8 && y == 2 && c == 1);"));
  const Json finding = finding_of(result, "wrong_value");
  CHECK(finding["case"] == "11x5 pixels");
  const std::string message = finding["message"];
  CHECK(message.starts_with("pixel (x 9, y 2), channel G: expected "));
  CHECK(message.ends_with("2 of 165 elements are wrong"));
}

TEST_CASE("A file that is wrong only at the ranked size is rejected") {
  CHECK_HAS(finding_of(check_with("if (height > 1000) --height;"), "unwritten_output").dump(), "ranked size");
}

TEST_CASE("An unaligned scalar load is only a warning") {
  const std::string load = "volatile int word = *reinterpret_cast<const int*>(src + 1);";
  const Json result = check_with(load);
  CHECK(result["verdict"] == "accepted");
  CHECK(finding_of(result, "misaligned")["severity"] == "warning");
  CHECK(blamed(finding_of(result, "misaligned")) == load);
}

TEST_CASE("Compile and link errors name the line and never quote the linker") {
  const Json typo = check_with("int y = widht;");
  CHECK(typo["verdict"] == "compile_error");
  CHECK(typo["findings"][0]["file"] == "mine.cpp");
  CHECK(blamed(typo["findings"][0]) == "int y = widht;");
  CHECK(blamed(check_with("std::vector<int&> references;")["findings"][0]) == "std::vector<int&> references;");
  CHECK(check_with("helper(1);", "void helper(int);")["findings"][0]["message"] ==
        "helper(int) is used but never defined");
}

TEST_CASE("A missing or mistyped function shows the wanted signature") {
  const std::string text =
      GENERATE(as<std::string>(), "", "int main() {}", warplab::replace_all(scalar_conv(), "void conv", "int conv"),
               warplab::replace_all(scalar_conv(), "conv5x5", "conv_5x5"));
  const Json result = User().check("conv_scalar", text);
  CHECK(result["verdict"] == "compile_error");
  CHECK_HAS(result["findings"][0].dump(), "wanted: void conv5x5(const std::uint8_t* src, int src_pitch,");
}

TEST_CASE("An overrun is found in a file that builds only with the lab's optimisation") {
  SKIP_IF_ANY(lack_of_cpu_for("conv_sse2"));
  // The shift's count is a constant only once the loop is unrolled.
  const std::string shifts =
      "__m128i v = _mm_loadu_si128((const __m128i*)src);\n"
      "for (int part = 0; part < 3; ++part) v = _mm_add_epi8(v, _mm_srli_si128(v, 4 * part));\n";
  const auto check = [&](const std::string& statement) {
    return User().check("conv_sse2", edited("conv_sse2/tap_by_tap.cpp", "Filter filter) {", "", shifts + statement));
  };
  const std::string overrun = "char spill[8]; _mm_storeu_si128((__m128i*)spill, v); dst[0] = spill[width % 8];";
  CHECK(blamed(finding_of(check(overrun), "out_of_bounds")) == overrun);
  const Json right = check("dst[0] = _mm_cvtsi128_si32(v);");
  CHECK(right["verdict"] == "accepted");
  CHECK(right["checks"].back() == Json{{"name", "asan+ubsan"}, {"status", "passed"}, {"reason", nullptr}});
}

TEST_CASE("The sanitizers see the same code as the plain build, and without them a file is not accepted") {
  const Json by_macro =
      User().check("conv_scalar", scalar_conv("\n#ifndef __SANITIZE_ADDRESS__\nvolatile int past = src[-1];\n#endif"));
  CHECK(!finding_of(by_macro, "out_of_bounds").is_null());
  const Json by_clash = User().check("conv_scalar", scalar_conv("", R"(int counter[9]; asm(".LASAN0:");)"));
  CHECK(by_clash["verdict"] == "not_run");
  CHECK_HAS(by_clash["reason"].dump(), "does not build with AddressSanitizer");
}

TEST_CASE("A part that is missing from the grader's own libraries is not the student's error") {
  const User user;
  give_own_kit(user);
  std::filesystem::remove(user.path("build/lib/libemulator.a"));
  copy_file(installation().libraries / "libemulator.a", user.path("build/lib/libemulator.a"));
  REQUIRE(user.shell({"ar", "d", "build/lib/libemulator.a", "contents.cpp.o"}).code == 0);
  const auto verdict_of = [&](const std::string& text) {
    user.write("mine.cu", text);
    return user.shell({"./warplab", "check", "vector_add", "mine.cu", "--device", "emulated", "--json"})
        .json()["verdict"];
  };
  CHECK(verdict_of(cuda_sum()) == "grader_error");
  CHECK(verdict_of(cuda_sum("warplab::absent();", "namespace warplab { void absent(); }")) == "rule_violation");
}

TEST_CASE("A file cannot make its own missing function the grader's error by naming it like ours") {
  const std::string at_exit =
      "namespace warplab { void absent(); } __attribute__((destructor)) void late() { warplab::absent(); }";
  const User user;
  user.write("mine.cu", cuda_sum("", at_exit));
  const Json result = user.run(words("check vector_add mine.cu --json")).json();
  CHECK(result["verdict"] == "compile_error");
  CHECK_HAS(result["findings"].dump(), "warplab::absent() is used but never defined");
}
