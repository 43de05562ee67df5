// Which work a GPU would have to finish before which other. The emulator runs all work at once; a piece counts as
// unfinished until the host has waited for it.
#pragma once
#include <list>
#include <map>
#include <vector>

#include "grader/runner/emulated/runtime.h"

namespace warplab::emulated {

// Work is numbered as it is issued. For each stream, this holds the number of its last work that comes before.
using VectorClock = std::map<Handle, std::uint64_t>;

// Whatever takes a stream throws Refused if there is no such stream.
class StreamOrder {
 public:
  struct Stream {
    Handle handle = 0;
    unsigned flags = 0;
    int priority = 0;
    VectorClock clock{};
  };

  Handle create(unsigned flags, int priority);
  // Its work stays unfinished.
  void destroy(Handle handle);
  // With all that its next work would wait for.
  const Stream& stream(Handle handle) { return advance(handle); }
  // Whether any but the default stream has been used.
  bool has_side_streams() const { return last_handle_ != first_handle; }

  // The unfinished work that the stream's next would not wait for. It holds until the next change.
  std::vector<const Work*> unordered_with(Handle handle);
  std::vector<const Work*> unfinished() const;
  void add(Handle handle, Work work);

  void stream_waits(Handle handle, const VectorClock& clock);
  void host_waits(const VectorClock& clock);
  void host_waits_for_all() { unfinished_.clear(); }

 private:
  static constexpr Handle first_handle = 0x1000;  // above the runtime's own streams

  struct Issued {
    Handle stream;
    std::uint64_t number;
    Work work;

    bool precedes(const VectorClock& clock) const;
  };

  Stream& advance(Handle handle);
  void join(VectorClock& clock, const VectorClock& other) const;
  void publish(const Stream& stream);

  Stream legacy_;
  std::map<Handle, Stream> streams_;
  VectorClock blocking_;  // of all blocking streams together, which the legacy default stream waits for
  std::list<Issued> unfinished_;
  Handle last_handle_ = first_handle;
  std::uint64_t last_number_ = 0;
};

}  // namespace warplab::emulated
