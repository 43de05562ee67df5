#include "grader/base/process.h"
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
                  std::string(probe.before) + "\n__global__ void probe(int* p) {\nconst int t = threadIdx.x;\n" +
                      probe.kernel + "\n}");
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

TEST_CASE("The emulator finds an access outside any kind of memory") {
  check_found(GENERATE(
      Snippet{"out_of_bounds", "volatile char c = reinterpret_cast<char*>(p)[256]; // <--"},
      Snippet{"out_of_bounds", "int unused = p[t - 1]; // <--"},
      Snippet{"out_of_bounds", "__shared__ int s[64];\nint* q = s;\nq[t + 1] = 0; // <--"},
      Snippet{"out_of_bounds", "__shared__ int s[2][32];\ns[0][t] = 0; // <--"},
      Snippet{"out_of_bounds", "int local[4];\nlocal[t] = 0; // <--"},
      Snippet{"out_of_bounds", "const int* q = table;\nint x = q[t]; // <--", "probe<<<1, 5>>>(p);",
              "__constant__ int table[4];"},
      Snippet{"out_of_bounds", "const int* q = table;\nint x = q[t]; // <--", "probe<<<1, 5>>>(p);",
              "__device__ const int table[4] = {1};"},
      Snippet{"out_of_bounds", "reinterpret_cast<int4*>(p)[16] = make(t); // <--", "probe<<<1, 1>>>(p);",
              "__device__ int4 make(int t) { return {t, t, t, t}; }"},
      Snippet{"out_of_bounds", "use(reinterpret_cast<int4*>(p)[16]); // <--", "probe<<<1, 1>>>(p);",
              "__device__ void use(int4) {}"},
      Snippet{"out_of_bounds", "int x;\nmemcpy(&x, reinterpret_cast<char*>(p) + 253, 4); // <--"},
      Snippet{"out_of_bounds", "int x = *p; // <--", "int* q;\ncudaMalloc(&q, 4);\ncudaFree(q);\nprobe<<<1, 1>>>(q);"},
      Snippet{"out_of_bounds", "", "int h[65];\ncudaMemcpy(p, h, sizeof h, cudaMemcpyHostToDevice); // <--"}));
}

TEST_CASE("The emulator finds races whatever order the threads ran in") {
  check_found(GENERATE(
      Snippet{"race", "p[0] += 1; // <--"},
      Snippet{"race", "if (t + blockIdx.x == 0) *p = 0; // <--\n__syncthreads();\natomicAdd(p, 1); // <--"},
      Snippet{"race", "p[t] = blockIdx.x; // <--"},
      Snippet{"race", "if (blockIdx.x == 0) p[t] = 1; // <--\n__syncthreads();\nint x = p[t]; // <--"},
      Snippet{"race", "if (t == 0) p[0] = 5; // <--\natomicAdd(p, 1); // <--", "probe<<<1, 64>>>(p);"},
      Snippet{"race",
              "volatile __shared__ int s[64];\ns[t] = t;\n__syncthreads();\nif (t < 16) s[t] = s[t + 16]; // "
              "<--\nif (t < 8) s[t] = s[t + 8]; // <--"},
      Snippet{"race", "__shared__ int s[64];\ns[t] = t; // <--\n__syncwarp();\nint x = s[63 - t]; // <--"},
      Snippet{"race",
              "__shared__ int s[64];\ns[t] = t; // <--\n__syncwarp(t % 32 < 16 ? 0xffff : 0xffff0000);\nint x = "
              "s[t ^ 16]; // <--"},
      Snippet{"race",
              "__shared__ int s;\nif (t == 0) s = 1;\n__syncthreads();\nint x = s; // <--\n__syncwarp();\nif (t "
              "== 63) s = 2; // <--"},
      Snippet{"race", "__shared__ int2 s[64];\ns[t] = make_int2(t, t); // <--\nint2 x = s[t / 2]; // <--"}));
}

TEST_CASE("The emulator finds barriers and launches that a device would not take") {
  check_found(GENERATE(
      Snippet{"divergent_barrier", "if (t % 2) {\n__syncthreads(); // <--\n} else {\n__syncthreads(); // <--\n}"},
      Snippet{"divergent_barrier", "if (t < 16) __syncwarp(); // <--\n__syncthreads(); // <--"},
      Snippet{"misaligned", "int4 x = *reinterpret_cast<int4*>(p + 2); // <--"},
      Snippet{"launch_failed", "", "probe<<<1, 1, 49153>>>(p); // <--\ncudaGetLastError();"},
      Snippet{"launch_failed", "__shared__ char s[40000];\ns[t] = 0;", "probe<<<1, 1, 10000>>>(p); // <--"},
      Snippet{"launch_failed", "", "bounded<<<1, 65>>>(); // <--",
              "__global__ void __launch_bounds__(64) bounded() {}"},
      Snippet{"cuda_error", "", "WARPLAB_CUDA_CHECK(cudaFree(p + 1)); // <--"},
      Snippet{"crash", "assert(t < 63); // <--"}));
}

