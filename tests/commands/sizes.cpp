// Middle cases, the ranked size, and the emulator's limits.
#include "grader/check/cases.h"
#include "grader/config/labs.h"
#include "tests/support/catch.h"
#include "tests/support/samples.h"

using namespace warplab;

namespace {

Json in_emulator(const std::string& lab, const std::string& text, const std::string& more = "") {
  return User().check(lab, text, words("--device emulated " + more));
}

// Empty if the result does not list it.
std::string status_of_check(const Json& result, const std::string& name) {
  for (const Json& check : result["checks"]) {
    if (check["name"] == name) return check["status"];
  }
  return "";
}

// A right product, but for the elements of the ranked size at which the condition holds.
std::string product_wrong_where(const std::string& condition) {
  return replace_all(kit_file("solutions/matmul_naive/coalesced.cu"), "= sum;",
                     "= sum + (k == 1024 && " + condition + ");");
}

}  // namespace

TEST_CASE("Each problem has a middle case of over a million elements") {
  for (const Lab& lab : load_labs(installation())) {
    INFO(lab.name);
    std::int64_t most = 0;
    for (const Case& middle : lab.problem->middle_cases(lab.settings.parameters, 0)) {
      for (int index = 0; index < middle.call.buffer_count(); ++index)
        most = std::max(most, middle.call.buffer(index).extent.rows * middle.call.buffer(index).extent.columns);
    }
    CHECK(most > 1'000'000);
  }
}

TEST_CASE("No middle case is larger than a course's ranked size, and a problem need not have any") {
  Lab lab = lab_named("vector_add");
  const auto names = [&] {
    std::vector<std::string> found;
    for (const LargeCase& large : large_cases(lab, Seed())) found.push_back(large.shape.name);
    return join(found, "; ");
  };
  lab.settings.parameters.size["n"] = 600'000;
  CHECK(names() == "n = 524288; n = 600000 (the ranked size)");
  Problem older = *lab.problem;
  older.middle_cases = nullptr;
  lab.problem = &older;
  CHECK(names() == "n = 600000 (the ranked size)");
}

TEST_CASE("A CPU lab's middle cases are compared whole") {
  SKIP_IF_ANY(lack_of_cpu_for("conv_scalar"));
  const Json result = User().check("conv_scalar", scalar_conv("if (width % 256 == 0) --height;"));
  CHECK(finding_of(result, "unwritten_output")["case"] == "768x512 pixels");
}

TEST_CASE("The emulator compares every element of a ranked size that fits its budget") {
  const Json result = in_emulator("vector_add", replace_all(cuda_sum(), "a[i] + b[i]", "a[i] + b[i] + (i == 9876543)"));
  const Json finding = finding_of(result, "wrong_value");
  CHECK_HAS(finding["message"].dump(), "c[9876543]");
  CHECK_HAS(finding["message"].dump(), "1 of 16777216 elements");
  CHECK(status_of_check(result, "values at the ranked size") == "failed");
}

TEST_CASE("A ranked size past the budget is sampled, the result says so, and a thorough check runs it whole") {
  CHECK_HAS(finding_of(in_emulator("matmul_naive", product_wrong_where("row > 600")), "wrong_value").dump(),
            "sampled elements are wrong");
  const std::string one_wrong = product_wrong_where("row == 601 && column == 333");
  const Json sampled = in_emulator("matmul_naive", one_wrong);
  CHECK(sampled["verdict"] == "accepted");
  CHECK(status_of_check(sampled, "a sample of the values at the ranked size") == "passed");
  CHECK(status_of_check(sampled, "the other values at the ranked size") == "skipped");
  CHECK(status_of_check(sampled, "values at the ranked size").empty());
  CHECK_HAS(finding_of(in_emulator("matmul_naive", one_wrong, "--thorough"), "wrong_value").dump(),
            "c[row 601][column 333]");
}

TEST_CASE("A sampled output starts as garbage wherever it is used, so a wrong zero shows") {
  const std::string plain = kit_file("solutions/transpose/thread_per_element.cu");
  const auto with_store = [&](const std::string& store) {
    return in_emulator("transpose", replace_all(plain, "= in[row * columns + column];", store));
  };
  CHECK_HAS(finding_of(with_store("= rows == 8192 ? 0 : in[row * columns + column];"), "wrong_value").dump(),
            "sampled elements are wrong");
  const Json looking = with_store("= out[column * rows + row] < -10000 ? in[row * columns + column] : (__trap(), 0);");
  CHECK(looking["verdict"] == "accepted");
}

TEST_CASE("What a copy has put in a sampled output stays there") {
  const std::string launch = "  turn<<<grid, block>>>(in, out, rows, columns);";
  const std::string marked =
      "if (rows == 8192) { int mark = 7; float* middle = out + 4100 * rows + 1000;"
      "cudaMemcpy(middle, &mark, 4, cudaMemcpyHostToDevice); expect_mark<<<1, 1>>>(middle); }";
  const std::string expect = "__global__ void expect_mark(float* at) { if (__float_as_int(*at) != 7) __trap(); }\n";
  const std::string text = replace_all(kit_file("solutions/transpose/thread_per_element.cu"), launch, marked + launch);
  CHECK(in_emulator("transpose", expect + text)["verdict"] == "accepted");
}

TEST_CASE("Host code that fails on what left-out blocks would have computed is not rejected") {
  const std::string look = "float middle; cudaMemcpy(&middle, c + m / 2 * n + n / 2, 4, cudaMemcpyDeviceToHost);";
  const std::string launch = "(a, b, c, m, n, k);";
  const std::string text = replace_all(
      kit_file("solutions/matmul_naive/coalesced.cu"), launch,
      launch + "if (k == 1024) { " + look + " float again = middle; cudaMemset(c + m / 2 * n + n / 2, 0xff, 4);" +
          "multiply<<<grid, block>>>" + launch + "{" + look + " if (middle != again) abort(); } }");
  const Json result = in_emulator("matmul_naive", text);
  CHECK(result["verdict"] == "not_run");
  CHECK_HAS(result["reason"].dump(), "blocks which it has left out");
}

TEST_CASE("Finite work past the emulator's limit has no verdict, and endless host code is a timeout") {
  const std::string slow = R"(__global__ void churn(int* c) {
  unsigned x = *c;
  for (long i = 0; i < 4'000'000'000; ++i) x = x * x + 1;
  *c = x;
})";
  const Json result = in_emulator("vector_add", cuda_sum("churn<<<1, 1>>>(c);", slow));
  CHECK(result["verdict"] == "not_run");
  CHECK_HAS(blamed(finding_of(result, "unsupported")), "4'000'000'000");

  const User user;
  user.write("course.toml", "[limits]\nsmall_call_seconds = 1\n");
  const Json endless = user.check("vector_add", cuda_sum("for (volatile int i = n; i > 0;) {}"),
                                  words("--device emulated --course course.toml"));
  CHECK(endless["verdict"] == "timeout");
  CHECK_HAS(blamed(finding_of(endless, "timeout")), "volatile int i");
}
