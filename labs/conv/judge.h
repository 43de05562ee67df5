// What judge.cpp and judge_files.cpp share.
#pragma once
#include "common/problem.h"

namespace warplab::conv {

struct Taps {
  std::array<std::int32_t, 25> weights{};  // row by row
  int shift = 0;
};

Call make_call(int width, int height, const Taps& taps, const Fill& pixels = Fill::between(0, 255));

FileCase read_picture(const Parameters& parameters, const FileRequest& request);

}  // namespace warplab::conv