TEST_CASE("The emulator keeps the host and the device apart") {
  check_found(GENERATE(
      Snippet{"host_pointer", "*p = 1; // <--", "int h;\nprobe<<<1, 1>>>(&h);"},
      Snippet{"host_pointer", "p[t] = table[t]; // <--", "probe<<<1, 8>>>(p);", "constexpr int table[8] = {1, 2};"},
      Snippet{"host_pointer", "p[t] = counter; // <--", "probe<<<1, 8>>>(p);", "int counter;"},
      Snippet{"host_pointer", "int x = *p; // <--", "probe<<<1, 1>>>(const_cast<int*>(table));",
              "const int table[8] = {1, 2};"},
      Snippet{"host_pointer", "", "probe<<<1, 1>>>(table); // <--", "__device__ int table[8];"},
      Snippet{"host_pointer", "", "table[0] = 1; // <--", "__constant__ int table[8];"},
      Snippet{"host_pointer", "", "int h;\nmemcpy(&h, p, 4); // <--"},
      Snippet{"host_pointer", "", "int h;\ncudaMemcpy(&h, p, 4, cudaMemcpyHostToDevice); // <--"},
      Snippet{"compile_error", "p[0] = std::clamp(t, 0, 1); // <--", "probe<<<1, 1>>>(p);", "#include <algorithm>"},
      Snippet{"compile_error", "p[0] = twice(t); // <--", "probe<<<1, 1>>>(p);", "int twice(int x) { return 2 * x; }"},
      Snippet{"compile_error", "__syncthread(); // <--"}));
}

TEST_CASE("A faulty launch is explained in the terms of CUDA") {
  CHECK(emulate({"", "", "probe<<<1, 1>>>(a);"})["findings"][0]["message"] ==
        "the launch's arguments do not fit the kernel\nwanted: (int*)\ngiven:  (const int*)");
  CHECK_HAS(emulate({"", "", "probe<<<1>>>(p);"})["findings"][0].dump(), "a launch takes <<<grid, block>>>");
}

TEST_CASE("The emulator lets right code be") {
  const Snippet probe = GENERATE(
      Snippet{
          "",
          "int old = *p, assumed;\ndo {\nassumed = old;\nold = atomicCAS(p, assumed, assumed + t);\n} while (old != "
          "assumed);"},
      Snippet{"", "__shared__ alignas(16) float s[64];\ns[t] = std::copysign(std::abs(aligned[0]), 1.0F);",
              "probe<<<2, 64>>>(p);", "#include <cmath>\n__device__ alignas(16) float aligned[4];"},
      Snippet{"", "if (t > 40) return;\n__syncthreads();"},
      Snippet{"", "__shared__ char s[64];\ns[t] = t;\n__syncwarp();\nif (s[t ^ 1] != (t ^ 1)) __trap();"},
      Snippet{"", "volatile int* flag = p;\nif (t == 0) while (*flag == 0) {}\nif (t == 63) *flag = 1;"},
      Snippet{"",
              "while (atomicCAS(p, 0, 1) != 0) {}\n__threadfence();\np[1] += 1;\n__threadfence();\natomicExch(p, 0);"},
      Snippet{"",
              "const int digits[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};\nstatic const char name[] = \"a long enough name\";\n"
              "if (t == 0) printf(\"%d %c %s\", digits[blockIdx.x], name[blockIdx.x], \"text\");",
              "probe<<<2, 64>>>(p);\ntry {\nthrow 1;\n} catch (int) {\n}", "__device__ const int neighbour[4] = {1};"},
      Snippet{"", "asm volatile(\"\" ::: \"memory\");", "probe<<<2, 64>>>(p);",
              "__device__ void unused() { asm(\"exit;\"); }"});
  const Json result = emulate(probe);
  INFO(text_of(probe) << result["findings"].dump(1));
  CHECK(result["verdict"] == "accepted");
  CHECK(result["findings"].empty());
}

TEST_CASE("What the emulator cannot run is named with its line and has no verdict") {
  const Snippet probe =
      GENERATE(Snippet{"inline PTX", "asm volatile(\"mov.u32 %0, %%laneid;\" : \"=r\"(p[t])); // <--"},
               Snippet{"textures", "p[t] = tex1Dfetch<int>(0, t); // <--"},
               Snippet{"<mma.h>", "", "", "#include <mma.h> // <--"},
               Snippet{"cudaStreamBeginCapture", "", "if (n < 0) cudaStreamBeginCapture(0, {}); // <--"},
               Snippet{"across the grid", "cooperative_groups::this_grid().sync(); // <--", "probe<<<1, 1>>>(p);",
                       "#include <cooperative_groups.h>"});
  const Json result = emulate(probe);
  CHECK(result["verdict"] == "not_run");
  CHECK_HAS(result["reason"].dump(), probe.kind);
  CHECK(blamed(finding_of(result, "unsupported")).ends_with("// <--"));
}

TEST_CASE("An endless loop in a kernel names its line and thread") {
  const Json finding = finding_of(emulate({"", "while (t == 5) {} // <--"}), "timeout");
  CHECK(blamed(finding) == "while (t == 5) {} // <--");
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
  const Json ptx = User().check("vector_add", text_of({"", "asm volatile(\"mov.u32 %0, %%laneid;\" : \"=r\"(p[t]));"}));
  CHECK(ptx["verdict"] == "accepted");
  CHECK_HAS(ptx["checks"].dump(), "cannot run inline PTX");
}

TEST_CASE("The debugger stops in the faulty thread") {
  SKIP_IF_ANY(std::string(find_program("gdb") ? "" : "needs gdb"));
  using Row = std::pair<std::string, const char*>;
  const Row row = GENERATE(Row{text_of({"", "if (t == 7) p[64] = 0;"}), "$1 = 7"},
                           Row{text_of({"", "if (t > 8) __syncthreads();\n__syncthreads();"}), "$1 = 0"},
                           Row{replace_all(cuda_sum(), "a[i] + b[i]", "a[i] + b[i] + (i == 30)"), "$1 = 30"});
  User user;
  user.write("mine.cu", row.first);
  user.write("typed", "print threadIdx.x\nquit\n");
  user.environment["WARPLAB_TEST_INPUT"] = "typed";
  const Outcome outcome = user.run(words("check vector_add mine.cu --device emulated --debug"));
  CHECK(outcome.code == 1);
  CHECK_HAS(outcome.out, "at source/submission.cu:");
  CHECK_HAS(outcome.out, row.second);
}
