#include "common/arguments.h"
#include "hevc.h"

// A file need not define these two.
[[gnu::weak]] decltype(hevc_prepare) hevc_prepare;
[[gnu::weak]] decltype(hevc_release) hevc_release;

namespace warplab {
namespace {

void unpack(decltype(hevc_transform_add)* function, const Arguments& arguments) {
  function(arguments.buffer<std::int16_t>("coeffs"), arguments.buffer<std::uint8_t>("pred"),
           arguments.buffer<std::uint8_t>("out"), arguments.scalar("size"), arguments.scalar("blocks"));
}

}  // namespace

void call_lab(const Arguments& arguments) { unpack(hevc_transform_add, arguments); }

void prepare_lab(const Arguments& arguments) {
  if (&hevc_prepare != nullptr) unpack(hevc_prepare, arguments);
}

void release_lab() {
  if (&hevc_release != nullptr) hevc_release();
}

}  // namespace warplab
