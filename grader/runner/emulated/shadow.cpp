#include "grader/runner/emulated/shadow.h"

#include <bit>

namespace emu {
namespace {

// The small cases need a tenth of this. Past it, new pages get bounds checks only.
constexpr std::size_t most_cells = std::size_t{128} * 1024 * 1024 / sizeof(Cell);

std::size_t cells_in_use = 0;

}  // namespace

Shadow::Page::~Page() { cells_in_use -= cells.size(); }

Shadow::Page* Shadow::prepare(std::size_t offset, std::size_t bytes) {
  const std::size_t number = offset / page_bytes;
  if (number >= pages_.size() || !pages_[number]) {
    // A small region, as shared memory is, is always followed.
    if (cells_in_use > most_cells && offset > 256 * 1024) return nullptr;
    pages_.resize(std::max(pages_.size(), number + 1));
    pages_[number] = std::make_unique<Page>();
  }
  Page& page = *pages_[number];
  const unsigned shift = std::min<unsigned>(page.shift, std::countr_zero(offset | bytes));
  std::vector<Cell> cells(page_bytes >> shift);
  for (std::size_t index = 0; index < cells.size() && !page.cells.empty(); ++index) {
    cells[index] = page.cells[index >> (page.shift - shift)];
  }
  cells_in_use += cells.size() - page.cells.size();
  page.cells = std::move(cells);
  page.shift = shift;
  return &page;
}

}  // namespace emu
