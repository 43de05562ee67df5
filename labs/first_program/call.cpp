#include "common/arguments.h"
#include "first_program.h"

void warplab::call_lab(const Arguments& arguments) {
  first_program(arguments.buffer<int>("a"), arguments.buffer<int>("b"), arguments.buffer<int>("c"),
                arguments.scalar("n"));
}
