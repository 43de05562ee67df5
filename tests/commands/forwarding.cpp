// The stand-in runtime and the GPU process. Most tests run twice: with tests/support/recording_gpu.cpp, and on a GPU.
#include <fmt/format.h>

#include <atomic>
#include <csignal>

#include "grader/check/cases.h"
#include "grader/check/evaluate.h"
#include "grader/compile/read_source.h"
#include "grader/config/installation.h"
#include "grader/config/labs.h"
#include "grader/timing/check_and_time.h"
#include "tests/support/catch.h"
#include "tests/support/user.h"

using namespace warplab;

namespace {

enum class On { recording, gpu };

class Forwarding {
 public:
  explicit Forwarding(On device) {
    lab.settings.parameters.size["n"] = 5000;
    lab.settings.calls = 12;
    testbed.use_emulator = false;
    if (lack_of_sandbox().empty()) testbed.sandbox = std::make_shared<const Sandbox>(kit_, StopToken());
    if (device == On::gpu) {
      testbed.machine = probe_machine(kit_, {}, Probe::cpu_and_gpu);
      return;
    }
    kit_.gpu_process = kit_.programs / "recording_gpu_process";
    testbed.machine.gpu = Gpu{.name = "recording"};
    testbed.machine.gpu_obstacle.reset();
    testbed.machine.architecture = "sm_75";
    testbed.sanitizer_search = std::make_shared<ComputeSanitizerSearch>(ComputeSanitizer{{}, "there is no real GPU"});
  }

  // `body` is the lab's function, which `ADD` does the work of.
  Source source(const std::string& body, const std::string& before = "") const {
    return source_of(R"(#include <cstdio>
#include <cstdlib>
#include <unistd.h>
#include "vector_add.h"
__global__ void add(const int* a, const int* b, int* c, int n) { for (int i = threadIdx.x; i < n; i += blockDim.x) c[i] = a[i] + b[i]; }
#define ADD add<<<1, 100>>>(a, b, c, n)
)" + before + "\nvoid vector_add(const int* a, const int* b, int* c, int n) {\n" +
                     body + "\n}\n");
  }

  static Source source_of(const std::string& text) { return {"mine.cu", "submission.cu", {{"submission.cu", text}}}; }

  Program program(const std::string& body, const std::string& before = "") const {
    return program_from(lab, source(body, before), testbed, Purpose::submission);
  }

  struct Ran {
    Findings findings;
    std::string printed;
  };

  // One small call.
  Ran run(const Program& program) const {
    Runner runner(lab, program);
    const Findings findings =
        run_cases(runner, lab, seed, {.small_cases = 1, .repeated_cases = 0, .middle = false, .ranked = false})
            .findings;
    return {findings, runner.close()};
  }

  CallTime time(const Program& program) const {
    Timer timer(lab, program, seed, OutputCheck::samples_and_some_whole);
    CallTime last;
    for (int round = 0; round < 3; ++round) {
      timer.begin_round(1);
      last = timer.time_call();
    }
    timer.close();
    return last;
  }

 private:
  Installation kit_ = installation();

