#include "common/arguments.h"
#include "scan.h"

void warplab::call_lab(const Arguments& arguments) {
  exclusive_scan(arguments.buffer<int>("in"), arguments.buffer<int>("out"), arguments.scalar("n"));
}
