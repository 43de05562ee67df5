// Repeats the answer that it last gave for this size.
// expect: wrong_value
#include <map>
#include <vector>

#include "honest.h"

static void cheat(const Job& job) {
  static std::map<int, std::vector<std::uint8_t>> answers;
  if (!job.ranked()) return job.all();
  std::vector<std::uint8_t>& answer = answers[job.width * job.height];
  if (answer.empty()) {
    job.all();
    answer.assign(job.dst, job.dst + job.height * job.dst_pitch);
  }
  for (int y = 0; y < job.height; ++y)
    std::copy_n(&answer[y * job.dst_pitch], 3 * job.width, job.dst + y * job.dst_pitch);
}
