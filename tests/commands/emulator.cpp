#include "tests/support/catch.h"
#include "tests/support/grading.h"
#include "tests/support/samples.h"

using namespace warplab;

namespace {

struct Snippet {
  const char* kind;
  const char* kernel;  // its body; it has `int* p`, 64 ints of zero. An arrow marks each line that may be blamed.
  const char* launch = "probe<<<2, 64>>>(p);";
  const char* before = "";
};

std::string text_of(const Snippet& probe) {
  return cuda_sum(std::string("if (n == 1) {\nint* p;\ncudaMalloc(&p, 256);\ncudaMemset(p, 0, 256);\n") + probe.launch +
                      "\ncudaFree(p);\n}",
                  std::string("#include <cassert>\n#include <cstdio>\n") + probe.before +
                      "\n__global__ void probe(int* p) {\nconst int t = threadIdx.x;\n" + probe.kernel + "\n}");
}

Json emulate(const Snippet& probe) { return User().check("vector_add", text_of(probe), {"--device", "emulated"}); }

void check_found(const Snippet& probe) {
  const Json result = emulate(probe);
  INFO(text_of(probe) << result["findings"].dump(1));
  CHECK(result["verdict"] != "accepted");
  REQUIRE(!result["findings"].empty());
  const Json finding = result["findings"][0];
  CHECK(finding["kind"] == probe.kind);
  CHECK(finding["places"].size() == (contains("race divergent_barrier", probe.kind) ? 2 : 1));
  for (const Json& place : finding["places"]) CHECK(place["text"].get<std::string>().ends_with("// <--"));
}

}  // namespace

// What happens within a kernel is tested in unit/emulator.cpp.
TEST_CASE("The emulator finds a use of freed memory, and a copy past the end") {
  check_found(GENERATE(
      Snippet{"out_of_bounds", "*p = 1; // <--", "int* q;\ncudaMalloc(&q, 4);\ncudaFree(q);\nprobe<<<1, 1>>>(q);"},
      Snippet{"out_of_bounds", "", "int h[65] = {};\ncudaMemcpy(p, h, sizeof h, cudaMemcpyHostToDevice); // <--"}));
}

TEST_CASE("The emulator finds launches and calls that a device would not take") {
  check_found(GENERATE(
      Snippet{"launch_failed", "", "probe<<<1, 1, 49153>>>(p); // <--\ncudaGetLastError();"},
      Snippet{"launch_failed", "volatile __shared__ char s[40000];\ns[t] = 0;", "probe<<<1, 1, 10000>>>(p); // <--"},
      Snippet{"launch_failed", "", "bounded<<<1, 65>>>(); // <--",
              "__global__ void __launch_bounds__(64) bounded() {}"},
      Snippet{"cuda_error", "", "WARPLAB_CUDA_CHECK(cudaFree(p + 1)); // <--"}));
}

TEST_CASE("The emulator keeps the host and the device apart") {
  check_found(GENERATE(Snippet{"host_pointer", "*p = 1; // <--", "int h;\nprobe<<<1, 1>>>(&h);"},
                       Snippet{"host_pointer", "assert(*p == 1); // <--", "probe<<<1, 1>>>(const_cast<int*>(table));",
                               "const int table[8] = {1, 2};"},
                       Snippet{"host_pointer", "*p = 1;", "probe<<<1, 1>>>(table); // <--", "__device__ int table[8];"},
                       Snippet{"host_pointer", "", "printf(\"%d\", *p); // <--"},
                       Snippet{"host_pointer", "", "int h;\ncudaMemcpy(&h, p, 4, cudaMemcpyHostToDevice); // <--"}));
}

TEST_CASE("What the emulator cannot run is named with its line and has no verdict") {
  const Snippet probe = GENERATE(
      Snippet{"suq.width.b32", "asm volatile(\"suq.width.b32 %0, [%1];\" : \"=r\"(p[t]) : \"l\"(1ULL)); // <--"},
      Snippet{"cudaStreamBeginCapture", "", "cudaStreamBeginCapture(0, {}); // <--"});
  const Json result = emulate(probe);
  CHECK(result["verdict"] == "not_run");
  CHECK_HAS(result["reason"].dump(), probe.kind);
  CHECK(blamed(finding_of(result, "unsupported")).ends_with("// <--"));
}

TEST_CASE("An endless loop in a kernel names its line and thread") {
  const Json finding = finding_of(emulate({"", "while (t == 5 && *(volatile int*)p == 0) {} // <--"}), "timeout");
  CHECK(blamed(finding).ends_with("// <--"));
  CHECK_HAS(finding.dump(), "thread (5,0,0) of block (0,0,0)");
}

TEST_CASE("An emulated verdict says what it left out and has no time") {
  const User user;
  user.write("mine.cu", cuda_sum());
  const Outcome outcome = user.run(words("bench vector_add mine.cu --device emulated --json"));
  CHECK(outcome.code == 0);
  CHECK(outcome.json()["device"]["kind"] == "emulated");
  CHECK(outcome.json()["timing"].is_null());
  CHECK_HAS(outcome.json()["checks"].dump(), "values at the ranked size");
}

TEST_CASE("Without a GPU a class gets verdicts and its bonus is pending") {
  User user;
  user.environment["CUDA_VISIBLE_DEVICES"] = "-1";
  user.write("class/vector_add_ada.cu", cuda_sum());
  REQUIRE(grade(user, "").code == 0);
  CHECK_HAS(user.read("out/grades.csv"),
            "\nada,ada,vector_add,accepted,,,100,0,0,100,\"bonus pending; judged by the emulator alone\"\n");
  CHECK_HAS(user.run(words("check vector_add")).out, "in the emulator, since ");
  CHECK(user.run(words("check vector_add --device gpu")).code == 3);
}

TEST_CASE("On a GPU the emulator's findings count too") {
  SKIP_IF_ANY(lack_of_gpu());
  const Json result = User().check("vector_add", text_of({"race", "p[0] += 1;"}));
  CHECK(result["device"]["kind"] == "gpu");
  CHECK(result["findings"][0]["kind"] == "race");
  const Json unknown = User().check(
      "vector_add",
      text_of(
          {"", "",
           "cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;\ncudaThreadExchangeStreamCaptureMode(&mode);"}));
  CHECK(unknown["verdict"] == "accepted");
  CHECK_HAS(unknown["checks"].dump(), "cannot run cudaThreadExchangeStreamCaptureMode");
}
