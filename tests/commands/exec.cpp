#include <set>

#include "grader/base/environment.h"
#include "grader/check/rehearsal.h"
#include "tests/support/catch.h"
#include "tests/support/user.h"

using namespace warplab;

namespace {

// clang is much the quicker, so most of these tests take it if it is there.
struct Programmer : User {
  Programmer() {
    if (lack_of_clang().empty()) environment["WARPLAB_CUDA_COMPILER"] = "clang";
  }

  Outcome exec(const std::string& text) const {
    write("mine.cu", text);
    return run(words("exec mine.cu --device emulated"));
  }
};

// Where there is no GPU, the grader sees a pretended one. A program's CUDA calls all fail on it, but its host code
// runs.
struct GpuOwner : User {
  GpuOwner() {
    if (lack_of_gpu().empty()) return;
    environment["WARPLAB_TEST_NEWER_CARD"] = "1";
    environment["LD_LIBRARY_PATH"] =
        (installation().libraries / "fake_driver").string() + ":" + environment_variable("LD_LIBRARY_PATH");
  }
};

std::string program_with(const std::string& main_body, const std::string& before = "") {
  return "#include <cstdio>\n#include <cstdlib>\n" + before +
         "\n__global__ void set(int* p) { p[threadIdx.x] = 1; }\nint main(int, char** arguments) {\nint* "
         "p;\ncudaMalloc(&p, 256);\n" +
         main_body + "\n}\n";
}

// The headline of each finding that the arrows in the text call for.
std::set<std::string> marked_headlines(const std::string& text, const std::string& kind) {
  std::set<std::string> headlines;
  int number = 1;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.compare(at, 6, "// <--") == 0) headlines.insert("mine.cu:" + std::to_string(number) + ": " + kind);
    number += text[at] == '\n' ? 1 : 0;
  }
  return headlines;
}

std::set<std::string> headlines_in(const std::string& errors) {
  std::set<std::string> headlines;
  for (const std::string_view line : split(errors, '\n')) {
    if (line.starts_with("mine.cu")) headlines.emplace(line);
  }
  return headlines;
}

}  // namespace

TEST_CASE("exec finds the race in the example, and shows both lines") {
  User user;
  user.write("race.cu", kit_file("assets/examples/race.cu"));
  const Outcome outcome = user.run(words("exec race.cu --device emulated"));
  CHECK(outcome.code == 1);
  CHECK_HAS(outcome.err, ": race\n");
  CHECK_HAS(outcome.err, "5 |   const int opposite = numbers[255 - threadIdx.x];");
  CHECK_HAS(outcome.err, "6 |   numbers[threadIdx.x] = opposite;");
  CHECK(outcome.out.starts_with("first "));
}

TEST_CASE("On a GPU, exec finds the race in the example too") {
  SKIP_IF_ANY(lack_of_gpu());
  const User user;
  user.write("race.cu", kit_file("assets/examples/race.cu"));
  const Outcome outcome = user.run(words("exec race.cu"));
  CHECK(outcome.code == 1);
  CHECK_HAS(outcome.err, "race.cu:6: race\n");
  CHECK(outcome.out.starts_with("first "));
  CHECK(std::count(outcome.out.begin(), outcome.out.end(), '\n') == 1);
}

TEST_CASE("With a card, exec shows the emulator's findings, and the program reads, prints and writes once") {
  SKIP_IF_ANY(lack_of_nvcc());
  const std::string text = program_with(R"(FILE* log = fopen("log", "a");
int threads = 0;
if (log == nullptr || scanf("%d", &threads) != 1) return 9;
fputs("opened\n", log);
fclose(log);
printf("%d threads\n", threads);
all_write<<<1, threads>>>(p);
cudaDeviceSynchronize();
return system("echo started >>log");)",
                                        "__global__ void all_write(int* p) { *p = threadIdx.x; } // <--");
  const GpuOwner user;
  user.write("mine.cu", text);
  const Outcome outcome = user.run(words("exec mine.cu"), {"sh", "-c", R"(echo 64 | "$@")", "sh"});
  INFO(outcome.err);
  CHECK(outcome.code == 1);
  CHECK(headlines_in(outcome.err) == marked_headlines(text, "race"));
  CHECK(outcome.out == "64 threads\n");
  CHECK(user.read("log") == "opened\nstarted\n");
}

