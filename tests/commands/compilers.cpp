// The emulator's two compilers: nvcc with the toolkit's headers, and clang with ours.
#include "common/input_error.h"
#include "grader/compile/architecture.h"
#include "grader/compile/emulated/respelling.h"
#include "grader/compile/steps.h"
#include "grader/config/course_rules.h"
#include "tests/support/catch.h"
#include "tests/support/samples.h"

using namespace warplab;

namespace {

Json checked_with(const std::string& compiler, const std::string& text, const std::string& course = "") {
  User user;
  user.environment["WARPLAB_CUDA_COMPILER"] = compiler;
  user.write("course.toml", course);
  return user.check("vector_add", text, words("--device emulated --course course.toml"));
}

std::optional<std::string> architecture_in(const std::string& course) {
  return read_course_rules(installation(), Table::parse(course, "course.toml")).architecture;
}

std::string complaint_about(const std::string& course) {
  try {
    return architecture_in(course).value_or("");
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace

TEST_CASE("Our headers compute what the toolkit's do") {
  SKIP_IF_ANY(lack_of_nvcc());
  SKIP_IF_ANY(lack_of_clang());
  User user;
  const Words line{"exec", installation().root / "tests/data/device_library.cu", "--device", "emulated"};
  user.environment["WARPLAB_CUDA_COMPILER"] = "nvcc";
  const Outcome wanted = user.run(line);
  user.environment["WARPLAB_CUDA_COMPILER"] = "clang";
  const Outcome got = user.run(line);
  INFO(wanted.err << got.err);
  REQUIRE(wanted.code == 0);
  REQUIRE(got.code == 0);
  const std::vector<std::string_view> wanted_lines = split(wanted.out, '\n');
  const std::vector<std::string_view> lines = split(got.out, '\n');
  REQUIRE(wanted_lines.size() > 60);
  REQUIRE(lines.size() == wanted_lines.size());
  for (std::size_t index = 0; index < lines.size(); ++index)
    CHECK(std::string(lines[index]) == std::string(wanted_lines[index]));
}

TEST_CASE("clang refuses what nvcc refuses, at the same line") {
  SKIP_IF_ANY(lack_of_clang());
  const auto [kind, code] = GENERATE(table<std::string, std::string>(
      {{"compile_error", "__global__ void k(int* p) {\n*p = std::min(p[1], p[2]); // <--\n}"},
       {"compile_error", "__global__ void k(float* p, int n) {\n*p = sqrt(n); // <--\n}"},
       {"compile_error", "__global__ void k(int* p) {\nassert(*p); // <--\n}"},
       {"host_pointer", "int counter;\n__global__ void k(int* p) {\n*p = counter; // <--\n}"},
       {"host_pointer", "constexpr int table[8]{3, 1, 4};\n__global__ void k(int* p) {\n*p = table[*p]; // <--\n}"},
       {"launch_failed",
        "__global__ void k(int* p) { __shared__ int a[8192], b[4097]; a[p[0]] = b[p[1]] = 1; *p = a[1] + b[1]; }"},
       {"compile_error", "__constant__ int table[16385];\n__global__ void k(int* p) { *p = table[*p]; }"},
       {"compile_error", "struct Big { int x[8192]; };\n__global__ void k(Big big, int* p) { *p = big.x[*p]; }"},
       {"compile_error", "__device__ int f();\n__global__ void k(int* p) { *p = f(); }"}}));
  const Json result = checked_with("clang", cuda_sum("", "#include <algorithm>\n" + code));
  INFO(code << result["findings"].dump(1));
  REQUIRE(!result["findings"].empty());
  CHECK(result["findings"][0]["kind"] == kind);
  if (contains(code, "// <--")) CHECK(blamed(result["findings"][0]).ends_with("// <--"));
}

TEST_CASE("clang takes what nvcc takes at its limits, or with a warning") {
  SKIP_IF_ANY(lack_of_clang());
  const Json result = checked_with("clang", cuda_sum("dim3 narrowed{n, n};", R"(
#include <regex>
__constant__ int full[16384];
__device__ const int beside_it[64]{1, 2};
static __device__ int never_named_by_the_host[4];
constexpr int of_the_host[]{1, 2};
constexpr int2 copied{3, 4};
constexpr int scalar = of_the_host[1];
__global__ void k(int* p) {
  __shared__ int tile[12288];
  static const int digits[]{3, 1, 4};
  for (const int i : {0, 1}) tile[p[i]] = full[*p] + beside_it[*p] + never_named_by_the_host[*p] + digits[*p] + scalar;
  const int2 copy = copied;
  *p = std::move(tile[1]) + (&copy.x)[*p];
})"));
  INFO(result["findings"].dump(1));
  CHECK(result["verdict"] == "accepted");
}

TEST_CASE("Without the toolkit, a file that needs it is not run, and its line is named") {
  SKIP_IF_ANY(lack_of_clang());
  const auto [before, statement, reason] = GENERATE(table<std::string, std::string, std::string>(
      {{"#include <thrust/device_vector.h>", "thrust::device_vector<int> v(1); // <--", "<thrust/device_vector.h>"},
       {"__global__ void k(int* p) {\n__shared__ dim3 constructed; // <--\n}", "", "though nvcc may"},
       {"", "cudaGraph_t graph; // <--", "cudaGraph_t"},
       {"#include <cooperative_groups.h>\n__global__ void k() {\ncooperative_groups::this_cluster(); // <--\n}", "",
        "this_cluster"}}));
  const Json result = checked_with("clang", cuda_sum(statement, before));
  CHECK(result["verdict"] == "not_run");
  CHECK_HAS(result["reason"].dump(), reason);
  CHECK(blamed(finding_of(result, "unsupported")).ends_with("// <--"));
}

TEST_CASE("For clang, casts and launches are respelt, and what only looks like them is not") {
  CHECK(respelt_for_clang("k << <1, 2 >> > (p);\n") == "k <<< 1, 2 >>>  (p);\n");
  CHECK(respelt_for_clang("v = *(const float4 *)&s[i] + ((int2*)t)[0];") ==
        "v = *(const float4 *)+&s[i] + ((int2*)+t)[0];");
  CHECK(respelt_for_clang("reinterpret_cast<int4*>(s)[i]") == "reinterpret_cast<int4*>(+s)[i]");
  CHECK(respelt_for_clang("reinterpret_cast<int4&>(s[i])") == "reinterpret_cast<int4&>(*+&s[i])");
  for (const std::string same :
       {"sizeof(int*) & mask", "void f (int*) final;", "T& operator=(int*) noexcept;", "[](int*) mutable {}",
        "p = (int*)nullptr;", "f((void*)kernel);", "puts(\"(int*)p << <\");", "reinterpret_cast<int*>(p += 4)",
        "a<b<c>> >= d", "\n\n", ""})
    CHECK(respelt_for_clang(same) == same);
}

TEST_CASE("A whole program may have Visual Studio's launches") {
  SKIP_IF_ANY(lack_of_clang());
  User user;
  user.environment["WARPLAB_CUDA_COMPILER"] = "clang";
  user.write("spaced.cu", R"(#include <cstdio>
__global__ void k() { printf("<< <"); }
int main() { k << <1, 1 >> > (); return cudaDeviceSynchronize(); })");
  CHECK(user.run(words("exec spaced.cu --device emulated")).out == "<< <");
}

TEST_CASE("Without the toolkit, a file is judged if only its main needs it") {
  SKIP_IF_ANY(lack_of_clang());
  const std::string own_main = "int main() { return thrust::device_vector<int>(1).size(); }";
  CHECK(checked_with("clang", cuda_sum("", "#include <thrust/device_vector.h>") + own_main)["verdict"] == "accepted");
}

TEST_CASE("A misspelt header or name is the student's error, and not a lack of the toolkit") {
  SKIP_IF_ANY(lack_of_clang());
  const Json result = checked_with("clang", cuda_sum("", GENERATE("#include <cuda_runtme.h>", "auto f = cudaMaloc;")));
  CHECK(!finding_of(result, "compile_error").is_null());
}

TEST_CASE("A class's architecture may be written in any usual way") {
  CHECK(!architecture_in(""));
  for (const std::string written : {"8.6", "86", "'sm_86'", "'SM86'", "'compute_86'", "'8.6'"})
    CHECK(architecture_in("architecture = " + written) == "sm_86");
  CHECK(architecture_in("architecture = 8.0") == "sm_80");
  CHECK(architecture_in("architecture = 9.0") == "sm_90a");
  CHECK(architecture_in("architecture = 12.0") == "sm_120");
  for (const std::string written : {"'RTX 3060'", "8.5", "860", "true", "[86]", "''"})
    CHECK_HAS(complaint_about("architecture = " + written), "such as 8.6");
}

TEST_CASE("A GPU's own architecture comes first, then the class's, then the nearest that the compiler knows") {
  Installation kit = installation();
  kit.gpu_codes = words("sm_75 sm_80 sm_86 sm_90");
  Testbed testbed{kit};
  CHECK(nvcc_architecture(testbed, {}).name == "sm_80");
  CHECK(nvcc_architecture(testbed, "sm_90a").name == "sm_90a");
  CHECK(!nvcc_architecture(testbed, "sm_90a").caveat);
  CHECK(nvcc_architecture(testbed, "sm_120").name == "sm_90");
  CHECK(nvcc_architecture(testbed, "sm_61").name == "sm_75");
  CHECK(clang_architecture(testbed, "sm_90a", 19).name == "sm_90a");
  CHECK(clang_architecture(testbed, "sm_90a", 14).caveat ==
        "clang 14 cannot compile for sm_90a, so it compiles for sm_86");
  testbed.machine.gpu_obstacle.reset();
  testbed.machine.architecture = "sm_86";
  CHECK(nvcc_architecture(testbed, "sm_75").name == "sm_86");
}

TEST_CASE("Without a GPU a file is compiled for the class's architecture") {
  const std::string compiler = GENERATE("nvcc", "clang");
  SKIP_IF_ANY(compiler == "nvcc" ? lack_of_nvcc() : lack_of_clang());
  const std::string text = cuda_sum("", "#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750\n#error Turing\n#endif");
  CHECK_HAS(checked_with(compiler, text, "architecture = 7.5")["findings"].dump(), "Turing");
}

TEST_CASE("The result says so if the compiler does not know the class's architecture") {
  SKIP_IF_ANY(lack_of_clang());
  const Json result = checked_with("clang", cuda_sum(), "architecture = 12.1");
  CHECK(result["verdict"] == "accepted");
  CHECK_HAS(result["checks"].dump(), "cannot compile for sm_121");
}

TEST_CASE("doctor says which compiler the emulator uses") {
  SKIP_IF_ANY(lack_of_clang());
  User user;
  user.environment["WARPLAB_CUDA_COMPILER"] = "clang";
  CHECK_HAS(user.run({"doctor"}).out, "runs the PTX that clang ");
  user.environment["WARPLAB_CUDA_COMPILER"] = "clang-that-is-not-installed";
  CHECK_HAS(user.run({"doctor"}).out, "sudo apt install clang");
  CHECK(user.check("vector_add", cuda_sum(), {"--device", "emulated"})["verdict"] == "not_run");
  user.environment["WARPLAB_CUDA_COMPILER"] = "gcc";
  CHECK_HAS(user.run({"doctor"}).err, "must be nvcc or the name of a clang");
}

TEST_CASE("The toolkit's headers are found where nvcc is a script that starts the real one") {
  SKIP_IF_ANY(lack_of_nvcc());
  User user;
  user.write("bin/nvcc", "#!/bin/sh\nexec '" + installation().nvcc + "' \"$@\"\n");
  permissions(user.path("bin/nvcc"), std::filesystem::perms::owner_all);
  user.write("atomic.cu", "__global__ void count(int* total) { atomicAdd(total, 1); }");
  user.environment["CUDACXX"] = user.path("bin/nvcc");
  const std::string found = user.shell({"bash", installation().root / "cmake/toolkit.sh", user.path()}).out;
  const std::string folder(between(found, "nvcc_folder=", "\n"));
  REQUIRE(!folder.empty());
  CHECK_HAS(user.shell(words("bin/nvcc -lineinfo -ptx atomic.cu -o -")).out, "\"" + folder + "/../");
}
