#include "grader/runner/cuda/gpu_clock.h"

#ifdef WARPLAB_CUPTI
#include <cupti.h>

#include <cstdlib>
#include <mutex>
#include <utility>

#include "grader/runner/activity.h"
#include "grader/runner/cuda/kernels.h"

namespace warplab {
namespace {

constexpr std::size_t buffer_bytes = std::size_t{64} * 1024;

struct Records {
  std::vector<Activity> activities;
  std::size_t dropped = 0;
};

// CUPTI delivers records on a thread of its own.
std::mutex records_mutex;
Records records;

bool crosses_the_bus(const CUpti_ActivityMemcpy5& copy) {
  return copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD || copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH ||
         copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOA || copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_ATOH;
}

// Later versions of these records only add fields at the end.
Activity activity_in(const CUpti_Activity& record) {
  if (record.kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    const auto& copy = reinterpret_cast<const CUpti_ActivityMemcpy5&>(record);
    return {copy.start, copy.end, Activity::Is::copy_or_set, copy.correlationId,
            crosses_the_bus(copy) ? copy.bytes : 0};
  }
  if (record.kind == CUPTI_ACTIVITY_KIND_MEMSET) {
    const auto& set = reinterpret_cast<const CUpti_ActivityMemset4&>(record);
    return {set.start, set.end, Activity::Is::copy_or_set, set.correlationId};
  }
  const auto& kernel = reinterpret_cast<const CUpti_ActivityKernel9&>(record);
  const bool marker = kernel.name != nullptr && kernel.name == marker_name;
  return {kernel.start, kernel.end, marker ? Activity::Is::marker : Activity::Is::kernel, kernel.correlationId};
}

void CUPTIAPI give_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *buffer = static_cast<std::uint8_t*>(std::aligned_alloc(8, buffer_bytes));
  *size = buffer_bytes;
  *most_records = 0;
}

void CUPTIAPI take_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer, std::size_t /*size*/,
                          std::size_t used) {
  const std::lock_guard lock(records_mutex);
  for (CUpti_Activity* record = nullptr; cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;) {
    const Activity& activity = records.activities.emplace_back(activity_in(*record));
    if (activity.start_ns == 0 || activity.end_ns == 0) ++records.dropped;  // its times could not be collected
  }
  std::size_t dropped = 0;
  cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
  records.dropped += dropped;
  std::free(buffer);
}

Records take_records() {
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  const std::lock_guard lock(records_mutex);
  return std::exchange(records, {});
}

class CuptiClock : public GpuClock {
 public:
  int forget() override { return count_kernels(take_records().activities); }

  Reading read() override {
    const Records taken = take_records();
    const Tally tally = tally_call(taken.activities);
    return {{.busy_us = 1e-3 * static_cast<double>(tally.busy_ns),
             .transferred_bytes = tally.bus_bytes,
             .dropped_records = static_cast<std::uint32_t>(taken.dropped),
             .clock = DeviceClock::cupti},
            tally.kernels_before};
  }
};

}  // namespace

void shrink_cupti_buffers() {
  // A refusal costs only speed.
  const auto set = [](CUpti_ActivityAttribute attribute, std::size_t value) {
    std::size_t size = sizeof value;
    cuptiActivitySetAttribute(attribute, &size, &value);
  };
  set(CUPTI_ACTIVITY_ATTR_DEVICE_BUFFER_SIZE, buffer_bytes);
  set(CUPTI_ACTIVITY_ATTR_DEVICE_BUFFER_POOL_LIMIT, 12'000);  // together they hold as much as the default ones
}

std::unique_ptr<GpuClock> make_cupti_clock() {
  if (cuptiActivityRegisterCallbacks(give_buffer, take_buffer) != CUPTI_SUCCESS) return nullptr;
  for (const auto kind :
       {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMSET}) {
    if (cuptiActivityEnable(kind) != CUPTI_SUCCESS) return nullptr;
  }
  return std::make_unique<CuptiClock>();
}

}  // namespace warplab
#else
void warplab::shrink_cupti_buffers() {}
std::unique_ptr<warplab::GpuClock> warplab::make_cupti_clock() { return nullptr; }
#endif