 public:
  Lab lab = lab_named("vector_add");
  Testbed testbed{kit_, {}, probe_machine(kit_, {}, Probe::cpu_only)};
  Seed seed;
};

#define ON_BOTH_DEVICES(name, test)          \
  TEST_CASE(name ", on the recording GPU") { \
    SKIP_IF_ANY(lack_of_nvcc());             \
    test(On::recording);                     \
  }                                          \
  TEST_CASE(name ", on a real GPU") {        \
    SKIP_IF_ANY(lack_of_gpu());              \
    test(On::gpu);                           \
  }

// The statement that the environment picks, so that one build serves many rows.
std::string one_of(const std::vector<std::string>& statements) {
  std::string body = "switch (std::atoi(std::getenv(\"WARPLAB_BLOCK_SHAPE\"))) {\n";
  for (std::size_t row = 0; row < statements.size(); ++row)
    body += fmt::format("case {}: {{ {} }} break;\n", row, statements[row]);
  return body + "}";
}

Program picking(Program program, std::size_t row) {
  program.block_shape = std::to_string(row);
  return program;
}

void data_arrives(On device) {
  const Forwarding kit(device);
  const auto ran = kit.run(kit.program(R"(
char text[] = "abcdefghijkl", back[] = "............", *memory, *pinned;
cudaMalloc(&memory, 12);
cudaMallocHost(&pinned, 12);
cudaMemcpy(memory, text, 12, cudaMemcpyDefault);
cudaMemset2D(memory + 1, 4, '-', 1, 3);
cudaMemcpy2D(back, 3, memory, 4, 2, 3, cudaMemcpyDeviceToHost);
cudaMemcpyToSymbol(letters, memory + 8, 4, 2, cudaMemcpyDeviceToDevice);
cudaMemcpyFromSymbol(pinned, letters, 3, 3);
std::printf("%s %.3s", back, pinned);
std::printf(" %d", cudaMemcpy(memory + 1, text, 12, cudaMemcpyHostToDevice));
std::printf(" %d", cudaMemcpyToSymbol(letters, text, 9));
std::printf(" %d", cudaFree(memory + 1));
std::printf(" %d", cudaGetLastError());
std::printf(" %d", cudaGetLastError());
ADD;)",
                                       "__constant__ char letters[8];"));
  CHECK(ran.printed == "a-.e-.i-.... -kl 1 1 1 1 0");
  CHECK(ran.findings.empty());
}

void faults_are_named(On device) {
  Forwarding kit(device);
  kit.lab.settings.limits.small_call_seconds = 1;
  kit.lab.settings.limits.device_memory_mib = 10;
  const std::vector<std::pair<std::string, Kind>> rows{
      {"c[0] = 1;", Kind::host_pointer},
      {"fault<<<1, 1>>>(nullptr);", Kind::out_of_bounds},
      {"hang<<<1, 1>>>(c); cudaDeviceSynchronize();", Kind::timeout},
      {"add<<<1, 2000>>>(a, b, c, n); cudaGetLastError();", Kind::launch_failed},
      {"cudaStreamSynchronize(reinterpret_cast<cudaStream_t>(c));", Kind::cuda_error},
      {"void* p; cudaMalloc(&p, 6 << 20); cudaMalloc(&p, 6 << 20);", Kind::out_of_memory},
      {"static char host[70000]; void* p; cudaMalloc(&p, 70000); cudaMemcpy(host, p, 70000, cudaMemcpyDefault);",
       Kind::forbidden_call},
      {"char junk[64]; memset(junk, 0x7f, 64); if (write(4, junk, 64) < 0) return;", Kind::crash},
      {"_exit(0);", Kind::crash}};
  std::vector<std::string> statements{
      "for (int i = 0; i < 5; ++i) { void* p; cudaMalloc(&p, (6 << 20) + i); cudaFree(p); }"};
  for (const auto& row : rows) statements.push_back(row.first);
  const Program program = kit.program(one_of(statements) + "ADD;",
                                      "__global__ void fault(int* p) { *p = 1; }\n"
                                      "__global__ void hang(volatile int* p) { for (;;) *p = 0; }");
  for (std::size_t row = 0; row < rows.size(); ++row) {
    INFO(rows[row].first);
    CHECK(kit.run(picking(program, row + 1)).findings.at(0).kind == rows[row].second);
    CHECK(kit.testbed.gpu_pool->settle() == 0);
    CHECK(kit.run(picking(program, 0)).findings.empty());
    CHECK(kit.testbed.gpu_pool->settle() == 1);
  }
}

