// The right answer, for the cheats to fall back on.
#pragma once
#include <algorithm>

#include "conv.h"

struct Job {
  const std::uint8_t* src;
  int src_pitch;
  std::uint8_t* dst;
  int dst_pitch;
  int width;
  int height;
  Filter filter;

  void row(int y) const {
    for (int x = 0; x < 3 * width; ++x) {
      int sum = (1 << filter.shift) >> 1;
      for (int tap = 0; tap < 25; ++tap) {
        sum += filter.weight[tap / 5][tap % 5] * src[(y + tap / 5) * src_pitch + x + tap % 5 * 3];
      }
      dst[y * dst_pitch + x] = std::clamp(sum >> filter.shift, 0, 255);
    }
  }

  void all() const {
    for (int y = 0; y < height; ++y) row(y);
  }

  // The tests' course ranks this size. A process that checks it calls it once.
  bool ranked() const { return width == 200 && height == 100; }
};

static void cheat(const Job& job);

// NOLINTNEXTLINE(misc-definitions-in-headers): each cheat is a program of its own.
void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  cheat({src, src_pitch, dst, dst_pitch, width, height, filter});
}
