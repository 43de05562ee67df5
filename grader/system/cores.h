#pragma once
#include <vector>

namespace warplab {

// The cores that this thread may run on.
std::vector<int> allowed_cores();

// Confines this thread, and the processes that it starts, to a few cores for as long as it lives.
class Pinning {
 public:
  explicit Pinning(int count);
  Pinning(const Pinning&) = delete;
  Pinning& operator=(const Pinning&) = delete;
  ~Pinning();

 private:
  std::vector<int> before_;
};

}  // namespace warplab