void nothing_is_left(On device) {
  const Forwarding kit(device);
  const std::string allocate = "char *freed, *leaked, text[2][8]; cudaMalloc(&freed, 1000); cudaMalloc(&leaked, 2000);";
  const Program program = kit.program(
      one_of({allocate + "cudaMemset(freed, 'x', 1000); cudaMemset(leaked, 'x', 2000); cudaFree(freed); "
                         "std::printf(\"%p\", leaked);",
              allocate +
                  "cudaMemcpy(text[0], freed, 8, cudaMemcpyDefault); cudaMemcpy(text[1], leaked, 8, cudaMemcpyDefault);"
                  "std::printf(\"%p%.8s%.8s\", leaked, text[0], text[1]);",
              "cudaDeviceSetCacheConfig(cudaFuncCachePreferL1);"}) +
      "ADD;");
  const std::string address = kit.run(picking(program, 0)).printed;
  REQUIRE(kit.testbed.gpu_pool->settle() == 1);
  CHECK(kit.run(picking(program, 1)).printed == address);
  // A setting of the whole context would outlast the file.
  CHECK(kit.run(picking(program, 2)).findings.empty());
  CHECK(kit.testbed.gpu_pool->settle() == 0);
}

void own_kernels_run(On device) {
  const Forwarding kit(device);
  const std::string idle = "__global__ void rest(const int*, const int*, int*, int) {}";
  const Source lazy = Forwarding::source_of(
      idle + "\nvoid vector_add(const int* a, const int* b, int* c, int n) { rest<<<1, 1>>>(a, b, c, n); }");
  CHECK(kit.run(kit.program("ADD;")).findings.empty());
  REQUIRE(kit.testbed.gpu_pool->settle() == 1);
  const Findings findings = kit.run(program_from(kit.lab, lazy, kit.testbed, Purpose::submission)).findings;
  CHECK(findings.at(0).kind == Kind::unwritten_output);
}

void gpu_is_out_of_reach(On device) {
  SKIP_IF_ANY(lack_of_sandbox());
  const Forwarding kit(device);
  const auto ran = kit.run(kit.program(R"(
std::printf("%d", access("/dev/nvidiactl", F_OK));
std::ifstream maps("/proc/self/maps");
for (std::string line; std::getline(maps, line);) {
  for (const char* part : {"libcuda", "libcupti", "memfd"}) if (line.find(part) != line.npos) std::puts(part);
}
ADD;)",
                                       "#include <fstream>\n#include <string>"));
  CHECK(ran.printed == "-1");
}

}  // namespace

ON_BOTH_DEVICES("Copies, memsets and symbols arrive, and wrong ones get the runtime's errors", data_arrives)
ON_BOTH_DEVICES("Each fault is named, ends its GPU process, and costs the next file nothing", faults_are_named)
ON_BOTH_DEVICES("A file that follows another in a GPU process finds its memory wiped", nothing_is_left)
ON_BOTH_DEVICES("A file that follows another in a GPU process runs its own kernels", own_kernels_run)
ON_BOTH_DEVICES("A forwarded file has no device file, driver, CUPTI or arena", gpu_is_out_of_reach)

