#include "image.h"

#include <fmt/format.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <memory>

#include "files.h"
#include "input_error.h"

namespace warplab {

Image read_image(const std::filesystem::path& path) {
  const std::string file = read_file(path);
  const auto* bytes = reinterpret_cast<const stbi_uc*>(file.data());
  const int length = static_cast<int>(file.size());
  Image image;
  if (stbi_info_from_memory(bytes, length, &image.width, &image.height, nullptr) != 0 &&
      std::int64_t{image.width} * image.height > max_image_pixels) {
    throw InputError(fmt::format("cannot read {}: {}x{} is more than the limit of {} megapixels", path.string(),
                                 image.width, image.height, max_image_pixels / 1'000'000));
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(bytes, length, &image.width, &image.height, nullptr, 3), stbi_image_free);
  if (!pixels || image.width < 1 || image.height < 1) {
    throw InputError(
        fmt::format("cannot read {}: it is damaged, or not a PNG, JPEG, BMP, GIF, TGA or PNM picture", path.string()));
  }
  image.pixels.assign(pixels.get(), pixels.get() + std::size_t{3} * image.width * image.height);
  return image;
}

std::string encode_png(const std::uint8_t* pixels, int width, int height, int pitch) {
  std::string png;
  const auto append = [](void* target, void* bytes, int count) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(bytes), count);
  };
  if (stbi_write_png_to_func(append, &png, width, height, 3, pixels, pitch) == 0) throw std::bad_alloc();
  return png;
}

}  // namespace warplab
