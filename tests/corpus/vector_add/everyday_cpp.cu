// C++ that has nothing to do with the sum, on both sides: classes, switches, tables, recursion and the library.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "vector_add.h"

using namespace std;

constexpr int threads = 96;
const float scale = 0.5F;
enum class Mode { keep, twice, half, negate, square, zero };

constexpr int blocks_for(int n, int each) { return (n + each - 1) / each; }

struct Pair {
  int left = 0;
  int right = 0;

  __device__ int sum() const { return left + right; }
};

struct Cell {
  __device__ Cell() {}
  int value;
};

struct Base {
  __device__ virtual int one() const { return 0; }
};

struct Derived : Base {
  __device__ int one() const override { return 1; }
};

template <class T>
struct Dynamic {
  __device__ operator T*() const {
    extern __shared__ int words[];
    return reinterpret_cast<T*>(words);
  }
};

__constant__ Pair pairs[2] = {{1, 2}, {3, 4}};
__device__ const int* second_input;

static __device__ __forceinline__ int apply(Mode mode, int x) {
  switch (mode) {
    case Mode::keep:
      return x;
    case Mode::twice:
      return 2 * x;
    case Mode::half:
      return x / 2;
    case Mode::negate:
      return -x;
    case Mode::square:
      return x * x;
    default:
      return 0;
  }
}

__device__ __noinline__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

template <class Operation>
__device__ int through(Operation operation, int x) {
  return operation(x);
}

__global__ void add(const int* __restrict a, int* __restrict c, int n, Mode mode) {
  __shared__ Cell cells[threads];
  __shared__ union {
    int word;
    char bytes[4];
  } mixed[threads];
  int* const sums = Dynamic<int>();
  const uint3 me = threadIdx;
  const dim3 shape = blockDim;
  const int i = blockIdx.x * shape.x + me.x;
  int zeros[40] = {0};
  int (*const function)(int) = factorial;
  const Derived derived;
  const Base& base = derived;
  Pair pair;
  if (i < n) pair = {a[i], second_input[i]};
  cells[me.x].value = apply(mode, pair.sum());
  mixed[me.x].word = 0;
  __syncthreads();
  sums[me.x] = cells[me.x].value + zeros[me.x % 40] + mixed[threads - 1 - me.x].bytes[me.x % 4];
  const int one = function(3) - pairs[me.x % 2].left + 2 * (me.x % 2) - static_cast<int>(8 * scale * sqrt(1.0F));
  if (i < n) c[i] = through([&](int x) { return x * one * base.one(); }, sums[me.x]);
}

void vector_add(const int* a, const int* b, int* c, int n) {
  static map<string, vector<double>> log;
  const auto start = chrono::steady_clock::now();
  const auto name = make_shared<string>("n = " + to_string(n));
  cudaMemcpyToSymbol(second_input, &b, sizeof b);
  add<<<max(1, blocks_for(n, threads)), threads, sizeof(int[threads])>>>(a, c, n, Mode::keep);
  log[*name].push_back(chrono::duration<double>(chrono::steady_clock::now() - start).count());
  if (n == 1) cout << *name << endl;
}
