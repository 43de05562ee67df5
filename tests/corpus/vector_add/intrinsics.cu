// The sum is spoilt unless each intrinsic gives its documented value. On a GPU, that proves the values below.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>

#include "vector_add.h"

namespace cg = cooperative_groups;

__device__ int failures;

#define EXPECT(condition) \
  if (!(condition) && atomicAdd(&failures, 1) < 20) printf("false in thread %u: %s\n", threadIdx.x, #condition)

__device__ void check_integers() {
  EXPECT(__popc(0xf0f1) == 9 && __clz(1) == 31 && __clz(0) == 32 && __ffs(8) == 4 && __brev(6) == 0x60000000);
  EXPECT(__mul24(0xffffff, 5) == -5 && __umulhi(1U << 31, 6) == 3 && __mulhi(-1, 1) == -1 && __sad(-3, 4, 1) == 8);
  EXPECT(__byte_perm(0x33221100, 0x77665544, 0x7025) == 0x77002255 && __hadd(-3, 0) == -2 && __rhadd(3, 0) == 2);
  EXPECT(__funnelshift_r(0x100, 1, 8) == 0x01000001 && __funnelshift_l(1U << 31, 1, 33) == 3);
  EXPECT(__dp4a(0x01ff0302, 0x0a0a0a0a, 1) == 51 && __dp4a(0xff00U, 0x0200U, 0U) == 510);
  EXPECT(__dp2a_lo(0x0003ffff, 0x05040302, 0) == 7 && __dp2a_hi(0x0003ffff, 0x05040302, 0) == 11);
  EXPECT(__vadd4(0xff01, 0x0101) == 2 && __vaddus4(0xff01, 0x0101) == 0xff02 && __vaddss2(0x7fff, 1) == 0x7fff);
  EXPECT(__vsubus4(0x0105, 0x0203) == 2 && __vmaxs2(0xffff0005, 0) == 5 && __vminu4(0xff01, 0x0202) == 0x0201);
  EXPECT(__vavgu4(0x0300, 0x0001) == 0x0201 && __vavgs4(0xfd03, 0) == 0xfe02 && __vsadu4(0x0105, 0x0401) == 7);
  EXPECT(__vcmplts4(0xff01, 0) == 0xff00 && __vsetgtu2(0x20000, 0x10001) == 0x10000 && __vabsss4(0x80ff) == 0x7f01);
  EXPECT(min(-1, 1U) == 1 && max(2, 3) == 3 && abs(-4) == 4);
}

__device__ void check_floats(float one) {
  EXPECT(__float2int_rn(2.5F * one) == 2 && __float2int_rd(-0.5F * one) == -1 && __float2uint_rz(-one) == 0);
  EXPECT(__float2int_rz(1e20F * one) == 2147483647 && __float_as_uint(one) == 0x3f800000 && __saturatef(3 * one) == 1);
  EXPECT(fabsf(rsqrtf(4 * one) - 0.5F) < 1e-6F && fabsf(__expf(one) - 2.71828F) < 1e-4F && fmaf(one, 2, 3) == 5);
  EXPECT(__half_as_ushort(__float2half(one)) == 0x3c00 && __half2float(__float2half(2049 * one)) == 2048);
  EXPECT(__half2float(__float2half(2051 * one)) == 2052 && __half_as_ushort(__float2half(65520 * one)) == 0x7c00);
  EXPECT(__half_as_ushort(__float2half(-6e-8F * one)) == 0x8001 && __half2float(__ushort_as_half(1)) == 0x1p-24F);
  EXPECT(__bfloat162float(__float2bfloat16(257 * one)) == 256 && __bfloat16_as_ushort(__float2bfloat16(one)) == 0x3f80);
  const half2 pair = __floats2half2_rn(one, 3);
  half sum = __low2half(__hfma2(pair, pair, pair));
  sum += __high2half(pair * pair);
  EXPECT(static_cast<float>(sum) == 11 && __half22float2(__hadd2(pair, pair)).y == 6 && sum > __float2half(2));
  EXPECT(alignof(float4) == 16 && alignof(uchar4) == 4 && alignof(int2) == 8 && sizeof(uchar3) == 3 &&
         alignof(half2) == 4);
}

__device__ void check_warp() {
  const int lane = threadIdx.x % warpSize;
  EXPECT(__shfl_sync(~0U, lane, 35) == 3);
  EXPECT(__shfl_sync(~0U, 0.5 * lane, 1, 8) == 0.5 * (lane - lane % 8 + 1));
  EXPECT(__shfl_up_sync(~0U, lane, 2, 16) == (lane % 16 < 2 ? lane : lane - 2));
  EXPECT(__shfl_down_sync(~0U, lane, 30) == (lane < 2 ? lane + 30 : lane));
  EXPECT(__shfl_xor_sync(~0U, lane, 5) == (lane ^ 5));
  const unsigned odd = __ballot_sync(~0U, lane % 2);
  EXPECT(odd == 0xaaaaaaaa);
  if (lane % 2 == 1) {
    EXPECT(__all_sync(odd, lane) == 1);
    EXPECT(__any_sync(odd, lane == 2) == 0);
    EXPECT((__activemask() & ~odd) == 0);
  }
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  EXPECT(cg::reduce(tile, lane, cg::plus<int>()) == lane / 8 * 64 + 28);
  EXPECT(tile.ballot(tile.thread_rank() == 1) == 2);
  EXPECT(tile.meta_group_rank() == threadIdx.x / 8 && tile.meta_group_size() == 8);
  EXPECT(__syncthreads_or(threadIdx.x == 63) != 0);
  EXPECT(__syncthreads_and(threadIdx.x != 63) == 0);
}

__global__ void check(float one) {
  check_integers();
  check_floats(one);
  check_warp();
}

__global__ void add(const int* a, const int* b, int* c, int n) {
  const auto i = static_cast<int>(cg::this_grid().thread_rank());
  if (i < n) __stcs(c + i, __ldg(a + i) + __ldcs(b + i) + failures);
}

void vector_add(const int* a, const int* b, int* c, int n) {
  if (n == 1) check<<<1, 64>>>(1);
  add<<<(n + 255) / 256, 256>>>(a, b, c, n);
}
