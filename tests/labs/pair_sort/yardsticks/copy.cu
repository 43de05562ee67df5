#include "device_copy.h"
#include "pair_sort.h"

void sort_pairs(unsigned* /*keys*/, std::int64_t* /*values*/, unsigned* /*spare_keys*/, std::int64_t* /*spare_values*/,
                int n) {
  warplab::move_bytes(24ULL * n);
}