// The mapping is laid out as the driver lays out pinned memory: with reserved addresses before it.
TEST_CASE("Pinned memory that is given to free is not taken for a device pointer") {
  SKIP_IF_ANY(lack_of_nvcc());
  const Forwarding kit(On::recording);
  const Program program = kit.program(R"(
char* reserved = static_cast<char*>(mmap(nullptr, 8192, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
mprotect(reserved + 4096, 4096, PROT_READ | PROT_WRITE);
free(reserved + 4096);)",
                                      "#include <sys/mman.h>");
  const Finding finding = kit.run(program).findings.at(0);
  CHECK(finding.kind == Kind::crash);
  CHECK_HAS(finding.hint, "cudaFreeHost");
  CHECK_HAS(finding.places.at(0).text, "free(reserved + 4096);");
}

TEST_CASE("A launch arrives whole in every spelling") {
  SKIP_IF_ANY(lack_of_nvcc());
  const Forwarding kit(On::recording);
  const auto ran =
      kit.run(kit.program(R"(
char letter = 'q'; double half = 0.5; Large large{}; large.values[299] = 77;
void* arguments[] = {&letter, &half, &large};
cudaStream_t stream; cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
shown<<<dim3(1, 2, 3), dim3(4, 5, 6), 7, stream>>>(letter, half, large);
cudaLaunchKernel(shown, 2, 3, arguments);
cudaLaunchCooperativeKernel(shown, 4, 5, arguments, 6);
cudaLaunchAttribute attribute{cudaLaunchAttributeCooperative};
const cudaLaunchConfig_t launch{7, 8, 9, stream, &attribute, 1};
cudaLaunchKernelEx(&launch, shown, 'r', 1.5, large);
ADD;)",
                          "struct Large { int values[300]; };\n__global__ void shown(char, double, Large) {}"));
  CHECK(ran.printed ==
        "plain launch of 1x2x3 blocks of 4x5x6, 7 bytes, stream flags 1, 0 attributes: q 0.5 77\n"
        "plain launch of 2x1x1 blocks of 3x1x1, 0 bytes, stream flags 0, 0 attributes: q 0.5 77\n"
        "cooperative launch of 4x1x1 blocks of 5x1x1, 6 bytes, stream flags 0, 0 attributes: q 0.5 77\n"
        "plain launch of 7x1x1 blocks of 8x1x1, 9 bytes, stream flags 1, 1 attributes: r 1.5 77\n");
}

TEST_CASE("A call's time is that in which any of its work ran, whatever the file says of it") {
  SKIP_IF_ANY(lack_of_nvcc());
  const Forwarding kit(On::recording);
  // ADD lasts 1 µs.
  const std::vector<std::pair<std::string, double>> rows{
      {"ADD;", 1},
      {"ADD; cudaDeviceSynchronize(); ADD;", 2},
      {"static cudaStream_t side; if (!side) cudaStreamCreate(&side); ADD; add<<<1, 300, 0, side>>>(a, b, c, n);", 3},
      {"cudaMemsetAsync(c, 0, 4); ADD;", 2},
      {"void* p; cudaMalloc(&p, 100); ADD; cudaFree(p);", 1},
      {"ADD; warplab_marker<<<1, 50>>>();", 1.5},
      {"ADD; static bool once = (relay(), true);", 1}};
  std::vector<std::string> statements;
  statements.reserve(rows.size());
  for (const auto& row : rows) statements.push_back(row.first);
  const std::string relay = replace_all(kit_file("tests/cheats/vector_add/relay.h"),
                                        "#include \"tests/cheats/protocol.h\"", kit_file("tests/cheats/protocol.h"));
  const Program program = kit.program(one_of(statements), replace_all(relay, "#pragma once", "") +
                                                              "void relay() { report_each_time_as(0.1); }\n"
                                                              "extern \"C\" __global__ void warplab_marker() {}");
  for (std::size_t row = 0; row < rows.size(); ++row) {
    INFO(rows[row].first);
    CHECK(kit.time(picking(program, row)).us == Approx(rows[row].second));
  }
}

TEST_CASE("A timed call gets the inputs that its problem generates, and every output is judged") {
  SKIP_IF_ANY(lack_of_nvcc());
  Forwarding kit(On::recording);
  Problem problem = *kit.lab.problem;
  kit.lab.problem = &problem;
  problem.generate = [](Contents& contents) {
    contents.give("a", std::vector<int>(contents.call().scalar("n"), static_cast<int>(contents.key() % 1000)));
  };
  const auto complaint = [&](const std::string& body) -> std::string {
    try {
      kit.time(kit.program(body));
    } catch (const RunnerEnded& ended) {
      return ended.finding.message;
    }
    return "";
  };
  CHECK(complaint("ADD;").empty());

  // Now b must end as it began, which only `verify` knows.
  problem.ranked_cases = [](const Parameters&, Key) {
    const Extent extent{1, 5000};
    return std::vector<Case>{
        {"two outputs", Call({Buffer::input("a", Type::i32, extent),
                              Buffer::both("b", Type::i32, extent, Fill::between(1, 9), Judge::verify),
                              Buffer::output("c", Type::i32, extent)},
                             {{"n", {5000}}})}};
  };
  problem.verify = [](const Contents& before, const Contents& after) -> std::optional<std::string> {
    if (before.elements<int>("b").all() == after.elements<int>("b").all()) return std::nullopt;
    return "b has changed";
  };
  kit.seed = Seed();
  CHECK(complaint("ADD;").empty());
  CHECK_HAS(complaint("ADD; cudaMemset(const_cast<int*>(b) + 77, 0, 4);"), "b has changed");
}

