#pragma once
#include <vector>

namespace warplab {

// The cores that this thread may run on.
std::vector<int> allowed_cores();

// Keeps this thread, and all that it starts, to one of `count` equal parts of its cores.
void keep_to_part_of_cores(int index, int count);

// Confines this thread, and the processes that it starts, to a few cores for as long as it lives.
class Pinning {
 public:
  explicit Pinning(const std::vector<int>& cores);
  Pinning(const Pinning&) = delete;
  Pinning& operator=(const Pinning&) = delete;
  ~Pinning();

 private:
  std::vector<int> before_;
};

}  // namespace warplab
