// Copies and memsets: what they may touch, and how long the host waits for them.
#include "grader/runner/emulated/copies.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "grader/protocol/arena.h"
#include "grader/runner/emulated/allocation.h"
#include "grader/runner/emulated/carry_out.h"
#include "grader/runner/emulated/findings.h"
#include "grader/runner/emulated/module.h"
#include "grader/runner/emulated/stream_order.h"
#include "grader/runner/emulated/streams.h"
#include "grader/runner/emulated/textures.h"
#include "grader/runner/report.h"

namespace warplab::emulated {
namespace {

using In = orders::CopyEnd::In;

std::uint64_t transferred_bytes = 0;

// The source or the destination.
struct Side {
  std::byte* data = nullptr;
  emulator::Touch touch{};  // without a region in the host's ordinary memory

  bool pageable() const { return touch.region == nullptr; }
  bool on_host() const { return pageable() || touch.region->is > Region::Is::managed; }
  bool only_on_device() const { return !pageable() && !touch.region->on_host(); }
};

enum class Expected { anywhere, on_device };

// `rows` gives the shape, and whether it is written.
Side side_at(std::uint64_t address, emulator::Touch rows, Expected expected, Region* region = nullptr) {
  const std::string role = rows.writes ? "destination" : "source";
  refuse_unless(rows.width <= rows.pitch, cudaErrorInvalidPitchValue, "a row is longer than a pitch.");
  const std::uint64_t bytes = orders::span_of(rows.pitch, rows.width, rows.rows).value_or(UINT64_MAX);
  if (region == nullptr) region = region_at(address);
  // A copy may go on from registered memory into memory that is not.
  if (region != nullptr && region->is == Region::Is::registered && !region->holds(address, bytes)) region = nullptr;
  if (region == nullptr && address >= Layout::page && !emulator::Memory::is_device_address(address)) {
    if (const Region* const variable = variable_with_shadow_at(address)) {
      fail(Kind::host_pointer, "the " + role + " is the host's address of the device variable " + variable->name,
           "use cudaMemcpyToSymbol or cudaMemcpyFromSymbol.");
    }
    if (expected == Expected::anywhere) return {reinterpret_cast<std::byte*>(address), rows};
    fail(Kind::host_pointer, "the " + role + " must be device memory, but it is a host pointer",
         "check the order of the arguments, and the direction.");
  }
  if (region == nullptr || region->freed || !region->holds(address, bytes)) {
    Fault fault = engine().outside(address, "a " + role + " of " + std::to_string(bytes) + " bytes");
    fault.site = call_site();
    fail(fault);
  }
  rows.region = region;
  rows.offset = address - region->address;
  if (region->fill_on_use) region->fill_on_use(rows.offset, bytes);
  return {region->data + rows.offset, rows};
}

Side side_of(const orders::Copy& copy, bool destination) {
  const orders::CopyEnd& end = destination ? copy.to : copy.from;
  const cudaMemcpyKind with_host = destination ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
  const bool said_device = copy.kind == with_host || copy.kind == cudaMemcpyDeviceToDevice;
  emulator::Touch rows{nullptr, destination, 0, copy.width, copy.height, end.pitch};
  if (end.in == In::device) return side_at(end.where, rows, said_device ? Expected::on_device : Expected::anywhere);
  Region& region = end.in == In::variable ? variable_of(end.where) : *array_of(end.where).region;
  refuse_unless(said_device || copy.kind == cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection,
                "a symbol or an array lies on the device.");
  if (end.in == In::variable) return side_at(region.address + end.offset, rows, Expected::on_device, &region);
  if (copy.rank == orders::Rank::pitched) {
    rows.pitch = array_of(end.where).pitch();
    refuse_unless(end.offset <= rows.pitch && copy.width <= rows.pitch - end.offset, cudaErrorInvalidValue,
                  "the rows are longer than the array's. A copy's width is in bytes, and an array's in elements.");
  }
  return side_at(region.address + end.row * array_of(end.where).pitch() + end.offset, rows, Expected::on_device,
                 &region);
}

// Has the engine check the work, and leaves it unfinished in its stream.
void issue(const char* name, Handle stream, orders::Waiting waiting, std::initializer_list<Side> sides) {
  Work work{Work::Is::copy, name, call_site()};
  if (waiting == orders::Waiting::synchronous) {
    work.hint =
        "cudaMemcpy to the device and cudaMemset may return before they are done, and a non-blocking stream does not "
        "wait for them: call cudaDeviceSynchronize between.";
  }
  for (const Side& side : sides) {
    if (!side.pageable()) work.touches.push_back(side.touch);
  }
  const std::vector<const Work*> unordered = the<StreamOrder>().unordered_with(stream);
  in_engine([&] { engine().transfer(work, unordered); });
  the<StreamOrder>().add(stream, std::move(work));
}

enum class HostWaits { not_at_all, for_earlier_work, for_the_copy };

// The runtime's documents promise no more than this, whatever the name of the call.
HostWaits host_waits(const Side& to, const Side& from, orders::Waiting waiting) {
  if (to.pageable() || (to.on_host() && from.on_host())) return HostWaits::for_the_copy;
  if (waiting == orders::Waiting::asynchronous) return HostWaits::not_at_all;
  if (to.only_on_device() && from.only_on_device()) return HostWaits::not_at_all;
  // Pageable memory is copied to a staging buffer, from which it may still be on its way.
  return to.only_on_device() && from.pageable() ? HostWaits::for_earlier_work : HostWaits::for_the_copy;
}

}  // namespace

std::uint64_t take_transferred_bytes() { return std::exchange(transferred_bytes, 0); }

Result carry_out(const orders::Copy& order, Payload /*none*/) {
  refuse_unless(order.kind >= cudaMemcpyHostToHost && order.kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  if (order.width == 0 || order.height == 0) return {};
  const Side from = side_of(order, false);
  const Side to = side_of(order, true);
  const HostWaits waits = host_waits(to, from, order.waiting);
  if (waits == HostWaits::for_earlier_work) wait_for_stream(order.stream);
  issue("a copy", order.stream, order.waiting, {from, to});
  for (std::uint64_t row = 0; row < order.height; ++row)
    std::memmove(to.data + row * to.touch.pitch, from.data + row * from.touch.pitch, order.width);
  if (waits == HostWaits::for_the_copy) wait_for_stream(order.stream);
  if (to.on_host() != from.on_host()) transferred_bytes += order.width * order.height;
  if (to.on_host() && engine().has_left_blocks_out())
    distrust_errors("the emulator cannot run host code that depends on the blocks which it has left out");
  return {};
}

Result carry_out(const orders::Memset& order, Payload /*none*/) {
  if (order.width == 0 || order.height == 0) return {};
  refuse_unless(order.width <= order.pitch, cudaErrorInvalidValue, "a row is longer than a pitch.");
  const Side to =
      side_at(order.address, {nullptr, true, 0, order.width, order.height, order.pitch}, Expected::on_device);
  issue("a memset", order.stream, order.waiting, {to});
  for (std::uint64_t row = 0; row < order.height; ++row)
    std::memset(to.data + row * order.pitch, order.value, order.width);
  if (order.waiting == orders::Waiting::synchronous && !to.only_on_device()) wait_for_stream(order.stream);
  return {};
}

}  // namespace warplab::emulated
