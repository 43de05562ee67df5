#pragma once
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace warplab {

// Rows of interleaved R, G, B bytes, with nothing between the rows.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;
};

inline constexpr std::int64_t max_image_pixels = 64'000'000;

// Reads any format that stb_image knows. Grey becomes RGB, and alpha is dropped. Throws InputError.
Image read_image(const std::filesystem::path& path);

std::string encode_png(const std::uint8_t* pixels, int width, int height, int pitch);

}  // namespace warplab
