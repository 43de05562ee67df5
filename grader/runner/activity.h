// From the records of what a GPU has done to the time of a call.
#pragma once
#include <algorithm>
#include <cstdint>
#include <iterator>
#include <span>
#include <vector>

namespace warplab {

struct Activity {
  // The runner launches a marker as its last work before a timed call.
  enum class Is { kernel, marker, copy_or_set };

  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  Is is = Is::kernel;
  std::uint32_t launch = 0;     // later launches have higher numbers
  std::uint64_t bus_bytes = 0;  // between host and device
};

struct Tally {
  int kernels_before = 0;
  std::uint64_t busy_ns = 0;  // overlaps count once, and gaps not at all
  std::uint64_t bus_bytes = 0;
};

inline int count_kernels(std::span<const Activity> activities) {
  return static_cast<int>(std::count_if(activities.begin(), activities.end(), [](const Activity& activity) {
    return activity.is != Activity::Is::copy_or_set;
  }));
}

// Times that are microseconds apart may be out of order, so the order of the launches has to agree.
inline bool comes_after(const Activity& activity, const Activity& marker) {
  return activity.start_ns > marker.start_ns || activity.launch > marker.launch;
}

// Time counts from the first marker and kernels up to the last, so a student gains nothing by launching another.
inline Tally tally_call(std::vector<Activity> activities) {
  std::sort(activities.begin(), activities.end(),
            [](const Activity& left, const Activity& right) { return left.start_ns < right.start_ns; });
  std::vector<Activity> markers;
  std::copy_if(activities.begin(), activities.end(), std::back_inserter(markers),
               [](const Activity& activity) { return activity.is == Activity::Is::marker; });
  Tally tally;
  if (!markers.empty()) {
    std::vector<Activity> before = activities;
    std::erase_if(before, [&](const Activity& activity) { return comes_after(activity, markers.back()); });
    tally.kernels_before = count_kernels(before) - 1;
    std::erase_if(activities, [&](const Activity& activity) { return !comes_after(activity, markers.front()); });
  }
  std::uint64_t reached = 0;
  for (const Activity& activity : activities) {
    tally.bus_bytes += activity.bus_bytes;
    const std::uint64_t from = std::max(activity.start_ns, reached);
    if (activity.end_ns <= from) continue;
    tally.busy_ns += activity.end_ns - from;
    reached = activity.end_ns;
  }
  return tally;
}

}  // namespace warplab