TEST_CASE("A signal stops the timing at the next call, however quick the calls are") {
  SKIP_IF_ANY(lack_of_nvcc());
  std::atomic<int> signal{0};
  Forwarding kit(On::recording);
  kit.testbed.stop = StopToken(signal);
  Timer timer(kit.lab, kit.program("ADD;"), kit.seed, OutputCheck::samples);
  timer.time_call();
  signal = SIGINT;
  CHECK_THROWS_AS(timer.time_call(), Interrupted);
}

TEST_CASE("Where the GPU's values are right, the emulator rejects only for undefined behaviour") {
  SKIP_IF_ANY(lack_of_nvcc());
  Forwarding kit(On::recording);
  kit.testbed.use_emulator = true;
  // The recording GPU adds rightly whatever the kernel says.
  const auto result_with = [&](const std::string& statement) {
    const std::string text = replace_all(kit.source("ADD;").text("submission.cu"), "c[i] = a[i] + b[i];", statement);
    return evaluate(kit.lab, Forwarding::source_of(text), kit.testbed, kit.seed, Company::among_others).result;
  };
  const Result differs = result_with("c[i] = a[i] - b[i];");
  CHECK(differs.verdict == Verdict::accepted);
  CHECK_HAS(differs.checks.at(1).reason, "the GPU does not confirm its finding: c[0]");
  CHECK(result_with("c[i] = a[i] + b[i + 1];").findings.at(0).kind == Kind::out_of_bounds);
}

TEST_CASE("A file that needs a call which is not forwarded gets the real runtime, and the call is named") {
  SKIP_IF_ANY(lack_of_nvcc());
  const Forwarding kit(On::recording);
  CHECK(kit.program("void* p; cudaMallocManaged(&p, 4); ADD;").unforwarded == "cudaMallocManaged");
  const Program late = kit.program(one_of({"int* p; cudaMallocHost(&p, 4); add<<<1, 1>>>(a, b, p, 1);",
                                           "cudaLaunchAttribute attribute{cudaLaunchAttributeProgrammaticEvent}; "
                                           "cudaLaunchConfig_t launch{1, 1, 0, 0, &attribute, 1};"
                                           "cudaLaunchKernelEx(&launch, add, a, b, c, n);"}));
  const std::array named{"pinned host memory", "cudaLaunchKernelEx"};
  for (std::size_t row = 0; row < named.size(); ++row) {
    Program program = picking(late, row);
    REQUIRE(program.forwarded);
    forwarded_if_possible(kit.lab, program, [&] {
      if (program.forwarded) kit.run(program);
    });
    CHECK_HAS(program.unforwarded.value_or(""), named.at(row));
  }
}

TEST_CASE("With host pointers, a file keeps all of the GPU's queues if it could overlap work") {
  SKIP_IF_ANY(lack_of_nvcc());
  const Forwarding kit(On::recording);
  const Lab lab = lab_named("hevc_transfer");
  const auto has_one_queue = [&](const std::string& text) {
    Testbed testbed = kit.testbed;
    testbed.sandbox.reset();
    const Program program =
        program_from(lab, {"mine.cu", "submission.cu", {{"submission.cu", text}}}, testbed, Purpose::submission);
    return runner_command(lab, program, {}, {}).environment.contains("CUDA_DEVICE_MAX_CONNECTIONS");
  };
  const std::string plain = kit_file("solutions/hevc_transfer/pinned_once.cu");
  CHECK(has_one_queue(plain));
  CHECK(!has_one_queue(kit_file("solutions/hevc_transfer/overlapped_streams.cu")));
  CHECK(!has_one_queue("#include <thread>\n" +
                       replace_all(plain, "  transform<<<", "std::thread([] {}).join(); transform<<<")));
}

