#include "common/arguments.h"
#include "spmv.h"

void warplab::call_lab(const Arguments& arguments) {
  spmv(arguments.buffer<int>("row_starts"), arguments.buffer<int>("columns"), arguments.buffer<float>("values"),
       arguments.buffer<float>("x"), arguments.buffer<float>("y"), arguments.scalar("rows"),
       arguments.scalar("entries"));
}
