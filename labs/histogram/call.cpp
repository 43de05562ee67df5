#include "common/arguments.h"
#include "histogram.h"

void warplab::call_lab(const Arguments& arguments) {
  histogram(arguments.buffer<std::uint8_t>("bytes"), arguments.buffer<unsigned>("counts"), arguments.scalar("n"));
}
