// When the emulator samples a large case, most of the output is never used, and so need take no memory. The judge then
// leaves it blank, and a page gets its garbage just before its first use. Which pages are still blank is noted in the
// arena's file, after the last guard zone.
#pragma once
#include <sys/mman.h>

#include <algorithm>
#include <span>

#include "common/contents.h"
#include "grader/protocol/arena.h"
#include "grader/protocol/protocol.h"

namespace warplab {

class BlankOutputs {
 public:
  // The arena is laid out for the call, and stays so.
  BlankOutputs(const Arena& arena, const Call& call, const GarbageKeys& keys)
      : arena_(arena),
        call_(call),
        keys_(keys),
        marks_(arena.map_file(arena.layout().bytes, arena.layout().bytes / Layout::page)) {}
  BlankOutputs(const BlankOutputs&) = delete;
  BlankOutputs& operator=(const BlankOutputs&) = delete;
  ~BlankOutputs() { munmap(marks_.data(), marks_.size()); }

  bool includes(int index) const { return keys_.at(index).has_value(); }
  void mark_all_blank() const { std::fill(marks_.begin(), marks_.end(), blank); }
  bool is_blank(int index, std::size_t offset) const { return includes(index) && mark_of(index, offset) == blank; }

  // Gives their garbage to the blank pages that these bytes lie on.
  void fill(int index, std::size_t offset, std::size_t bytes) const {
    for (std::size_t page = offset / Layout::page * Layout::page; page < offset + bytes; page += Layout::page) {
      if (is_blank(index, page)) fill_page(index, page);
    }
  }

  void fill_all() const {
    for (int index = 0; index < call_.buffer_count(); ++index) fill(index, 0, arena_.buffer(index).size());
  }

 private:
  static constexpr std::byte blank{1};

  std::byte& mark_of(int index, std::size_t offset) const {
    return marks_[(arena_.layout().offsets.at(index) + offset) / Layout::page];
  }

  void fill_page(int index, std::size_t offset) const {
    const Buffer& buffer = call_.buffer(index);
    const std::span<std::byte> rest = arena_.buffer(index).subspan(offset);
    draw_into(rest.first(std::min(Layout::page, rest.size())), buffer, keys_.at(index).value(), offset);
    mark_of(index, offset) = {};
  }

  const Arena& arena_;
  Call call_;
  GarbageKeys keys_;
  std::span<std::byte> marks_;  // one for each page of the arena
};

}  // namespace warplab
