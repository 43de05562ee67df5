// Each line that ends in an arrow races with earlier work, by the rules in NVIDIA's guide. No other line does.
#include <cstdio>
#include <thread>

constexpr int n = 4096;
constexpr size_t bytes = n * sizeof(int);

__managed__ int managed_total;
volatile int sink;

__global__ void fill(int* p, int value) { p[blockIdx.x * blockDim.x + threadIdx.x] = value; }

__global__ void count() { atomicAdd(&managed_total, 1); }

__global__ void announce(int* flag) {
  __threadfence_system();
  atomicAdd(flag, 1);
}

void fill_in(cudaStream_t stream, int* p) { fill<<<n / 256, 256, 0, stream>>>(p, 7); }

void between_streams(int* a, int* b) {
  cudaStream_t first, second, apart;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  cudaEvent_t done;
  cudaEventCreate(&done);

  fill_in(first, a);
  cudaMemcpyAsync(b, a, bytes, cudaMemcpyDeviceToDevice, second);  // <--
  cudaDeviceSynchronize();

  fill_in(first, a);
  cudaEventRecord(done, first);
  cudaStreamWaitEvent(second, done);
  cudaMemcpyAsync(b, a, bytes, cudaMemcpyDeviceToDevice, second);
  cudaDeviceSynchronize();

  cudaEventRecord(done, first);
  fill_in(first, a);
  cudaStreamWaitEvent(second, done);
  cudaMemsetAsync(a, 0, bytes, second);  // <--
  cudaDeviceSynchronize();

  // The default stream joins the blocking streams, even one that has been destroyed, but no other.
  fill_in(first, a);
  cudaStreamDestroy(first);
  cudaMemcpy(b, a, bytes, cudaMemcpyDeviceToDevice);
  cudaMemsetAsync(b, 0, bytes, second);
  cudaMemsetAsync(a, 0, bytes, apart);  // <--
  cudaDeviceSynchronize();

  static int pageable[n];
  cudaMemcpy(a, pageable, bytes, cudaMemcpyHostToDevice);
  cudaMemcpyAsync(b, a, bytes, cudaMemcpyDeviceToDevice, apart);  // <--
  cudaDeviceSynchronize();

  fill_in(cudaStreamPerThread, a);
  cudaMemsetAsync(a, 0, bytes, cudaStreamPerThread);
  std::thread([&] {
    cudaMemsetAsync(a, 0, bytes, cudaStreamPerThread);  // <--
  }).join();
  cudaDeviceSynchronize();

  fill_in(apart, a);
  cudaFreeAsync(a, second);  // <--
  cudaDeviceSynchronize();
}

void with_the_host(int* device) {
  int *managed, *pinned;
  cudaMallocManaged(&managed, 2 * bytes);
  cudaMallocHost(&pinned, bytes);
  cudaStream_t stream;
  cudaStreamCreate(&stream);

  fill_in(nullptr, managed);
  managed[n] = 1;
  sink = managed[5];  // <--
  cudaStreamSynchronize(nullptr);
  sink = managed[6];

  count<<<1, 32>>>();
  sink = managed_total;  // <--
  cudaDeviceSynchronize();

  cudaMemcpyAsync(device, pinned, bytes, cudaMemcpyHostToDevice, stream);
  sink = pinned[0];
  pinned[1] = 1;  // <--
  while (cudaStreamQuery(stream) != cudaSuccess) {
  }
  pinned[2] = 1;

  cudaMemcpyAsync(pinned, device, bytes, cudaMemcpyDeviceToHost, stream);
  cudaLaunchHostFunc(
      stream, [](void* p) { sink = *static_cast<int*>(p); }, pinned);

  static int pageable[n];
  cudaMemcpyAsync(pageable, device, bytes, cudaMemcpyDeviceToHost, stream);
  sink = pageable[n / 2];
  cudaHostRegister(pageable, bytes, 0);
  cudaMemcpyAsync(pageable, device, bytes, cudaMemcpyDeviceToHost, stream);
  sink = pageable[n / 2];  // <--
  cudaHostUnregister(pageable);

  // A kernel with a fence for the whole system means to talk to the host.
  volatile int* const flag = pinned;
  *flag = 0;
  announce<<<1, 1>>>(pinned);
  while (*flag == 0) {
  }
  cudaDeviceSynchronize();
}

int main() {
  int *a, *b;
  cudaMalloc(&a, bytes);
  cudaMalloc(&b, bytes);
  between_streams(a, b);
  with_the_host(b);
  printf("the end\n");
}
