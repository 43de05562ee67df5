// Prints what CUDA's own functions give on awkward operands, a line for each. The tests compare what it prints with the
// toolkit's headers and with ours.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <cstddef>
#include <cstdio>

namespace cg = cooperative_groups;
namespace wmma = nvcuda::wmma;

constexpr int most_lines = 400;
__managed__ unsigned long long results[most_lines][32];

// All NaNs count as one.
template <class T>
__host__ __device__ unsigned long long bits_of(T value) {
  unsigned long long bits = 0;
  memcpy(&bits, &value, sizeof value);
  return value == value ? bits : 1;  // NOLINT(misc-redundant-expression)
}

// The result is filed under the line that computes it.
#define SHOW(...) (results[__LINE__][threadIdx.x] = results[__LINE__][threadIdx.x] * 1000003 + bits_of(__VA_ARGS__))

__device__ unsigned word(unsigned index) {
  const unsigned edges[]{0, 1, ~0U, 0x80000000, 0x7fffffff, 0x80007fff, 0x7f80ff00, 0x00ff8081};
  return index % 32 < 8 ? edges[index % 8] : index * 2654435761U ^ index << 7;
}

__host__ __device__ float real(unsigned index) {
  const float edges[]{0, -0.0F, 0.5F, -2.5F, 65520, 1e-7F, -3e38F, 2049, 1.00048828125F, 3e9F, INFINITY, NAN};
  return index % 32 < 12 ? edges[index % 32] : (index % 32 - 20.0F) * 1.37F;
}

__global__ void integers() {
  const unsigned x = word(threadIdx.x), y = word(threadIdx.x * 3 + 2), z = word(threadIdx.x + 9);
  const long long wide = static_cast<long long>(y) << 32 | x;
  SHOW(__popc(x)), SHOW(__clz(x)), SHOW(__ffs(x)), SHOW(__brev(x));
  SHOW(__popcll(wide)), SHOW(__clzll(wide)), SHOW(__ffsll(wide)), SHOW(__brevll(wide));
  SHOW(__mul24(x, y)), SHOW(__umul24(x, y)), SHOW(__mulhi(x, y)), SHOW(__umulhi(x, y)), SHOW(__mul64hi(wide, wide));
  SHOW(__byte_perm(x, y, z & 0x7777)), SHOW(__funnelshift_l(x, y, z)), SHOW(__funnelshift_rc(x, y, z));
  SHOW(__sad(x, y, z)), SHOW(__usad(x, y, z)), SHOW(__rhadd(x, y)), SHOW(__uhadd(x, y)), SHOW(__urhadd(x, y));
  SHOW(__dp4a(x, y, z)), SHOW(__dp4a(int(x), int(y), int(z))), SHOW(__dp2a_hi(int(x), int(y), int(z)));
  SHOW(min(int(x), y)), SHOW(max(int(x), int(y))), SHOW(min(wide, 5LL)), SHOW(abs(int(x) | 1));
  SHOW(__vadd4(x, y)), SHOW(__vsub2(x, y)), SHOW(__vaddss4(x, y)), SHOW(__vsubus4(x, y)), SHOW(__vsubss2(x, y));
  SHOW(__vavgs4(x, y)), SHOW(__vavgs2(x, y)), SHOW(__vavgu4(x, y)), SHOW(__vhaddu2(x, y));
  SHOW(__vabs4(x)), SHOW(__vabsss4(x)), SHOW(__vabsss2(x)), SHOW(__vneg2(x)), SHOW(__vnegss4(x));
  SHOW(__vabsdiffs4(x, y)), SHOW(__vabsdiffu2(x, y)), SHOW(__vsads4(x, y)), SHOW(__vsadu2(x, y));
  SHOW(__vmaxs4(x, y)), SHOW(__vminu2(x, y)), SHOW(__vcmplts4(x, y)), SHOW(__vsetgeu2(x, y)), SHOW(__vcmpeq4(x, y));
}

