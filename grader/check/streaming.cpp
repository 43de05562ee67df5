#include "grader/check/streaming.h"

#ifdef __SSE2__
#include <emmintrin.h>

#include <algorithm>
#include <vector>

#include "grader/base/parallel.h"

namespace warplab {
namespace {

constexpr std::size_t piece_bytes = 64 * Layout::page;
constexpr int most_threads = 16;  // each takes time to wake

// The piece starts on a page.
void stream_piece(const Contents& contents, int index, std::size_t offset, std::span<std::byte> piece) {
  alignas(__m128i) std::array<std::byte, Layout::page> page;
  std::size_t done = 0;
  for (; done + page.size() <= piece.size(); done += page.size()) {
    contents.copy(index, offset + done, page);
    for (std::size_t at = 0; at < page.size(); at += sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(&piece[done + at]),
                       _mm_load_si128(reinterpret_cast<const __m128i*>(&page[at])));
    }
  }
  _mm_sfence();
  contents.copy(index, offset + done, piece.subspan(done));
}

}  // namespace

void stream_buffers(const Arena& arena, const Contents& contents, int threads) {
  std::vector<std::pair<int, std::size_t>> pieces;  // a buffer and an offset
  for (int index = 0; index < contents.call().buffer_count(); ++index) {
    for (std::size_t offset = 0; offset < arena.buffer(index).size(); offset += piece_bytes)
      pieces.emplace_back(index, offset);
  }
  const auto fill_piece = [&](std::size_t piece) {
    const auto [index, offset] = pieces[piece];
    const std::span<std::byte> rest = arena.buffer(index).subspan(offset);
    stream_piece(contents, index, offset, rest.first(std::min(piece_bytes, rest.size())));
  };
  for_each_parallel(pieces.size(), std::min(threads, most_threads), fill_piece, Threads::kept);
}

}  // namespace warplab
#else
#include "grader/check/buffers.h"

// Without streaming stores, one thread leaves the least in the caches.
void warplab::stream_buffers(const Arena& arena, const Contents& contents, int /*threads*/) {
  fill_buffers(arena, contents);
}
#endif
