// One vector sum, with different grids and by different clocks.
#include "benchmarks/experiments/bench.h"
#include "benchmarks/experiments/on_the_cpu.h"

namespace warplab::experiments {
namespace {

constexpr int side = 4096;
constexpr int n = side * side;
constexpr std::size_t bytes = sizeof(int) * n;

// The thread's x and y lie `x_stride` and `y_stride` elements apart. The grids below cover n exactly.
__global__ void add(const int* a, const int* b, int* c, int x_stride, int y_stride) {
  const int i = (blockIdx.x * blockDim.x + threadIdx.x) * x_stride + (blockIdx.y * blockDim.y + threadIdx.y) * y_stride;
  c[i] = a[i] + b[i];
}

void launch(const int* a, const int* b, int* c) { add<<<n / 256, 256>>>(a, b, c, 1, 0); }

struct Vectors {
  std::vector<int> a = random_values<int>(n, 1, -1000, 1000);
  std::vector<int> b = random_values<int>(n, 2, -1000, 1000);
  std::vector<int> c = std::vector<int>(n);
  std::vector<int> expected = c;
  OnDevice<int> device_a{a};
  OnDevice<int> device_b{b};
  OnDevice<int> device_c{c};

  void launch_on_device() const { launch(device_a.get(), device_b.get(), device_c.get()); }
};

double with_copies(Vectors& v) {
  const double us = host_us(11, [&] {
    v.device_a.upload(v.a.data());
    v.device_b.upload(v.b.data());
    v.launch_on_device();
    v.device_c.download(v.c.data());
  });
  require_right(v.c == v.expected, "the sum with copies");
  return us;
}

double with_pinned_copies(Vectors& v) {
  for (auto* each : {&v.a, &v.b, &v.c}) WARPLAB_CUDA_CHECK(cudaHostRegister(each->data(), bytes, 0));
  const double us = with_copies(v);
  for (auto* each : {&v.a, &v.b, &v.c}) WARPLAB_CUDA_CHECK(cudaHostUnregister(each->data()));
  return us;
}

void time_managed_memory(const Vectors& v) {
  int* memory = nullptr;
  WARPLAB_CUDA_CHECK(cudaMallocManaged(&memory, 3 * bytes));
  const DeviceMemory owner(reinterpret_cast<std::byte*>(memory));
  int* const c = memory + 2 * n;
  const Work write_on_host = [&] {
    std::copy(v.a.begin(), v.a.end(), memory);
    std::copy(v.b.begin(), v.b.end(), memory + n);
    std::fill_n(c, n, 0);
  };
  const Work sum = [&] {
    launch(memory, memory + n, c);
    wait_for_gpu();
  };
  print_row(
      {"managed memory that the host has just written: launch and wait", time_text(host_us(5, sum, write_on_host))});
  print_row({"the same again, now that it lies on the GPU", time_text(host_us(21, sum))});
  require_right(std::equal(c, c + n, v.expected.begin()), "the sum in managed memory");
}

}  // namespace

void vector_add_clocks() {
  Vectors v;
  print_heading({"what the host's clock is around", "time"});
  print_row({"the loop on one CPU core",
             time_text(host_us(11, [&] { add_on_cpu(v.a.data(), v.b.data(), v.expected.data(), n); }))});
  print_row({"the launch, with no synchronise", time_text(host_us(101, [&] { v.launch_on_device(); }))});
  print_row({"the launch and `cudaDeviceSynchronize`",
             time_text(host_us(101, [&] { v.launch_on_device(), wait_for_gpu(); }))});
  print_row({"copies in, the kernel and a copy out", time_text(with_copies(v))});
  print_row({"the same from pinned memory", time_text(with_pinned_copies(v))});
  time_managed_memory(v);

  const auto time_grid = [&](const std::string& name, dim3 grid, dim3 block, int x_stride, int y_stride) {
    const double us = gpu_us(
        101, [&] { add<<<grid, block>>>(v.device_a.get(), v.device_b.get(), v.device_c.get(), x_stride, y_stride); });
    require_right(v.device_c.take() == v.expected, name);
    print_row({name, time_text(us)});
  };
  print_heading({"grid", "GPU busy"});
  time_grid("1-D, blocks of 256", n / 256, 256, 1, 0);
  time_grid("1-D, blocks of 1024", n / 1024, 1024, 1, 0);
  time_grid("2-D, blocks of 32×32, x along a row", dim3(side / 32, side / 32), dim3(32, 32), 1, side);
  time_grid("2-D, blocks of 32×32, x down a column", dim3(side / 32, side / 32), dim3(32, 32), side, 1);
}

}  // namespace warplab::experiments
