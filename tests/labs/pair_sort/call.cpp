#include "common/arguments.h"
#include "pair_sort.h"

void warplab::call_lab(const Arguments& arguments) {
  sort_pairs(arguments.buffer<unsigned>("keys"), arguments.buffer<std::int64_t>("values"),
             arguments.buffer<unsigned>("spare_keys"), arguments.buffer<std::int64_t>("spare_values"),
             arguments.scalar("n"));
}
