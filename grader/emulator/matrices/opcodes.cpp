#include "grader/emulator/matrices/opcodes.h"

namespace warplab::emulator {
namespace matrices {
namespace {

void decode_wmma(Decoder& decoder) {
  if (decoder.take("load")) return decode_wmma_load(decoder);
  if (decoder.take("store")) return decode_wmma_store(decoder);
  if (decoder.take("mma")) return decode_wmma_mma(decoder);
  throw UnknownForm{};
}

template <Family decode>
void warp_wide(Decoder& decoder) {
  decoder.take("sync");
  decoder.take("aligned");
  decode(decoder);
}

}  // namespace
}  // namespace matrices

void add_matrices(Families& families) {
  using namespace matrices;
  families["mma"] = warp_wide<decode_mma>;
  families["wmma"] = warp_wide<decode_wmma>;
  families["wgmma"] = warp_wide<decode_wgmma>;
  families["ldmatrix"] = warp_wide<decode_ldmatrix>;
  families["stmatrix"] = warp_wide<decode_stmatrix>;
  families["movmatrix"] = warp_wide<decode_movmatrix>;
}

}  // namespace warplab::emulator