TEST_CASE("With a card, a program that the emulator cannot run still runs, and exec says what was left out") {
  SKIP_IF_ANY(lack_of_nvcc());
  const GpuOwner user;
  user.write("mine.cu", program_with("cudaGraph_t graph; cudaGraphCreate(&graph, 0); puts(\"ran\"); return 7;"));
  const Outcome outcome = user.run(words("exec mine.cu"));
  CHECK(outcome.code == 7);
  CHECK(outcome.out == "ran\n");
  CHECK_HAS(outcome.err, "the emulator, which looks for races, ");
  CHECK_HAS(outcome.err, "cudaGraphCreate");
}

TEST_CASE("A rehearsal stops before it changes anything or takes long, and blames the program for none of that") {
  const User user;
  user.write("kept", "as it was");
  user.write("mine.cu", program_with(R"(const char* const file = arguments[2];
switch (*arguments[1]) {
  case 'r': remove(file); break;
  case 'o': open(file, O_WRONLY | O_TRUNC); break;
  case '+': fopen(file, "w+"); break;
  case 'b': fclose(fopen(file, "w")); fopen(file, "r"); break;
  case 'f': fork(); break;
  case 's': sleep(600); break;
  case 'a': abort();
  default: fputs("new", fopen(file, "w"));
})",
                                     "#include <fcntl.h>\n#include <unistd.h>"));
  const WholeProgram program = build_whole_program({{user.path("mine.cu")}}, this_machine(), Device::emulated);
  REQUIRE(program.errors.empty());
  for (const std::string& deed : words("remove open + back fork sleep abort write")) {
    INFO(deed);
    const Rehearsal rehearsal = rehearse(program, {deed, user.path("kept")});
    CHECK(rehearsal.findings.empty());
    CHECK(rehearsal.cut_short.has_value() == (deed != "write"));
    CHECK(rehearsal.doubtful.empty() == (deed != "abort"));
    CHECK(user.read("kept") == "as it was");
  }
}

TEST_CASE("exec finds a sum that is never set, though the compiler folds it away in a loop of fixed length") {
  const bool with_clang = GENERATE(true, false);
  SKIP_IF_ANY(with_clang ? lack_of_clang() : lack_of_nvcc());
  Programmer user;
  if (!with_clang) user.environment.clear();
  const std::string text =
      program_with("set<<<1, 64>>>(p);\nadd<<<1, 1>>>(p);\nadd_floats<<<1, 1>>>(p);\nputs(\"once\");", R"(
__global__ void add(int* p) {
  int sum;
  for (int i = 0; i < 4; ++i) sum += p[i]; // <--
  p[4] = sum;
}
__global__ void add_floats(int* p) {
  float sum;
#pragma unroll
  for (int i = 0; i < 4; ++i) sum += p[i]; // <--
  p[5] = sum;
})");
  const Outcome outcome = user.exec(text);
  INFO(outcome.err);
  CHECK(outcome.code == 1);
  CHECK(headlines_in(outcome.err) == marked_headlines(text, "uninitialized_read"));
  CHECK(outcome.out == "once\n");
}

