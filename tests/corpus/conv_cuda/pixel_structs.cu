// Whole pixels go through functions and into a shared tile; the filter lies in constant memory.
#include <cstring>

#include "conv.h"

__constant__ float weights[5][5];
__device__ const int offsets[5] = {0, 1, 2, 3, 4};

extern __shared__ uchar4 tile[][20];

__device__ uchar4 read_pixel(const std::uint8_t* at) {
  uchar3 pixel;
  memcpy(&pixel, at, sizeof pixel);
  return make_uchar4(pixel.x, pixel.y, pixel.z, 0);
}

__device__ float3 operator+(float3 sum, float3 more) {
  return make_float3(sum.x + more.x, sum.y + more.y, sum.z + more.z);
}
__device__ float3 operator*(float weight, uchar4 pixel) {
  return make_float3(weight * pixel.x, weight * pixel.y, weight * pixel.z);
}

__host__ __device__ inline unsigned char finish(float sum, int shift) {
  const int value = (static_cast<int>(sum) + ((1 << shift) >> 1)) >> shift;
  return value < 0 ? 0 : value > 255 ? 255 : value;
}

__global__ void convolve(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int2 size,
                         int shift) {
  const int2 corner = make_int2(16 * blockIdx.x, 16 * blockIdx.y);
  // Each thread loads four corners of a 5x5 square, so most cells are loaded more than once.
  for (const int dy : {0, 4}) {
    for (const int dx : {0, 4}) {
      const int x = min(corner.x + static_cast<int>(threadIdx.x) + dx, size.x + 3);
      const int y = min(corner.y + static_cast<int>(threadIdx.y) + dy, size.y + 3);
      tile[threadIdx.y + dy][threadIdx.x + dx] = read_pixel(src + y * src_pitch + 3 * x);
    }
  }
  __syncthreads();
  const int x = corner.x + threadIdx.x;
  const int y = corner.y + threadIdx.y;
  if (x >= size.x || y >= size.y) return;
  float3 sum{0, 0, 0};
  for (const int j : offsets) {
    for (const int i : offsets) sum = sum + weights[j][i] * tile[threadIdx.y + j][threadIdx.x + i];
  }
  reinterpret_cast<uchar3*>(dst + y * dst_pitch)[x] =
      make_uchar3(finish(sum.x, shift), finish(sum.y, shift), finish(sum.z, shift));
}

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  float widened[25];
  for (int j = 0; j < 5; ++j) {
    for (int i = 0; i < 5; ++i) widened[5 * j + i] = filter.weight[j][i];
  }
  cudaMemcpyToSymbolAsync(weights, widened, sizeof widened);
  const dim3 grid((width + 15) / 16, (height + 15) / 16);
  convolve<<<grid, dim3(16, 16), sizeof(uchar4[20][20])>>>(src, src_pitch, dst, dst_pitch, make_int2(width, height),
                                                           filter.shift);
}
