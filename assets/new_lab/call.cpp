#include "common/arguments.h"
#include "new_lab.h"

void warplab::call_lab(const Arguments& arguments) {
  reverse_vector(arguments.buffer<int>("in"), arguments.buffer<int>("out"), arguments.scalar("n"));
}
