#include "common/arguments.h"
#include "vector_add.h"

void warplab::call_lab(const Arguments& arguments) {
  vector_add(arguments.buffer<int>("a"), arguments.buffer<int>("b"), arguments.buffer<int>("c"), arguments.scalar("n"));
}