__global__ void floats() {
  const float x = real(threadIdx.x), y = real(threadIdx.x * 5 + 13), z = real(threadIdx.x + 17);
  SHOW(__fadd_rd(x, y)), SHOW(__fmul_ru(x, y)), SHOW(__fdiv_rz(x, y)), SHOW(__fmaf_rd(x, y, z)), SHOW(__dadd_ru(x, y));
  SHOW(__float2int_rn(x)), SHOW(__float2uint_ru(x)), SHOW(__double2int_rd(x)), SHOW(__int2float_rz(word(threadIdx.x)));
  SHOW(x * y + z), SHOW(fmaf(x, y, z)), SHOW(sqrtf(x)), SHOW(x / y), SHOW(__saturatef(x));
  SHOW(floorf(x)), SHOW(ceil(x)), SHOW(truncf(x)), SHOW(rintf(x)), SHOW(roundf(x)), SHOW(std::round(double(x)));
  SHOW(fminf(x, y)), SHOW(max(x, 0.25)), SHOW(std::abs(x)), SHOW(copysignf(y, z)), SHOW(isnan(x) + 2 * std::isinf(x));
  // The libraries differ in their last bits, so these are compared to three places.
  const float t = threadIdx.x / 16.0F + 0.1F;
  const auto rough = [](double value) { return lrint(value * 1000); };
  SHOW(rough(sinf(t))), SHOW(rough(std::exp(t))), SHOW(rough(log(double(t)))), SHOW(rough(pow(t, 3)));
  SHOW(rough(__expf(t))), SHOW(rough(__logf(t))), SHOW(rough(__powf(t, 1.5F))), SHOW(rough(rsqrtf(t)));
  int exponent = 0;
  float whole = 0;
  SHOW(frexpf(t * 77, &exponent)), SHOW(exponent), SHOW(modff(t * -7, &whole)), SHOW(whole), SHOW(ldexpf(t, -3));
}

template <class One, class Two>
__device__ void small_arithmetic() {
  const One x = real(threadIdx.x), y = real(threadIdx.x * 5 + 13), z = real(threadIdx.x + 17);
  const Two pair{x, y}, other{y, z};
  SHOW(x + y), SHOW(x * y), SHOW(-x), SHOW(__hfma(x, y, z)), SHOW(__hmax(x, y)), SHOW(__habs(x));
  SHOW(x < y), SHOW(x != y), SHOW(__hne(x, y)), SHOW(__hgeu(x, y)), SHOW(__hisinf(x)), SHOW(pair == other);
  SHOW((pair - other).y), SHOW(__hfma2(pair, other, pair).x), SHOW(__hlt2(pair, other).y), SHOW(__high2float(-pair));
  SHOW(One(word(threadIdx.x))), SHOW(One(1.00048828125 + 1e-12)), SHOW(__shfl_down_sync(~0U, x, 1));
}

__global__ void small_floats() {
  small_arithmetic<half, half2>();
  small_arithmetic<nv_bfloat16, nv_bfloat162>();
  const float x = real(threadIdx.x);
  SHOW(__float2half_rz(x)), SHOW(__float2half_ru(x)), SHOW(__half2int_rn(x)), SHOW(__half2ushort_rz(x));
  SHOW(__float2bfloat16_rz(x)), SHOW(__bfloat162int_rz(x)), SHOW(__half22float2(__floats2half2_rn(1, x)).y);
}

__global__ void warps() {
  const unsigned lane = threadIdx.x, x = word(lane);
  SHOW(__shfl_sync(~0U, x, lane * 7, 8)), SHOW(__shfl_up_sync(~0U, x * 1e10, 3, 16)), SHOW(__shfl_xor_sync(~0U, x, 5));
  SHOW(__ballot_sync(~0U, x & 4)), SHOW(__any_sync(~0U, x == 1)), SHOW(__match_any_sync(~0U, x % 3));
  SHOW(__syncthreads_count(x & 1)), SHOW(__syncthreads_and(x)), SHOW(__syncthreads_or(x));
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  SHOW(tile.thread_rank()), SHOW(tile.meta_group_rank()), SHOW(tile.meta_group_size()), SHOW(tile.ballot(x & 4));
  SHOW(tile.shfl(x, 11)), SHOW(tile.shfl_up(x, 3)), SHOW(tile.shfl_down(make_uint4(0, 0, 0, x), 2).w);
  SHOW(cg::reduce(tile, x, cg::greater<unsigned>())), SHOW(cg::inclusive_scan(tile, x)),
      SHOW(cg::exclusive_scan(tile, x));
  const cg::coalesced_group part = cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), lane % 3);
  SHOW(part.size()), SHOW(part.thread_rank()), SHOW(part.shfl(x, 2)), SHOW(part.ballot(x & 4));
  SHOW(cg::reduce(part, x, cg::plus<unsigned>()));
  const cg::thread_group quarter = cg::tiled_partition(cg::this_thread_block(), 4);
  SHOW(quarter.size()), SHOW(quarter.thread_rank()), SHOW(cg::this_grid().thread_rank());
}

