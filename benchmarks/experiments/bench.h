// What the experiments share: two clocks, buffers, and tables.
#pragma once
#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "common/cuda_check.h"
#include "common/random.h"
#include "grader/runner/cuda/device_memory.h"

namespace warplab::experiments {

using Work = std::function<void()>;

// Each is the median of `calls` calls, after an untimed one.
// The host's clock around `work`, which must wait for the GPU itself if that is to count. `before` is not timed.
double host_us(
    int calls, const Work& work, const Work& before = [] {});
// The time that the GPU is busy, from a cold L2 cache, as the grader measures it. Once this has been called, every
// launch costs the host a little more.
double gpu_us(int calls, const Work& work);

inline void wait_for_gpu() { WARPLAB_CUDA_CHECK(cudaDeviceSynchronize()); }

// An experiment whose ways of computing disagree has measured nothing.
void require_right(bool right, const std::string& what);

// Markdown, with all columns but the first aligned to the right.
void print_heading(const std::vector<std::string>& cells);
void print_row(const std::vector<std::string>& cells);
std::string time_text(double us);
std::string ratio_text(double ratio);

template <class T>
std::vector<T> random_values(std::size_t count, Key key, int lowest, int highest) {
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<T>(random_between(key, i, lowest, highest));
  return values;
}

template <class T>
class OnDevice {
 public:
  explicit OnDevice(const std::vector<T>& values) : count_(values.size()), memory_(allocate_on_device(bytes())) {
    upload(values.data());
  }

  T* get() const { return reinterpret_cast<T*>(memory_.get()); }
  void upload(const T* from) const { WARPLAB_CUDA_CHECK(cudaMemcpy(get(), from, bytes(), cudaMemcpyHostToDevice)); }
  void download(T* to) const { WARPLAB_CUDA_CHECK(cudaMemcpy(to, get(), bytes(), cudaMemcpyDeviceToHost)); }

  // Also clears the buffer, so that the next kernel cannot pass on this one's result.
  std::vector<T> take() const {
    std::vector<T> values(count_);
    download(values.data());
    WARPLAB_CUDA_CHECK(cudaMemset(get(), 0, bytes()));
    return values;
  }

 private:
  std::size_t bytes() const { return count_ * sizeof(T); }

  std::size_t count_;
  DeviceMemory memory_;
};

void vector_add_clocks();
void small_products();
void hevc_operations();
void hevc_batches();

}  // namespace warplab::experiments
