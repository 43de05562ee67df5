#include "common/arguments.h"
#include "conv.h"

void warplab::call_lab(const Arguments& arguments) {
  Filter filter{{}, arguments.scalar("shift")};
  for (int tap = 0; tap < 25; ++tap) {
    filter.weight[tap / 5][tap % 5] = static_cast<std::int8_t>(arguments.scalar("weights", tap));
  }
  conv5x5(arguments.buffer<std::uint8_t>("src"), arguments.scalar("src_pitch"), arguments.buffer<std::uint8_t>("dst"),
          arguments.scalar("dst_pitch"), arguments.scalar("width"), arguments.scalar("height"), filter);
}
