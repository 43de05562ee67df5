#include "grader/emulator/checks/shadow.h"

namespace warplab::emulator {

bool Shadow::add_run(Span span, const Record& first_lane, Tick horizon) {
  Page& page = page_at(span.first);
  if (!page.writes.empty() || (span.end - 1) / page_bytes != span.first / page_bytes) return false;
  if (!page.runs.empty() && page.runs.back().first_lane.tick < horizon) {
    page.runs.clear();
    page.run_span = {};
  }
  if (page.run_span.overlaps(span)) return false;
  page.run_span.add(span);
  page.runs.push_back({first_lane, static_cast<std::uint16_t>(span.first % page_bytes),
                       static_cast<std::uint16_t>((span.end - span.first) / warp_lanes)});
  return true;
}

void Shadow::refine(Page& page, unsigned bytes) {
  for (const Run& run : page.runs) bytes = std::min<unsigned>(bytes, run.bytes);
  const unsigned shift = std::countr_zero(bytes);
  const auto split = [&](const std::vector<Record>& old, std::size_t per_cell) {
    std::vector<Record> records(per_cell * (page_bytes >> shift));
    for (std::size_t index = 0; !old.empty() && index < records.size(); ++index)
      records[index] = old[(index / per_cell >> (page.shift - shift)) * per_cell + index % per_cell];
    return records;
  };
  page.writes = split(page.writes, 1);
  if (!page.reads.empty()) page.reads = split(page.reads, 2);
  page.shift = shift;
  for (const Run& run : std::exchange(page.runs, {})) {
    for (unsigned byte = 0; byte < warp_lanes * run.bytes; byte += bytes)
      page.writes[(run.offset + byte) >> shift] = {run.first_lane.tick, run.first_lane.who + byte / run.bytes};
  }
}

}  // namespace warplab::emulator
