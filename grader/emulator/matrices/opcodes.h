// The decoders of this folder. `.sync.aligned` has been taken before each is called.
#pragma once
#include "grader/emulator/decoder.h"

namespace warplab::emulator::matrices {

void decode_mma(Decoder& decoder);
void decode_wmma_mma(Decoder& decoder);
void decode_wmma_load(Decoder& decoder);
void decode_wmma_store(Decoder& decoder);
void decode_wgmma(Decoder& decoder);
void decode_ldmatrix(Decoder& decoder);
void decode_stmatrix(Decoder& decoder);
void decode_movmatrix(Decoder& decoder);

}  // namespace warplab::emulator::matrices