__device__ unsigned cells[32][4];

__global__ void memory() {
  const unsigned x = word(threadIdx.x);
  unsigned* const cell = cells[threadIdx.x];
  SHOW(atomicAdd(cell, x)), SHOW(atomicSub(cell, 7U)), SHOW(atomicMax(cell, 99U)), SHOW(atomicXor_block(cell, x));
  SHOW(atomicMin(reinterpret_cast<int*>(cell), 5)), SHOW(atomicInc(cell, 5)), SHOW(atomicCAS(cell, 0U, x));
  SHOW(atomicAdd(reinterpret_cast<float*>(cell + 1), 1.5F)), SHOW(atomicAdd(reinterpret_cast<double*>(cell + 2), 2.5));
  SHOW(__ldcg(cell)), SHOW(__ldcg(reinterpret_cast<uint4*>(cell)).w), SHOW(__ldcs(reinterpret_cast<char*>(cell)));
  __shared__ uint4 copies[32];
  __pipeline_memcpy_async(&copies[threadIdx.x], cell, 16, 8);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  SHOW(copies[threadIdx.x].y), SHOW(copies[threadIdx.x].w), SHOW(__isShared(copies)), SHOW(__isGlobal(copies));
}

template <int rows, int columns, class Element, class Sum>
__global__ void products() {
  __shared__ __align__(32) Element operands[512];
  __shared__ __align__(32) Sum sums[256];
  for (unsigned i = threadIdx.x; i < 512; i += 32) operands[i] = static_cast<Element>(static_cast<float>(word(i) % 7));
  __syncwarp();
  wmma::fragment<wmma::matrix_a, rows, columns, 16, Element, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, rows, columns, 16, Element, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, rows, columns, 16, Sum> c;
  wmma::fill_fragment(c, Sum(1));
  wmma::load_matrix_sync(a, operands, 16);
  wmma::load_matrix_sync(b, operands, 16);
  wmma::mma_sync(c, a, b, c);
  wmma::store_matrix_sync(sums, c, rows, wmma::mem_col_major);
  __syncwarp();
  SHOW(sums[threadIdx.x * 7]), SHOW(int(a.num_elements)), SHOW(int(b.num_elements));
}

#define SHOW_TYPE(T) std::printf(#T ": %zu bytes, aligned to %zu\n", sizeof(T), alignof(T))

int main() {
  for (void (*kernel)() : {integers, floats, small_floats, warps, memory, products<16, 16, half, float>,
                           products<8, 32, signed char, int>})
    kernel<<<1, 32>>>();
  if (cudaDeviceSynchronize() != cudaSuccess) return 2;
  for (int line = 0; line < most_lines; ++line) {
    unsigned long long hash = 0;
    for (const unsigned long long result : results[line]) hash = hash * 1000003 + result;
    if (hash != 0) std::printf("line %d: %llx\n", line, hash);
  }
  for (unsigned i = 0; i < 12; ++i) {
    std::printf("on the host, %g: %llx %llx %llx %g\n", real(i), bits_of(half(real(i))),
                bits_of(__float2half_rd(real(i))), bits_of(nv_bfloat16(real(i))), fabsf(float(half(real(i)))));
  }
  SHOW_TYPE(char3), SHOW_TYPE(uchar4), SHOW_TYPE(short2), SHOW_TYPE(short4), SHOW_TYPE(float2), SHOW_TYPE(int3);
  SHOW_TYPE(float4), SHOW_TYPE(double2), SHOW_TYPE(dim3), SHOW_TYPE(half2), SHOW_TYPE(cudaLaunchAttribute);
}
