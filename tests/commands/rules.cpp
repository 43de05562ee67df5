#include "tests/support/catch.h"
#include "tests/support/samples.h"

TEST_CASE("One lab's solution does not pass another lab") {
  SKIP_IF_ANY(lack_of_cpu_for("conv_avx2"));
  using Row = std::tuple<const char*, const char*, const char*>;
  const auto [lab, file, kind] = GENERATE(Row{"conv_sse2", "conv_scalar/packed_sums.cpp", "missing_technique"},
                                          Row{"conv_avx2", "conv_sse2/paired_rows.cpp", "missing_technique"},
                                          Row{"conv_scalar", "conv_sse2/tap_by_tap.cpp", "forbidden_instruction"},
                                          Row{"conv_sse2", "conv_avx2/tap_by_tap.cpp", "forbidden_instruction"});
  const Json result = User().check(lab, kit_file(std::string("solutions/") + file));
  CHECK(result["verdict"] == "rule_violation");
  CHECK(result["findings"][0]["kind"] == kind);
}

TEST_CASE("A later instruction set is found whatever turned it on") {
  SKIP_IF_ANY(lack_of_cpu_for("conv_avx2"));
  const User user;
  const std::string shuffle =
      "[[gnu::target(\"ssse3\")]] void mix(__m128i* v) { v[0] = _mm_shuffle_epi8(v[0], v[1]); }";
  const Json ssse3 = user.check(
      "conv_sse2", edited("conv_sse2/tap_by_tap.cpp", "Filter filter) {", "#include <immintrin.h>\n" + shuffle,
                          "if (width < 0) mix(reinterpret_cast<__m128i*>(dst));"));
  CHECK(blamed(finding_of(ssse3, "forbidden_instruction")) == shuffle);
  const std::string wide = R"(if (width < 0) asm volatile("vpaddd %zmm1, %zmm1, %zmm1");)";
  CHECK(user.check("conv_avx2", edited("conv_avx2/tap_by_tap.cpp", "Filter filter) {", "", wide))["verdict"] ==
        "rule_violation");
  CHECK(user.check("conv_scalar",
                   scalar_conv(
                       "",
                       "#include <algorithm>\n#pragma GCC optimize(\"tree-vectorize\")\n"
                       "void add(int* __restrict a, int* __restrict b) { for (int i = 0; i < 64; ++i) a[i] += b[i]; }\n"
                       "int x[64], y[64]; int once = (add(x, y), 0);"))["verdict"] == "rule_violation");
}

TEST_CASE("What only main reaches breaks no rule and meets none") {
  SKIP_IF_ANY(lack_of_cpu_for("conv_sse2"));
  const std::string own_main = R"(#include <emmintrin.h>
#include <thread>
void never_defined();
__m128i v;
void square() { v = _mm_mullo_epi16(v, v); }
int main() { std::thread(square).join(); never_defined(); return 1; })";
  CHECK(User().check("conv_scalar", scalar_conv("", own_main))["verdict"] == "accepted");
  CHECK(User().check("conv_sse2", scalar_conv("", own_main))["findings"][0]["kind"] == "missing_technique");
}

TEST_CASE("Threads need the course's leave") {
  const User user;
  const std::string text = scalar_conv("std::thread([] {}).join();", "#include <thread>");
  CHECK(user.check("conv_scalar", text)["findings"][0]["kind"] == "forbidden_call");
  user.write("course.toml", "labs.conv_scalar.threads = 2");
  const std::string parallel =
      warplab::replace_all(scalar_conv("if (omp_get_max_threads() != 2) return;", "#include <omp.h>"), "  for (int y",
                           "#pragma omp parallel for\n  for (int y");
  CHECK(user.check("conv_scalar", parallel, {"--course", "course.toml"})["verdict"] == "accepted");
}

TEST_CASE("A CUDA library that does the job is a forbidden call") {
  SKIP_IF_ANY(lack_of_nvcc());
  const User user;
  const std::string declared = "extern \"C\" int cublasSaxpy_v2(int);";
  const Json blas = user.check("vector_add", cuda_sum("if (n < 0) cublasSaxpy_v2(n);", declared));
  CHECK(blamed(finding_of(blas, "forbidden_call")) == "if (n < 0) cublasSaxpy_v2(n);");
  const Json thrust =
      user.check("vector_add", cuda_sum("thrust::fill(thrust::device, c, c + n, 0);",
                                        "#include <thrust/execution_policy.h>\n#include <thrust/fill.h>"));
  CHECK(thrust["verdict"] == "rule_violation");
}

TEST_CASE("Shared memory counts only in kernels that the lab's function launches") {
  const std::string unused =
      "static __global__ void spare(int* p) { __shared__ volatile int s[2]; s[*p] = 1; *p = s[1]; }\n"
      "int main() { spare<<<1, 1>>>(nullptr); }\n";
  const User user;
  const std::string text = kit_file("solutions/matmul_naive/coalesced.cu") + unused;
  CHECK(user.check("matmul_naive", text)["verdict"] == "accepted");
  CHECK(user.check("matmul_tiled", text)["findings"][0]["kind"] == "missing_technique");
}

TEST_CASE("A mistyped optional function is not passed over in silence") {
  const std::string text = kit_file("solutions/hevc_transfer/allocate_and_copy.cu") + "void hevc_prepare(int) {}\n";
  CHECK_HAS(User().check("hevc_transfer", text)["findings"][0].dump(), "wanted: void hevc_prepare(");
}

TEST_CASE("Each vector instruction belongs to the instruction set that Intel's manual gives it") {
  SKIP_IF_ANY(lack_of_cpu_for("conv_avx2"));
  using Row = std::tuple<const char*, const char*, bool>;
  // The last is vpmadd52luq with a VEX prefix, which is newer than some versions of Zydis.
  const auto [lab, code, allowed] = GENERATE(
      Row{"conv_sse2", "pextrw $1, %xmm1, %eax; psadbw %mm0, %mm1; emms; cvttps2dq %xmm1, %xmm1; movntdq %xmm1, (%rax)",
          true},
      Row{"conv_sse2", "pextrw $1, %xmm1, (%rax)", false}, Row{"conv_sse2", "movddup %xmm1, %xmm1", false},
      Row{"conv_avx2",
          "vpgatherdd %ymm0, (%rax,%ymm1), %ymm2; vcvtph2ps %xmm1, %ymm1; vfmadd132ps %ymm0, %ymm1, %ymm2; ptest "
          "%xmm0, %xmm1; lddqu (%rax), %xmm1",
          true},
      Row{"conv_avx2", "vpaddd %ymm17, %ymm1, %ymm1", false}, Row{"conv_avx2", "kmovw %k1, %eax", false},
      Row{"conv_avx2", ".byte 0xc4, 0xe2, 0xfd, 0xb4, 0xc9", false});
  INFO(code);
  const std::string statement = std::string("if (width < 0) asm volatile(\"") + code + "\"); else return;";
  const Json result = User().check(lab, scalar_conv(statement));
  CHECK(result["verdict"] == (allowed ? "wrong_answer" : "rule_violation"));
}
