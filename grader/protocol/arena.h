// The memory that the judge and a runner share.
//
//   | guard | buffer 0 | guard | buffer 1 | guard |
//
// Buffers start on a page. A guard zone is all that lies between them, and at least a page.
#pragma once
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <span>

#include "common/call.h"
#include "grader/base/descriptor.h"

namespace warplab {

struct Layout {
  Layout() = default;
  explicit Layout(const Call& call) : bytes(page) {
    for (int index = 0; index < call.buffer_count(); ++index) {
      offsets.at(index) = bytes;
      sizes.at(index) = call.buffer(index).bytes();
      bytes += (sizes.at(index) + page - 1) / page * page + page;
    }
  }

  static constexpr std::size_t page = 4096;
  std::array<std::size_t, max_buffers> offsets{};
  std::array<std::size_t, max_buffers> sizes{};
  std::size_t bytes = 0;
};

class Arena {
 public:
  explicit Arena(Descriptor file) : file_(std::move(file)) {
    if (getpagesize() != Layout::page) throw GraderError("the kit needs a system whose memory pages have 4 KiB");
  }
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { unmap(); }

  // Makes room for the call's buffers. Earlier addresses may cease to hold.
  void lay_out(const Call& call) {
    layout_ = Layout(call);
    if (layout_.bytes <= mapped_.size()) return;
    unmap();
    mapped_ = map_file(0, layout_.bytes);
  }

  // Maps a part of the file, which grows to hold it. The caller unmaps it.
  std::span<std::byte> map_file(std::size_t offset, std::size_t bytes) const {
    struct stat file {};
    checked(fstat(file_.get(), &file), "measure the shared memory");
    const auto size = static_cast<off_t>(offset + bytes);
    if (file.st_size < size) checked(ftruncate(file_.get(), size), "enlarge the shared memory");
    void* const address =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), static_cast<off_t>(offset));
    checked(address == MAP_FAILED ? -1 : 0, "map the shared memory");
    return {static_cast<std::byte*>(address), bytes};
  }

  int descriptor() const { return file_.get(); }
  std::size_t mapped_bytes() const { return mapped_.size(); }
  const Layout& layout() const { return layout_; }
  std::span<std::byte> bytes() const { return mapped_.first(layout_.bytes); }
  std::span<std::byte> buffer(int index) const {
    return mapped_.subspan(layout_.offsets.at(index), layout_.sizes.at(index));
  }

 private:
  void unmap() {
    if (!mapped_.empty()) munmap(mapped_.data(), mapped_.size());
    mapped_ = {};
  }

  Descriptor file_;
  Layout layout_;
  std::span<std::byte> mapped_;
};

}  // namespace warplab
