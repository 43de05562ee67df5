#pragma once
#include <map>

#include "grader/gpu/refusal.h"

namespace warplab::gpu {

// Things of the runtime's that a file has made. It knows them only by number, since they are pointers that the runtime
// would follow. Its functions throw Refused.
template <class Thing, cudaError_t (*destroy)(Thing)>
class Handles {
 public:
  explicit Handles(std::size_t most) : most_(most) {}
  Handles(const Handles&) = delete;
  Handles& operator=(const Handles&) = delete;
  ~Handles() {
    for (const auto& [handle, thing] : things_) destroy(thing);
  }

  // `create` gets a Thing* and returns the runtime's code.
  template <class Create>
  orders::Handle add(Create create) {
    refuse_unless(things_.size() < most_, cudaErrorMemoryAllocation);
    Thing thing{};
    pass_on(create(&thing));
    things_[++last_] = thing;
    return last_;
  }

  Thing at(orders::Handle handle) const {
    refuse_unless(things_.contains(handle), cudaErrorInvalidResourceHandle);
    return things_.at(handle);
  }

  void remove(orders::Handle handle) {
    const Thing thing = at(handle);
    things_.erase(handle);
    pass_on(destroy(thing));
  }

 private:
  std::map<orders::Handle, Thing> things_;
  std::size_t most_;
  orders::Handle last_ = 0x1000;  // above the runtime's own streams
};

}  // namespace warplab::gpu