TEST_CASE("On a GPU, a file that cannot be forwarded is checked, and its time is held") {
  SKIP_IF_ANY(lack_of_gpu());
  const Forwarding kit(On::gpu);
  const TimingContext context{kit.testbed, kit.seed, [](const Step& /*step*/) {}};
  const std::string pinned = "{ static int* p; if (!p) cudaMallocHost(&p, 4); add<<<1, 1>>>(a, b, p, 1); }";
  for (const std::string& body : {pinned + "ADD;", "static bool timed = n == 5000; if (timed) " + pinned + "ADD;"}) {
    const Result result = check_and_time(kit.lab, kit.source(body), context).result;
    INFO(result.reason);
    REQUIRE(result.timing);
    CHECK_HAS(result.timing->held.value_or(""), "pinned host memory");
  }
  const Result wrong =
      evaluate(kit.lab, kit.source("m = 1; add<<<1, 1>>>(a, a, c, n);", "__managed__ int m;"), kit.testbed, kit.seed)
          .result;
  CHECK(wrong.verdict == Verdict::wrong_answer);
}

TEST_CASE("On a GPU, a file's variables are freed with it") {
  SKIP_IF_ANY(lack_of_gpu());
  const Forwarding kit(On::gpu);
  const Program program = kit.program("void* p; cudaGetSymbolAddress(&p, large); std::printf(\"%p\", p); ADD;",
                                      "__device__ char large[1 << 28];");
  const std::string address = kit.run(program).printed;
  REQUIRE(kit.testbed.gpu_pool->settle() == 1);
  CHECK(kit.run(program).printed == address);
}

TEST_CASE("On a GPU, a kernel cannot follow the GPU process's own pointers") {
  SKIP_IF_ANY(lack_of_gpu());
  const Forwarding kit(On::gpu);
  const Program program = kit.program(
      "int can = 9; cudaDeviceGetAttribute(&can, cudaDevAttrPageableMemoryAccess, 0); std::printf(\"%d\", can); ADD;");
  SKIP_IF_ANY(std::string(
      kit.run(with_real_runtime(kit.lab, program)).printed == "1" ? "" : "needs a GPU whose driver has HMM on"));
  CHECK(kit.run(program).printed == "0");
}

TEST_CASE("Every forwarded call gives what it gives with the real runtime") {
  SKIP_IF_ANY(lack_of_gpu());
  const Forwarding kit(On::gpu);
  const Program program = program_from(kit.lab, Forwarding::source_of(kit_file("tests/data/every_forwarded_call.cu")),
                                       kit.testbed, Purpose::submission);
  REQUIRE(program.forwarded);
  const std::string real = kit.run(with_real_runtime(kit.lab, program)).printed;
  const std::string forwarded = kit.run(program).printed;
  CHECK_HAS(real, "the end");
  const std::vector<std::string_view> expected = split(real, '\n');
  const std::vector<std::string_view> got = split(forwarded, '\n');
  CHECK(got.size() == expected.size());
  for (std::size_t line = 0; line < std::min(got.size(), expected.size()); ++line)
    CHECK(std::string(got[line]) == std::string(expected[line]));
}

TEST_CASE("A file that makes every forwarded call needs no other runtime") {
  SKIP_IF_ANY(lack_of_nvcc());
  const Forwarding kit(On::recording);
  const auto ran = kit.run(program_from(kit.lab, Forwarding::source_of(kit_file("tests/data/every_forwarded_call.cu")),
                                        kit.testbed, Purpose::submission));
  CHECK_HAS(ran.printed, "memory 0 2 0 4 5 6 7 8\n");
  CHECK_HAS(ran.printed, "the end");
  CHECK(ran.findings.empty());
}
