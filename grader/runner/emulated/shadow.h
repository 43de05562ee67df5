// For each cell of a region, who last wrote it and who has read it.
#pragma once
#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "grader/runner/emulated/execution.h"

namespace emu {

// An `overtaken` access is a plain write that an atomic has followed. It is kept among the reads.
enum class Manner : std::uint32_t { plain, atomic, compare_and_swap, overtaken };

struct Access {
  std::uint32_t thread = 0;
  Tick tick = 0;  // 0 for never
  CodeAddress address : 30 = 0;
  Manner manner : 2 = Manner::plain;

  bool atomic() const { return manner == Manner::atomic || manner == Manner::compare_and_swap; }
};

struct Cell {
  Access write;
  Access last_read;
  Access other_read;      // of the earlier reads, the one that a later write is likeliest to race with
  bool repeated = false;  // two threads of this launch have written it
};

// Pages are made when first touched. A cell covers 4 bytes, until a narrower access splits its page's cells.
class Shadow {
 public:
  static constexpr std::size_t page_bytes = 256;

  // The range must lie within one page. Empty when the memory for shadows is used up.
  std::span<Cell> cells(std::size_t offset, std::size_t bytes) {
    const std::size_t number = offset / page_bytes;
    Page* page = number < pages_.size() ? pages_[number].get() : nullptr;
    if (page == nullptr || ((offset | bytes) & ((1U << page->shift) - 1)) != 0) page = prepare(offset, bytes);
    if (page == nullptr) return {};
    return {page->cells.data() + (offset % page_bytes >> page->shift), bytes >> page->shift};
  }

 private:
  struct Page {
    Page() = default;
    Page(const Page&) = delete;
    Page& operator=(const Page&) = delete;
    ~Page();

    unsigned shift = 2;  // a cell covers 2^shift bytes
    std::vector<Cell> cells;
  };

  Page* prepare(std::size_t offset, std::size_t bytes);

  std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace emu
