// CTest runs these hidden tests once for each file, which it names in the environment.

#include <set>

#include "grader/base/environment.h"
#include "grader/check/evaluate.h"
#include "grader/compile/read_source.h"
#include "grader/compile/steps.h"
#include "grader/config/installation.h"
#include "grader/config/labs.h"
#include "grader/machine/probe.h"
#include "grader/report/terminal.h"
#include "tests/support/catch.h"
#include "tests/support/user.h"

using namespace warplab;

namespace {

Lab lab_under_test() { return lab_named(environment_variable("WARPLAB_TEST_LAB")); }

// Where there is a toolkit, each CUDA file has a second test, for the compiler that others have.
bool is_second_compiler() { return !environment_variable("WARPLAB_TEST_COMPILER").empty(); }

std::string obstacle() {
  if (!lab_under_test().cuda()) return lack_of_cpu_for(lab_under_test().name);
  const std::string file = environment_variable("WARPLAB_TEST_FILE");
  if (!file.empty() && contains(kit_file(file), "// needs: nvcc")) return lack_of_nvcc();
  return is_second_compiler() ? lack_of_clang() : "";
}

// The emulator stands in for the GPU, which the test of agreement takes care of.
Outcome check(std::string options = "--device emulated") {
  const std::string file = environment_variable("WARPLAB_TEST_FILE");
  const Lab lab = lab_under_test();
  User user;
  if (is_second_compiler()) user.environment["WARPLAB_CUDA_COMPILER"] = environment_variable("WARPLAB_TEST_COMPILER");
  // The first compiler's test has taken a right file through the large cases.
  if (is_second_compiler() && !contains(file, "/mistakes/")) {
    std::string course = "[labs." + lab.name + ".size]\n";
    for (const auto& [name, size] : lab.explained_size) course += name + " = " + std::to_string(size) + "\n";
    user.write("course.toml", course);
    options += " --course course.toml";
  }
  return user.run(Words{"check", lab.name, file.empty() ? lab.starter : installation().root / file, "--json"} +
                  words(options));
}

// A mistake's header gives the finding and perhaps part of its hint. An arrow marks each line that may be blamed.
void check_mistake(const Json& result, const std::string& text) {
  const Json finding = finding_of(result, std::string(between(text, "// finding: ", "\n")));
  REQUIRE(!finding.is_null());
  CHECK(finding["severity"] == "error");
  const std::string_view hint = between(text, "// hint: ", "\n");
  const auto& findings = result["findings"];
  CHECK(std::any_of(findings.begin(), findings.end(),
                    [&](const Json& each) { return contains(each["hint"].get<std::string>(), hint); }));
  if (!contains(text, "// <--")) return;
  REQUIRE(finding["places"].size() >= (finding["kind"] == "race" ? 2 : 1));
  for (const Json& place : finding["places"])
    CHECK(split(text, '\n').at(place["line"].get<int>() - 1).ends_with("// <--"));
}

// The line of each kind of error; null where none is named.
std::map<std::string, Json> errors_of(const Json& result) {
  std::map<std::string, Json> errors;
  for (const Json& finding : result["findings"]) {
    if (finding["severity"] == "error") errors.emplace(finding["kind"], finding["line"]);
  }
  return errors;
}

// The mistakes to which a GPU with compute-sanitizer gives another verdict or kind; docs/emulator.md says why.
const std::map<std::string, std::string> other_verdicts_of_the_gpu{
    {"conv_cuda/mistakes/halo_corners_not_loaded.cu", "wrong_answer"},
    {"matmul_tiled/mistakes/edge_threads_return.cu", "wrong_answer"},
    {"first_program/mistakes/one_not_freed.cu", "accepted"},
    {"first_program/mistakes/pinned_memory_to_free.cu", "runtime_error"},
    {"matmul_naive/mistakes/unrolled_sum_never_set.cu", "wrong_answer"},
    {"matmul_tiled/mistakes/barrier_in_a_branch.cu", "timeout"},
    {"vector_add/mistakes/every_thread_loops.cu", "timeout"},
    {"transpose/mistakes/one_guard_for_both.cu", "wrong_answer"},
    {"reduce/mistakes/total_not_atomic.cu", "wrong_answer"},
    {"histogram/mistakes/plain_increment.cu", "wrong_answer"},
    {"histogram/mistakes/bins_not_cleared.cu", "wrong_answer"},
    {"histogram/mistakes/no_barrier_before_merge.cu", "wrong_answer"},
    {"histogram/mistakes/signed_bytes.cu", "wrong_answer"}};

// Whether a GPU shows these depends on its timing, or on what a register happens to hold.
const std::set<std::string> left_to_chance_on_a_gpu{
    "first_program/mistakes/managed_read_too_early.cu", "matmul_naive/mistakes/sum_never_set.cu",
    "matmul_tiled/mistakes/no_wait_for_copies.cu",      "vector_add/mistakes/fence_without_a_wait.cu",
    "vector_add/mistakes/streams_without_an_event.cu",  "spmv/mistakes/every_lane_stores.cu"};

void check_same_fault(const Json& gpu, const Json& emulated, const std::string& text) {
  const std::map<std::string, Json> theirs = errors_of(gpu);
  int shared_kinds = 0;
  for (const auto& [kind, line] : errors_of(emulated)) {
    if (!theirs.contains(kind)) continue;
    ++shared_kinds;
    // A mistake may mark several lines as to blame. At the ranked size no sanitizer runs, so the GPU names the launch.
    const Json& their_line = theirs.at(kind);
    if (their_line.is_null() || line.is_null() || their_line == line) continue;
    const std::string_view blamed_line = split(text, '\n').at(their_line.get<int>() - 1);
    CHECK((blamed_line.ends_with("// <--") || contains(blamed_line, "<<<")));
  }
  CHECK(shared_kinds > 0);
}

}  // namespace

