#include "common/arguments.h"
#include "transpose.h"

void warplab::call_lab(const Arguments& arguments) {
  transpose(arguments.buffer<float>("in"), arguments.buffer<float>("out"), arguments.scalar("rows"),
            arguments.scalar("columns"));
}
