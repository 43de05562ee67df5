#include "grader/emulator/checks/streams.h"

#include "grader/emulator/checks/findings.h"
#include "grader/emulator/checks/races.h"

namespace warplab::emulator {
namespace {

std::uint64_t end_of(const Touch& touch) { return touch.offset + (touch.rows - 1) * touch.pitch + touch.width; }

// Whether the touch has any of those bytes.
bool meets(const Touch& touch, std::uint64_t first, std::uint64_t end) {
  if (end <= touch.offset || first >= end_of(touch)) return false;
  if (touch.rows == 1 || touch.pitch == 0 || first <= touch.offset) return true;
  const std::uint64_t column = (first - touch.offset) % touch.pitch;
  return column < touch.width || end - first > touch.pitch - column;
}

Record use_of(const Touch& touch) { return {0, Record::pack(0, touch.writes ? Use::write : Use::read, 0)}; }

// A kernel's touch spans all that lies between its accesses, so the cells have to tell.
std::optional<Record> access_by_kernel(const Work& kernel, const Touch& touch, std::uint64_t first, std::uint64_t end) {
  Shadow& shadow = touch.region->shadow;
  if (!touch.writes) record_pending_reads(shadow, 1);
  for (std::uint64_t offset = std::max(first, touch.offset); offset < std::min(end, end_of(touch));) {
    const Shadow::Page* const page = shadow.has_records(offset) ? &shadow.page_for(offset, 32) : nullptr;
    const unsigned shift = page == nullptr ? std::countr_zero(Shadow::page_bytes) : page->shift;
    const std::uint32_t cell = offset % Shadow::page_bytes >> shift;
    offset = ((offset >> shift) + 1) << shift;
    if (page == nullptr || (!touch.writes && page->reads.empty())) continue;
    for (const Record& record :
         touch.writes ? std::span(page->writes).subspan(cell, 1) : std::span(page->reads).subspan(2 * cell, 2)) {
      if (record.tick >= kernel.first_tick && record.tick <= kernel.last_tick) return record;
    }
  }
  return std::nullopt;
}

std::optional<Record> clash(const Work& earlier, const Touch& its, const Touch& own) {
  if (its.region != own.region || its.region->freed || (!its.writes && !own.writes)) return std::nullopt;
  for (std::uint64_t row = 0; row < own.rows; ++row) {
    const std::uint64_t first = own.offset + row * own.pitch;
    if (!meets(its, first, first + own.width)) continue;
    if (earlier.is != Work::Is::kernel) return use_of(its);
    if (const std::optional<Record> record = access_by_kernel(earlier, its, first, first + own.width)) return record;
  }
  return std::nullopt;
}

}  // namespace

[[gnu::noinline]] Region* open_region(Grid& grid, std::uint64_t address) {
  Region* const region = grid.machine.memory.find(address);
  if (region == nullptr || region->freed) return nullptr;
  if (std::find(grid.touched.begin(), grid.touched.end(), region) != grid.touched.end()) return region;
  grid.touched.push_back(region);
  if (!grid.alone) return region;
  Shadow& shadow = region->shadow;
  shadow.written = shadow.launch_written = shadow.launch_read = {};
  if (shadow.last_use < grid.horizon) {
    shadow.pending.clear();
    shadow.read = {};
  }
  for (const Work* const earlier : grid.unordered) {
    for (const Touch& touch : earlier->touches) {
      if (touch.region != region) continue;
      if (earlier->is != Work::Is::kernel) grid.contests.push_back({earlier, &touch});
      if (earlier->is == Work::Is::kernel && touch.writes)
        shadow.written.add({static_cast<std::uint32_t>(touch.offset), static_cast<std::uint32_t>(end_of(touch))});
    }
  }
  return region;
}

void close_regions(Grid& grid) {
  for (Region* const region : grid.touched) {
    Shadow& shadow = region->shadow;
    if (!grid.alone) region->written = {};
    if (!grid.alone || region == grid.machine.arguments) continue;
    shadow.last_use = grid.now;
    for (const bool writes : {true, false}) {
      const Span& span = writes ? shadow.launch_written : shadow.launch_read;
      if (!span.empty()) grid.work.touches.push_back({region, writes, span.first, span.end - span.first});
    }
  }
}

const Work* kernel_at(Unordered unordered, Tick tick) {
  for (const Work* const work : unordered) {
    if (work->is == Work::Is::kernel && tick >= work->first_tick && tick <= work->last_tick) return work;
  }
  return nullptr;
}

[[gnu::noinline]] void check_against_copies(const Attempt& attempt, const Reached& reached, Span span) {
  Grid& grid = attempt.warp.block->grid;
  const bool own_writes = writes(attempt.use);
  for (const Contest& contest : grid.contests) {
    const Touch& touch = *contest.touch;
    if (touch.region != reached.region || (!touch.writes && !own_writes) || !meets(touch, span.first, span.end))
      continue;
    for_lanes(reached.lanes, [&](unsigned lane) {
      if (!meets(touch, reached.offsets[lane], reached.offsets[lane] + attempt.bytes) ||
          !is_news(attempt.warp, Kind::race, grid.code.index_of(attempt.instruction), UINT32_MAX))
        return;
      const Site site = site_of(attempt.instruction, attempt.warp, lane, own_writes ? "written" : "read");
      report(attempt.instruction, attempt.warp, lane,
             race_between(*contest.work, use_of(touch), grid.work, site, own_writes, reached.name), "");
    });
  }
}

std::optional<Fault> race_with_earlier_work(const Work& work, Unordered unordered) {
  for (const Touch& own : work.touches) {
    for (const Work* const earlier : unordered) {
      for (const Touch& its : earlier->touches) {
        const std::optional<Record> access = clash(*earlier, its, own);
        if (!access) continue;
        Site site = work.site;
        site.remark = {(own.writes ? "written by " : "read by ") + work.name};
        return race_between(*earlier, *access, work, site, own.writes, own.region->name);
      }
    }
  }
  return std::nullopt;
}

Fault race_between(const Work& earlier, const Record& its_access, const Work& later, const Site& site,
                   bool later_writes, std::string_view region) {
  const std::string remark = (writes(its_access.use()) ? "written by " : "read by ") + earlier.name;
  Site other = earlier.is == Work::Is::kernel ? site_in(earlier, its_access.instruction(), remark) : earlier.site;
  other.remark = {remark};
  const bool by_host = later.is == Work::Is::host;
  Fault fault{Kind::race,
              {"race between " + std::string(by_host ? "the host and the GPU" : "streams") + ": " + later.name +
               (later_writes ? " writes " : " reads ") + std::string(region) + " while " + earlier.name +
               " may still be " + (writes(its_access.use()) ? "writing" : "reading") + " it"},
              {by_host ? "a launch or an asynchronous copy returns at once: wait for it with cudaDeviceSynchronize or "
                         "cudaStreamSynchronize."
                       : "nothing orders two streams: put both on one, or join them with cudaEventRecord and "
                         "cudaStreamWaitEvent."},
              site,
              other};
  if (!earlier.hint.empty()) fault.hint = earlier.hint;
  return fault;
}

}  // namespace warplab::emulator
