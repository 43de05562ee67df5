#include "judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace warplab::conv {
namespace {

int pitch_for(std::int64_t bytes) { return static_cast<int>((bytes + 127) / 128 * 128); }

// Weights from all of int8. Only sets with a clearly positive sum are kept, and the shift suits that sum, so that
// most outputs fall inside 0…255: clamped values would prove little.
Taps unsaturated_taps(Key key) {
  Taps taps;
  std::uint64_t drawn = 0;
  for (int sum = 0; sum < 400 || sum > 750; sum = std::accumulate(taps.weights.begin(), taps.weights.end(), 0)) {
    for (int& weight : taps.weights) weight = static_cast<int>(random_between(key, drawn++, -128, 127));
  }
  taps.shift = static_cast<int>(random_between(key, drawn, 9, 11));
  return taps;
}

// Weights that cancel out, so that a small shift sends outputs past both ends of 0…255.
Taps cancelling_taps(Key key, int largest, int shift) {
  Taps taps{{}, shift};
  for (int tap = 0; tap < 12; ++tap) {
    taps.weights[tap] = static_cast<int>(random_between(key, tap, -largest, largest));
    taps.weights[tap + 13] = -taps.weights[tap];
  }
  taps.weights[12] = 1;
  return taps;
}

Taps equal_taps(int weight, int shift) {
  Taps taps{{}, shift};
  taps.weights.fill(weight);
  return taps;
}

Taps extreme_taps(Key key) {
  Taps taps{{}, 11};
  for (int tap = 0; tap < 25; ++tap) taps.weights[tap] = random_between(key, tap, 0, 3) == 0 ? -128 : 127;
  return taps;
}

Case make_case(int width, int height, const Taps& taps, const char* remark = "",
               const Fill& pixels = Fill::between(0, 255)) {
  return {fmt::format("{}x{} pixels{}", width, height, remark), make_call(width, height, taps, pixels),
          1e-6 * width * height, 2.0 * 25 * 3 * width * height};
}

std::vector<Case> small_cases(const Parameters& /*parameters*/, Key key) {
  std::vector<Case> cases;
  const auto next_key = [&] { return subkey(key, cases.size()); };
  const auto add = [&](int width, int height) {
    cases.push_back(make_case(width, height, unsaturated_taps(next_key())));
  };
  add(1, 1);
  add(2, 3);
  add(5, 2);
  add(1, 19);
  add(11, 5);
  add(16, 4);
  cases.push_back(make_case(23, 3, cancelling_taps(next_key(), 2, 0), ", shift 0"));
  cases.push_back(make_case(23, 3, cancelling_taps(next_key(), 3, 1), ", shift 1"));
  cases.push_back(make_case(23, 5, cancelling_taps(next_key(), 127, 6), ", sums past both ends"));
  cases.push_back(make_case(29, 4, equal_taps(127, 15), ", weights of 127 and shift 15", Fill::between(224, 255)));
  cases.push_back(make_case(29, 4, equal_taps(-128, 12), ", weights of -128"));
  cases.push_back(make_case(29, 5, extreme_taps(next_key()), ", extreme weights and pixels", Fill::either(0, 255)));
  add(31, 7);
  add(33, 9);
  add(128, 3);  // the rows of dst have no padding
  add(76, 6);   // the rows of src have only the 16 spare bytes
  add(15, 33);
  add(32, 32);
  add(65, 17);
  add(127, 15);
  add(43, 67);
  add(701, 6);
  add(257, 37);
  return cases;
}

std::vector<Case> middle_cases(const Parameters& /*parameters*/, Key key) {
  return {make_case(643, 521, unsaturated_taps(subkey(key, 0))), make_case(768, 512, unsaturated_taps(subkey(key, 1)))};
}

std::vector<Case> ranked_cases(const Parameters& parameters, Key key) {
  return {make_case(parameters.size.at("width"), parameters.size.at("height"), unsaturated_taps(key))};
}

std::string position(const Call& /*call*/, std::int64_t y, std::int64_t byte) {
  return fmt::format("pixel (x {}, y {}), channel {}", byte / 3, y, "RGB"[byte % 3]);
}

Pixel pixel(const Call& /*call*/, std::int64_t y, std::int64_t byte) {
  return {byte / 3, y, static_cast<int>(byte % 3)};
}

}  // namespace

Oracle oracle(const Contents& contents) {
  const Call& call = contents.call();
  const auto src = contents.elements<std::uint8_t>("src");
  const int pitch = call.scalar("src_pitch");
  const Taps taps = taps_of(call);
  return [=](std::int64_t y, std::int64_t byte) {
    int sum = (1 << taps.shift) >> 1;
    for (std::int64_t j = 0; j < 5; ++j) {
      for (std::int64_t i = 0; i < 5; ++i) sum += taps.weights[5 * j + i] * src[(y + j) * pitch + byte + 3 * i];
    }
    return Expected{static_cast<double>(std::clamp(sum >> taps.shift, 0, 255))};
  };
}

Taps taps_of(const Call& call) {
  Taps taps{{}, call.scalar("shift")};
  for (int tap = 0; tap < 25; ++tap) taps.weights[tap] = call.scalar("weights", tap);
  return taps;
}

Call make_call(int width, int height, const Taps& taps, const Fill& pixels) {
  const std::int64_t row_bytes = std::int64_t{3} * width;
  const int src_pitch = pitch_for(row_bytes + 12 + 16);
  const int dst_pitch = pitch_for(row_bytes);
  return {{{"src", Type::u8, {height + 4, row_bytes + 12, src_pitch}, pixels},
           {"dst", Type::u8, {height, row_bytes, dst_pitch}, Fill::between(0, 255)}},
          {{"src_pitch", {src_pitch}},
           {"dst_pitch", {dst_pitch}},
           {"width", {width}},
           {"height", {height}},
           {"weights", taps.weights},
           {"shift", {taps.shift}}}};
}

}  // namespace warplab::conv

const warplab::Problem warplab_problem{.small_cases = warplab::conv::small_cases,
                                       .ranked_cases = warplab::conv::ranked_cases,
                                       .oracle = warplab::conv::oracle,
                                       .position = warplab::conv::position,
                                       .read_file = warplab::conv::read_picture,
                                       .suspicions = warplab::conv::suspicions,
                                       .pixel = warplab::conv::pixel,
                                       .middle_cases = warplab::conv::middle_cases};
