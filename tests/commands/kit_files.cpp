// CTest runs these hidden tests once for each file, which it names in the environment.
#include <iostream>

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

Lab lab_under_test() { return find_lab(load_labs(), environment_variable("WARPLAB_TEST_LAB")); }

std::string obstacle() { return lab_under_test().cuda() ? "" : lack_of_cpu_for(lab_under_test().name); }

// The emulator stands in for the GPU, which the test of agreement takes care of.
Outcome check(const std::string& options = "--device emulated") {
  const std::string file = environment_variable("WARPLAB_TEST_FILE");
  const Lab lab = lab_under_test();
  return User().run(Words{"check", lab.name, file.empty() ? lab.starter : installation().root / file, "--json"} +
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

bool is_rejection(const Json& result) {
  return result["verdict"] != "accepted" && result["verdict"] != "not_run" && result["verdict"] != "grader_error";
}

std::string summary_of(const Json& result) {
  std::string text = result["verdict"];
  for (const Json& finding : result["findings"]) {
    if (finding["severity"] == "error") text += " " + finding["kind"].get<std::string>() + ":" + finding["line"].dump();
  }
  return text;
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
  const Outcome outcome = check();
  INFO(outcome.out);
  CHECK(outcome.code == 0);
}

TEST_CASE("The emulator rejects what the GPU rejects, and the GPU accepts what is right", "[.agreement]") {
  SKIP_IF_ANY(lack_of_gpu());
  const Json gpu = check("--no-emulator").json();
  const Json emulated = check().json();
  INFO(gpu.dump(1) << emulated.dump(1));
  std::cout << "AGREEMENT " << environment_variable("WARPLAB_TEST_FILE") << ": " << summary_of(gpu) << " | "
            << summary_of(emulated) << '\n';
  CHECK(gpu["device"]["kind"] == "gpu");
  CHECK(emulated["device"]["kind"] == "emulated");
  if (contains(environment_variable("WARPLAB_TEST_FILE"), "/mistakes/")) {
    CHECK(is_rejection(emulated));
    CHECK((is_rejection(gpu) || gpu["verdict"] == "accepted"));
  } else {
    CHECK(gpu["verdict"] == "accepted");
    CHECK(emulated["verdict"] == "accepted");
  }
}

TEST_CASE("The rung is right at a large, odd size, with this GPU's instructions and with the oldest", "[.fallback]") {
  SKIP_IF_ANY(lack_of_gpu());
  Lab lab = lab_under_test();
  int less = 1;
  for (auto& [name, size] : lab.parameters.size) size -= less += 18;
  Machine machine = probe_machine(true);
  machine.emulator = false;
  // The driver compiles the PTX for whichever GPU this is.
  for (const std::string& architecture : Words{machine.architecture, "compute_75"}) {
    machine.architecture = architecture;
    const Result result =
        evaluate(lab, read_kit_source(lab, installation().root / environment_variable("WARPLAB_TEST_FILE")), machine,
                 {})
            .result;
    INFO(architecture << ": " << result_text(result));
    CHECK(result.verdict == Verdict::accepted);
    CHECK(result.device == Device::gpu);
  }
}
