#include "common/arguments.h"
#include "matmul.h"

void warplab::call_lab(const Arguments& arguments) {
  matmul(arguments.buffer<float>("a"), arguments.buffer<float>("b"), arguments.buffer<float>("c"),
         arguments.scalar("m"), arguments.scalar("n"), arguments.scalar("k"));
}