TEST_CASE("The starter compiles and is rejected", "[.starter]") {
  SKIP_IF_ANY(obstacle());
  const Outcome outcome = check();
  INFO(outcome.out);
  CHECK(outcome.code == 1);
  CHECK(outcome.json()["checks"][0] == Json{{"name", "build"}, {"status", "passed"}, {"reason", nullptr}});
  CHECK_HAS(read_file(lab_under_test().starter), "TODO");
}

TEST_CASE("The solution is accepted without a warning", "[.solution]") {
  SKIP_IF_ANY(obstacle());
  const Outcome outcome = check();
  INFO(outcome.out);
  CHECK(outcome.code == 0);
  CHECK(outcome.json()["findings"].empty());
}

TEST_CASE("The mistake is rejected as its header says", "[.mistake]") {
  SKIP_IF_ANY(obstacle());
  const Outcome outcome = check();
  INFO(outcome.out);
  CHECK(outcome.code == 1);
  check_mistake(outcome.json(), kit_file(environment_variable("WARPLAB_TEST_FILE")));
}

TEST_CASE("The unusual but right file is accepted", "[.corpus]") {
  SKIP_IF_ANY(obstacle());
  const Outcome outcome = check();
  INFO(outcome.out);
  CHECK(outcome.code == 0);
}

TEST_CASE("The GPU by itself and the emulator give the same verdict, for the same fault", "[.agreement]") {
  SKIP_IF_ANY(lack_of_gpu());
  const std::string file = environment_variable("WARPLAB_TEST_FILE");
  const bool is_mistake = contains(file, "/mistakes/");
  SKIP_IF_ANY(is_mistake ? lack_of_compute_sanitizer() : "");
  const Json gpu = check("--no-emulator").json();
  const Json emulated = check().json();
  INFO(gpu.dump(1) << emulated.dump(1));
  CHECK(gpu["device"]["kind"] == "gpu");
  CHECK(emulated["device"]["kind"] == "emulated");
  CHECK((emulated["verdict"] == "accepted") != is_mistake);
  if (left_to_chance_on_a_gpu.contains(file.substr(file.find('/') + 1))) return;
  const auto other = other_verdicts_of_the_gpu.find(file.substr(file.find('/') + 1));
  if (other != other_verdicts_of_the_gpu.end()) {
    CHECK(gpu["verdict"] == other->second);
    return;
  }
  CHECK(gpu["verdict"] == emulated["verdict"]);
  if (is_mistake) check_same_fault(gpu, emulated, kit_file(file));
}

TEST_CASE("The rung is right at a large, odd size, with this GPU's instructions and with the oldest", "[.fallback]") {
  SKIP_IF_ANY(lack_of_gpu());
  Lab lab = lab_under_test();
  int less = 1;
  for (auto& [name, size] : lab.settings.parameters.size) size -= less += 18;
  Testbed testbed = this_machine(Probe::cpu_and_gpu);
  testbed.use_emulator = false;
  // The driver compiles the PTX for whichever GPU this is.
  for (const std::string& architecture : Words{testbed.machine.architecture, "compute_75"}) {
    testbed.machine.architecture = architecture;
    const Result result =
        evaluate(lab, read_kit_source(lab, installation().root / environment_variable("WARPLAB_TEST_FILE")), testbed,
                 {})
            .result;
    INFO(architecture << ": " << result_text(result));
    CHECK(result.verdict == Verdict::accepted);
    CHECK(result.device == Device::gpu);
  }
}
