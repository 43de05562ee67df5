// CPU baseline: the lab's task on one core, in plain loops.
#include "reduce.h"

void reduce_sum(const int* values, std::int64_t* sum, int n) {
  std::int64_t total = 0;
  for (int i = 0; i < n; ++i) total += values[i];
  *sum = total;
}
