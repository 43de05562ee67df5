// CPU baseline: the lab's task on one core, in plain loops.
#include "scan.h"

void exclusive_scan(const int* in, int* out, int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i) {
    out[i] = sum;
    sum += in[i];
  }
}
