// A hint names a cause only on evidence for it.
#include "grader/config/installation.h"
#include "grader/model/source.h"
#include "tests/support/catch.h"
#include "tests/support/samples.h"

using namespace warplab;

namespace {

std::string hints_for(const std::string& lab, const std::string& text, const std::string& compiler = "") {
  User user;
  if (!compiler.empty()) user.environment["WARPLAB_CUDA_COMPILER"] = compiler;
  const Json result = user.check(lab, text, words(lab_named(lab).cuda() ? "--device emulated" : ""));
  INFO(result.dump(1));
  REQUIRE(result["verdict"] != "accepted");
  std::string hints;
  for (const Json& finding : result["findings"]) hints += finding["hint"].get<std::string>();
  return hints;
}

std::string product_with(const std::string& body) {
  return R"(#include "matmul.h"
__global__ void product(const float* a, const float* b, float* c, int m, int n, int k) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
)" + body +
         R"(
}
void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  product<<<dim3(n / 16 + 1, m / 16 + 1), dim3(16, 16)>>>(a, b, c, m, n, k);
})";
}

const std::string product_guard = "if (x >= n || y >= m) return;";
const std::string product_loop = "for (int i = 0; i < k; ++i) sum += a[y * k + i] * b[i * n + x]; c[y * n + x] = sum;";

}  // namespace

TEST_CASE("Only a file that is right for the first call's inputs is asked about the first call") {
  CHECK(hints_for("matmul_naive", product_with(product_guard + "float sum;" + product_loop)) ==
        "a variable starts as garbage: give it a value where you declare it.");
  CHECK_HAS(hints_for("conv_scalar", scalar_conv("static const Filter first = filter; filter = first;")),
            "on the first call only?");
}

TEST_CASE("Only a thread that has no element is asked for a guard") {
  const std::string right = "float sum = 0;" + product_loop;
  CHECK_HAS(hints_for("matmul_naive", product_with(right)), "does each thread check that its element exists?");
  CHECK(hints_for("matmul_naive", product_with(product_guard + replace_all(right, "b[i * n", "b[i * k"))).empty());
}

TEST_CASE("A file whose failures follow no relation of its sides is not asked about its strides") {
  const std::string short_sum = "float sum = 0; if (m != n && k > 30) k = 0;" + product_loop;
  CHECK(hints_for("matmul_naive", product_with(product_guard + short_sum)).empty());
}

TEST_CASE("A grid whose sides are swapped is told so, and one that is rounded up is never told to round up") {
  const std::string product = product_with(product_guard + "float sum = 0;" + product_loop);
  const std::string swapped = "swapped in the grid?";
  CHECK_HAS(hints_for("matmul_naive", replace_all(product, "n / 16 + 1, m / 16 + 1", "m / 16 + 1, n / 16 + 1")),
            swapped);
  CHECK_HAS(hints_for("conv_cuda", replace_all(kit_file("solutions/conv_cuda/global_memory.cu"), "<<<grid,",
                                               "<<<dim3((height + 31) / 32, (width + 7) / 8),")),
            swapped);
  CHECK_HAS(hints_for("matmul_naive", replace_all(product, "x >= n", "x >= n - 1")), "the grid and the guards");
  CHECK_HAS(hints_for("matmul_naive", replace_all(product, "n / 16 + 1, m / 16 + 1", "1, 1")),
            "is blockIdx in the index");
}

TEST_CASE("A grid that is too small but grows with the size is not asked about blockIdx") {
  CHECK_HAS(hints_for("spmv", replace_all(kit_file("solutions/spmv/warp_per_row.cu"), "(rows + warps - 1) / warps",
                                          "(rows + threads - 1) / threads")),
            "the grid and the guards");
}

TEST_CASE("A hint speaks only of what the lab has") {
  SKIP_IF_ANY(lack_of_cpu_for("conv_sse2"));
  // Each is the scalar solution's work, spoilt afterwards.
  const auto spoilt = [](const std::string& statement) {
    return replace_all(scalar_conv(), "void conv5x5(", "static void right(") +
           "void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int "
           "height, Filter filter) {"
           "right(src, src_pitch, dst, dst_pitch, width, height, filter);"
           "for (int x = 0; x + 8 <= 3 * width; x += 8) {" +
           statement + "}}";
  };
  CHECK(hints_for("conv_sse2", spoilt("dst[x + 5] = 0;")).empty());
  CHECK(hints_for("conv_sse2", spoilt("std::swap(dst[x + 5], dst[x + 6]);")) ==
        "right values land in the wrong bytes of a vector: check the order of your packs.");
  const std::string unfinished = hints_for("conv_scalar", scalar_conv("height = 1;"));
  CHECK_HAS(unfinished, "do the loops reach the end");
  CHECK(!contains(hints_for("vector_add", replace_all(cuda_sum(), "a[i] + b[i]", "i < n / 4 ? a[i] + b[i] : 0")),
                  "cudaMemcpy"));
}