TEST_CASE("To copy a structure with unset bytes is no finding, though unoptimised code reads them") {
  const bool with_clang = GENERATE(true, false);
  SKIP_IF_ANY(with_clang ? lack_of_clang() : lack_of_nvcc());
  Programmer user;
  if (!with_clang) user.environment.clear();
  const Outcome outcome = user.exec(program_with("rank<<<1, 32>>>(p);", R"(#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
__global__ void rank(int* p) {
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  p[threadIdx.x] = cg::reduce(tile, 1, cg::plus<int>());
})"));
  CHECK(outcome.err.empty());
  CHECK(outcome.code == 0);
}

TEST_CASE("exec passes on a program's arguments, input, output, folder and exit code") {
  Programmer user;
  user.write("my code/main.cpp", R"(#include <cuda_runtime.h>
#include <cstdio>
#include <sums.h>
int main(int count, char** arguments) {
  int number = 0;
  if (scanf("%d", &number) != 1 || count != 3) return 9;
  printf("%s %s %d %d\n", arguments[1], arguments[2], plus_one(number), plus_more(number));
  fputs("aside\n", stderr);
  fclose(fopen("made", "w"));
  return cudaDeviceReset() + 7;
})");
  user.write("include/sums.h", "int plus_one(int);\nint plus_more(int);\n");
  // Both files have a kernel and a variable of the same name.
  user.write("my code/body.h", R"(static __device__ int value;
static __global__ void add() { value += STEP; }
int NAME(int number) {
  cudaMemcpyToSymbol(value, &number, sizeof number);
  add<<<1, 1>>>();
  cudaMemcpyFromSymbol(&number, value, sizeof number);
  return number;
})");
  user.write("my code/none.cu", "int unused() { return 0; }\n");
  user.write("my code/one.cu", "#define NAME plus_one\n#define STEP 1\n#include \"body.h\"\n");
  user.write("my code/more.cu", "#define NAME plus_more\n#define STEP MORE\n#include \"body.h\"\n");
  user.write("typed", "30\n");
  user.environment["WARPLAB_TEST_INPUT"] = "typed";
  const Outcome outcome = user.run({"exec", "my code/main.cpp", "my code/none.cu", "my code/one.cu", "my code/more.cu",
                                    "-I", "include", "-DMORE=5", "--device", "emulated", "--", "--help", "a b"});
  CHECK(outcome.out == "--help a b 31 35\n");
  CHECK(outcome.err == "aside\n");
  CHECK(outcome.code == 7);
  CHECK(exists(user.path("made")));
}

TEST_CASE("exec finds all missing order between streams and with the host, and nothing else") {
  const bool with_clang = GENERATE(true, false);
  SKIP_IF_ANY(with_clang ? lack_of_clang() : lack_of_nvcc());
  Programmer user;
  if (!with_clang) user.environment.clear();
  const std::string text = kit_file("tests/data/stream_order.cu");
  const Outcome outcome = user.exec(text);
  INFO(outcome.err);
  CHECK(headlines_in(outcome.err) == marked_headlines(text, "race"));
  CHECK_HAS(outcome.err, "may return before they are done");
  CHECK(outcome.out == "the end\n");
}

TEST_CASE("The emulated device has the runtime's calls for whole programs, with a card's answers") {
  const bool with_clang = GENERATE(true, false);
  SKIP_IF_ANY(with_clang ? lack_of_clang() : lack_of_nvcc());
  Programmer user;
  if (!with_clang) user.environment.clear();
  const Outcome outcome = user.exec(kit_file("tests/data/whole_runtime.cu"));
  CHECK(outcome.err.empty());
  CHECK(outcome.out == "the end\n");
  CHECK(outcome.code == 0);
}

TEST_CASE("exec names the line and the cause of a slip in host code") {
  struct Slip {
    const char* kind;
    const char* says;
    const char* body;
    const char* before = "";
  };
  const Slip slip = GENERATE(
      Slip{"host_pointer", "host code used a device pointer", "p[0] = 1; // <--"},
      Slip{"host_pointer", "the direction", "int h;\ncudaMemcpy(&h, p, 4, cudaMemcpyHostToDevice); // <--"},
      Slip{"host_pointer", "cudaGetSymbolAddress", "set<<<1, 1>>>(table); // <--", "__device__ int table[4];"},
      Slip{"launch_failed", "limit of 1024", "set<<<1, 2048>>>(p); // <--"},
      Slip{"cuda_error", "name in quotes", "int h = 0;\ncudaMemcpyToSymbol(\"one\", &h, 4); // <--",
           "__constant__ int one;"},
      Slip{"crash", "with cudaFreeHost", "cudaMallocHost(&p, 4);\ndelete[] p; // <--"},
      Slip{"crash", "with cudaFree.", "free(p); // <--"}, Slip{"compile_error", "sett", "sett<<<1, 1>>>(p); // <--"});
  const std::string text = program_with(std::string("printf(\"so far\");\n") + slip.body, slip.before);
  const Outcome outcome = Programmer().exec(text);
  INFO(outcome.err);
  CHECK(outcome.code == 1);
  CHECK(headlines_in(outcome.err) == marked_headlines(text, slip.kind));
  CHECK_HAS(outcome.err, slip.says);
  CHECK(outcome.out == (slip.kind == std::string("compile_error") ? "" : "so far"));
}

TEST_CASE("An allocation with a byte for each thread is asked about its size, and one that only lacks a guard is not") {
  const auto said_for = [](const std::string& bytes) {
    return Programmer()
        .exec(program_with("cudaMalloc(&p, " + bytes + ");\nfill<<<4, 256>>>(p);",
                           "__global__ void fill(int* p) { p[blockIdx.x * 256 + threadIdx.x] = 1; }"))
        .err;
  };
  CHECK_HAS(said_for("1000"), "cudaMalloc counts bytes");
  const std::string unguarded = said_for("1000 * sizeof(int)");
  CHECK_HAS(unguarded, "out_of_bounds");
  CHECK(!contains(unguarded, "counts bytes"));
}

TEST_CASE("Under exec, warnings and the note on event timers leave the exit code alone") {
  const std::string text = program_with(R"(cudaEvent_t event;
cudaEventCreate(&event);
cudaEventRecord(event);
float milliseconds;
for (int i = 0; i < 2; ++i) cudaEventElapsedTime(&milliseconds, event, event);
greet<<<1, 1>>>(); // <--
printf("host\n");)",
                                        "__global__ void greet() { printf(\"kernel\\n\"); }");
  const Outcome outcome = Programmer().exec(text);
  CHECK(outcome.code == 0);
  CHECK(outcome.out == "host\nkernel\n");
  CHECK(headlines_in(outcome.err) == marked_headlines(text, "warning: race"));
  CHECK_HAS(outcome.err, "event timer");
  CHECK(outcome.err.find("event timer") == outcome.err.rfind("event timer"));
}

TEST_CASE("exec names what it cannot run, and exits with 3") {
  User user;
  user.write("mine.cu", program_with("cudaGraph_t graph; cudaGraphCreate(&graph, 0); // <--"));
  const Outcome outcome = user.run(words("exec mine.cu --device emulated"));
  CHECK(outcome.code == 3);
  CHECK_HAS(outcome.err, ": unsupported\n");
  CHECK_HAS(outcome.err, "cudaGraphCreate(&graph, 0); // <--");
}

TEST_CASE("exec says what is wrong with its own arguments") {
  Programmer user;
  CHECK_HAS(user.exec("__global__ void alone() {}\n").err, "has no main");
  user.write("input.txt", "1\n");
  CHECK_HAS(user.run(words("exec mine.cu input.txt --device emulated")).err, "arguments go after --");
  CHECK(user.run(words("exec absent.cu --device emulated")).code == 2);
  CHECK(user.run(words("exec")).code == 2);
  user.environment["CUDA_VISIBLE_DEVICES"] = "-1";
  CHECK(user.run(words("exec mine.cu --device gpu")).code == 3);
}
