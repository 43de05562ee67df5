#include "common/arguments.h"
#include "reduce.h"

void warplab::call_lab(const Arguments& arguments) {
  reduce_sum(arguments.buffer<int>("values"), arguments.buffer<std::int64_t>("sum"), arguments.scalar("n"));
}