TEST_CASE("A host address in a kernel or for a symbol is explained by where it lies") {
  const auto [statement, hint] = GENERATE(table<std::string, std::string>(
      {{"by_reference<<<1, 1>>>(n, c);", "give the kernel that by value"},
       {"by_reference<<<1, 1>>>(*new int(1), c);", "copy the data to the device"},
       {"int table[2]{}; cudaMemcpyToSymbol(table, table, 8);", "hidden by a local of the same name"},
       {"cudaMemcpyToSymbol(\"table\", &n, 4);", "not its name in quotes"},
       {"by_reference<<<256, 2000>>>(n, c);", "the order is <<<blocks, threads>>>"},
       {"by_reference<<<1, 2000>>>(n, c);", "use smaller blocks"}}));
  const std::string before =
      "__constant__ int table[2]; __global__ void by_reference(const int& n, int* c) { *c = n; }";
  CHECK_HAS(hints_for("vector_add", cuda_sum(statement, before)), hint);
}

TEST_CASE("Visual Studio's compile errors are explained") {
  const auto [before, hint] = GENERATE(table<std::string, std::string>(
      {{"#include \"stdafx.h\"", "stdafx.h is Visual Studio's precompiled header"},
       {"#include <Windows.h>", "windows.h exists only on Windows"},
       {"#include <intrin.h>", "<immintrin.h>"},
       {"__int64 wide;", "std::int64_t"},
       {"__declspec(align(16)) short row[8];", "alignas"},
       {"#include <emmintrin.h>\nint first(__m128i v) { return v.m128i_u8[0]; }", "Store it into an array"}}));
  CHECK_HAS(hints_for("conv_scalar", scalar_conv("", before)), hint);
}

TEST_CASE("A name or a header that is merely like a known one gets no hint") {
  CHECK(hints_for("conv_scalar", scalar_conv("", GENERATE("#include <my_intrin.h>", "int f() { return WORDS; }",
                                                          "int f(int a, int b) { return a << g(a, b) >> 1; }")))
            .empty());
}

TEST_CASE("Either compiler's errors for old books' code and for slips in a launch are explained") {
  const std::string compiler = GENERATE("nvcc", "clang");
  SKIP_IF_ANY(compiler == "nvcc" ? lack_of_nvcc() : lack_of_clang());
  const auto [before, statement, hint] = GENERATE(table<std::string, std::string, std::string>(
      {{"#include \"../common/book.h\"", "", "book.h comes with a book"},
       {"", "HANDLE_ERROR(cudaGetLastError());", "use WARPLAB_CUDA_CHECK"},
       {"texture<int, 1> line;", "", "texture references are gone"},
       {"__global__ void k(int* p) { *p = __shfl_down(*p, 1); }", "", "call __shfl_down_sync"},
       {"void k() {}", "k<<<1, 1>>>();", "put __global__ before"},
       {"__global__ void k() {}", "k();", "a kernel is started with a launch"},
       {"__global__ void k() {}", "k<<1, 1>>();", "three angle brackets"},
       {"__device__ void k() {}", "k<<<1, 1>>>();", "not __device__"},
       {"__global__ void k() {}\n__device__ int f() { return 1; }", "k<<<f(), 1>>>();", "the host cannot call it"},
       {"__global__ int k() { return 1; }", "", "through a pointer"},
       {"int f() { return 1; }\n__global__ void k(int* p) { *p = f(); }", "", "marked __device__"},
       {"__global__ void k(int n) {\n__shared__ int tile[n]; }", "", "extern __shared__"}}));
  CHECK_HAS(hints_for("vector_add", cuda_sum(statement, before), compiler), hint);
}

TEST_CASE("A call that CUDA 13 has removed is answered with the one to use") {
  SKIP_IF_ANY(lack_of_nvcc());
  const Json result = User().check("vector_add", cuda_sum("cudaThreadSynchronize();"));
  if (leading_number(installation().toolkit_release) < 13) {
    CHECK(result["verdict"] == "accepted");
  } else {
    CHECK_HAS(result["findings"][0]["hint"].dump(), "call cudaDeviceSynchronize");
  }
}

TEST_CASE("A header is blamed only for its own lines, whoever has another of its name") {
  const Source source{"mine.cu",
                      "submission.cu",
                      {{"submission.cu", "main"}, {"a/random.h", "in a"}, {"b/random.h", "in b"}, {"tile.h", "tile"}}};
  CHECK(!source.place("kit/common/random.h", 1));
  CHECK(!source.place("/opt/cuda/include/tile.h", 1));
  CHECK(source.place("/scratch/source/a/../b/random.h", 1).value().text == "in b");
  CHECK(source.place("tile.h", 1).value().text == "tile");
  CHECK(!source.place("random.h", 1));
}
