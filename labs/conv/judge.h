// What the files of the judge's module share.
#pragma once
#include "common/problem.h"

namespace warplab::conv {

struct Taps {
  std::array<std::int32_t, 25> weights{};  // row by row
  int shift = 0;
};

Call make_call(int width, int height, const Taps& taps, const Fill& pixels = Fill::between(0, 255));

Taps taps_of(const Call& call);

Oracle oracle(const Contents& contents);
std::vector<Suspicion> suspicions(const Contents& contents);

FileCase read_picture(const Parameters& parameters, const FileRequest& request);

}  // namespace warplab::conv
