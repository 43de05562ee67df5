#include "grader/runner/emulated/stream_order.h"

#include <algorithm>

namespace warplab::emulated {
namespace {

// Older work is forgotten, so that a long loop of launches takes linear time. That can hide a race, but never adds one.
constexpr std::size_t most_unfinished = 128;

bool same_touch(const emulator::Touch& left, const emulator::Touch& right) {
  return left.region == right.region && left.writes == right.writes && left.offset == right.offset &&
         left.width == right.width && left.rows == right.rows && left.pitch == right.pitch;
}

bool repeats(const Work& later, const Work& earlier) {
  return later.code == earlier.code && std::equal(later.touches.begin(), later.touches.end(), earlier.touches.begin(),
                                                  earlier.touches.end(), same_touch);
}

}  // namespace

bool StreamOrder::Issued::precedes(const VectorClock& clock) const {
  const auto known = clock.find(stream);
  return known != clock.end() && known->second >= number;
}

Handle StreamOrder::create(unsigned flags, int priority) {
  ++last_handle_;
  streams_[last_handle_] = {last_handle_, flags, priority};
  return last_handle_;
}

void StreamOrder::destroy(Handle handle) {
  refuse_unless(streams_.erase(handle) != 0, cudaErrorInvalidResourceHandle,
                "destroy only a stream that you have created, and only once.");
}

std::vector<const Work*> StreamOrder::unordered_with(Handle handle) {
  const Stream& own = advance(handle);
  std::vector<const Work*> works;
  for (const Issued& issued : unfinished_) {
    if (issued.stream != own.handle && !issued.precedes(own.clock)) works.push_back(&issued.work);
  }
  return works;
}

std::vector<const Work*> StreamOrder::unfinished() const {
  std::vector<const Work*> works;
  for (const Issued& issued : unfinished_) works.push_back(&issued.work);
  return works;
}

void StreamOrder::add(Handle handle, Work work) {
  Stream& own = advance(handle);
  own.clock[own.handle] = ++last_number_;
  publish(own);
  // Whatever is unordered with the earlier of two is also unordered with the later.
  unfinished_.remove_if(
      [&](const Issued& issued) { return issued.stream == own.handle && repeats(work, issued.work); });
  if (unfinished_.size() == most_unfinished) unfinished_.pop_front();
  unfinished_.push_back({own.handle, last_number_, std::move(work)});
}

void StreamOrder::stream_waits(Handle handle, const VectorClock& clock) {
  Stream& own = advance(handle);
  join(own.clock, clock);
  publish(own);
}

void StreamOrder::host_waits(const VectorClock& clock) {
  unfinished_.remove_if([&](const Issued& issued) { return issued.precedes(clock); });
}

// The legacy default stream and the blocking streams wait for each other.
StreamOrder::Stream& StreamOrder::advance(Handle handle) {
  if (handle == 0 || handle == number_of(cudaStreamLegacy)) {
    join(legacy_.clock, blocking_);
    return legacy_;
  }
  if (handle == number_of(cudaStreamPerThread)) {
    thread_local const Handle of_this_thread = create(cudaStreamDefault, 0);
    handle = of_this_thread;
  }
  refuse_unless(streams_.contains(handle), cudaErrorInvalidResourceHandle,
                "create the stream first, and destroy it only after its last use.");
  Stream& own = streams_.at(handle);
  if ((own.flags & cudaStreamNonBlocking) == 0) join(own.clock, legacy_.clock);
  return own;
}

void StreamOrder::join(VectorClock& clock, const VectorClock& other) const {
  for (const auto& [stream, number] : other) clock[stream] = std::max(clock[stream], number);
  // Finished work needs no entry, so a clock does not grow with each stream that there has ever been.
  const std::uint64_t oldest = unfinished_.empty() ? last_number_ : unfinished_.front().number;
  std::erase_if(clock, [&](const auto& entry) { return entry.second < oldest; });
}

void StreamOrder::publish(const Stream& stream) {
  if (&stream != &legacy_ && (stream.flags & cudaStreamNonBlocking) == 0) join(blocking_, stream.clock);
}

}  // namespace warplab::emulated
