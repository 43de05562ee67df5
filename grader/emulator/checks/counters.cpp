#include "grader/emulator/checks/counters.h"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <utility>

#include "grader/emulator/instructions/addressing.h"
#include "grader/emulator/scheduler/grid.h"

namespace warplab::emulator {
namespace {

constexpr unsigned sector_bytes = 32;
constexpr unsigned banks = 32;
constexpr unsigned bank_bytes = 4;

// The numbers of the pieces of that size which the lanes touch, each once.
std::vector<std::uint32_t> pieces_touched(const PerLane<std::uint32_t>& offsets, Lanes lanes, unsigned bytes,
                                          unsigned piece_bytes) {
  std::vector<std::uint32_t> pieces;
  pieces.reserve(warp_lanes);
  for_lanes(lanes, [&](unsigned lane) {
    for (std::uint32_t piece = offsets[lane] / piece_bytes; piece <= (offsets[lane] + bytes - 1) / piece_bytes; ++piece)
      pieces.push_back(piece);
  });
  std::sort(pieces.begin(), pieces.end());
  pieces.erase(std::unique(pieces.begin(), pieces.end()), pieces.end());
  return pieces;
}

// Whether each lane wants the same address as the one whose number differs in this bit.
bool lanes_pair_up(const MemoryRequest& request, unsigned bit) {
  bool paired = true;
  for_lanes(request.lanes, [&](unsigned lane) {
    const unsigned other = lane ^ bit;
    paired = paired && ((request.lanes >> other & 1) == 0 || request.offsets[lane] == request.offsets[other]);
  });
  return paired;
}

// Accesses of 8 and 16 bytes are served half and a quarter of a warp at a time; twice that for loads that pair up.
unsigned lanes_served_together(const MemoryRequest& request, unsigned bytes) {
  if (bytes <= bank_bytes) return warp_lanes;
  const bool paired = !writes(request.use) && (lanes_pair_up(request, 1) || lanes_pair_up(request, 2));
  return banks * bank_bytes / std::min(bytes, 16U) * (paired ? 2 : 1);
}

// From compute capability 8.0, adding 1 with no use for the result becomes an instruction that counts the lanes.
bool counts_lanes(const MemoryRequest& request) {
  const Code& code = code_of(request.warp);
  const Origin& origin = code.origins[code.index_of(request.instruction)];
  if (origin.statement == nullptr || code.routines[origin.routine].module->architecture < 80) return false;
  const Operand& added = origin.statement->operands.back();
  const bool result_used = transfer_of(request.instruction).acquires;
  return request.bytes == bank_bytes && !result_used && added.is == Operand::Is::integer && added.value == 1 &&
         origin.statement->has_modifier("add");
}

// A bank gives one word in each wavefront: to any number of lanes, or to one for most atomic operations.
unsigned wavefronts_for(const MemoryRequest& request, Lanes lanes, unsigned bytes) {
  std::array<unsigned, banks> words{};
  const auto add = [&](Lanes sharing) {
    for (const std::uint32_t word : pieces_touched(request.offsets, sharing, bytes, bank_bytes)) ++words[word % banks];
  };
  if (request.use >= Use::atomic && !counts_lanes(request)) {
    for_lanes(lanes, [&](unsigned lane) { add(1U << lane); });
  } else {
    add(lanes);
  }
  return *std::max_element(words.begin(), words.end());
}

// A copy of 16 bytes a lane goes past the L1 cache. Two lanes then share a sector only if they are neighbours in shared
// memory too. A quarter of a warp takes a wavefront for each line of 128 bytes, and more where it needs a sector twice.
struct DirectCopy {
  unsigned sectors = 0;
  unsigned wavefronts = 0;
};

DirectCopy direct_copy(const PerLane<std::uint32_t>& from, const PerLane<std::uint32_t>& to, Lanes lanes) {
  std::set<std::array<std::uint32_t, 3>> sectors;
  std::map<std::array<std::uint32_t, 2>, std::array<unsigned, 4>> lines;
  for_lanes(lanes, [&](unsigned lane) {
    if (sectors.insert({from[lane] / sector_bytes, to[lane] / sector_bytes, from[lane] - to[lane]}).second)
      ++lines[{lane / 8, from[lane] / 128}][from[lane] / sector_bytes % 4];
  });
  DirectCopy copy{static_cast<unsigned>(sectors.size())};
  for (const auto& [line, uses] : lines) copy.wavefronts += *std::max_element(uses.begin(), uses.end());
  return copy;
}

Traffic kind_of(const MemoryRequest& request) {
  const bool global = request.space == Space::global;
  if (request.use >= Use::atomic) return global ? Traffic::global_atomic : Traffic::shared_atomic;
  if (writes(request.use)) return global ? Traffic::global_store : Traffic::shared_store;
  return global ? Traffic::global_load : Traffic::shared_load;
}

std::string on_one_line(std::string_view text) {
  std::istringstream words{std::string(text)};
  std::string line;
  for (std::string word; words >> word;) line += (line.empty() ? "" : " ") + word;
  return line;
}

}  // namespace

void Counters::on_launch(const Launch& launch) {
  const Kernel& kernel = *launch.kernel;
  if (!kernels_.contains(kernel.symbol)) {
    kernels_.emplace(kernel.symbol, KernelCounts{kernel.name, kernel.code, find_neighbours(*kernel.code),
                                                 std::vector<std::uint64_t>(kernel.code->instructions.size())});
  }
  running_ = &kernels_.at(kernel.symbol);
  // Two files of a program may each have a static kernel of one name.
  if (running_->code != kernel.code) {
    Kernel namesake = kernel;
    namesake.symbol += "'";
    return on_launch({&namesake, launch.grid, launch.block, launch.dynamic_shared_bytes});
  }
  launches_.emplace(kernel.symbol, launch.block_threads(), launch.dynamic_shared_bytes);
  sectors_used_.clear();
}

void Counters::on_step(const Instruction& instruction, Warp& /*warp*/, Lanes /*lanes*/) {
  ++running_->executions[running_->code->index_of(instruction)];
}

void Counters::on_request(const MemoryRequest& request) {
  const bool bulk = request.warp.block->grid.one_thread.has_value();
  if (request.use == Use::async_write && !bulk && request.bytes == 16 &&
      last_global_.instruction == &request.instruction)
    return add_direct_copy(request);
  if (request.space == Space::global) add_global(request);
  // The tensor cores read a wgmma's operands by themselves, and not as a warp's request.
  if (request.space == Space::shared && request.use != Use::async_read) add_shared(request);
}

void Counters::on_branch(const Instruction& instruction, Warp& warp, Lanes lanes, Lanes taken) {
  if (taken == 0) on_step(instruction, warp, lanes);  // it has been executed, though for no lane
  add_request(instruction, warp, lanes, Traffic::branch).cost += taken != 0 && taken != lanes ? 1 : 0;
}

Counters::Totals& Counters::add_request(const Instruction& instruction, Warp& warp, Lanes lanes, Traffic kind) {
  const unsigned lane = std::countr_zero(lanes);
  const std::uint32_t call = warp.frames[lane].empty() ? 0 : warp.frames[lane].back().call;
  Totals& totals = running_->totals[{running_->code->index_of(instruction), call, kind}];
  if (totals.requests++ == 0) totals.line = line_of(instruction, warp, lane).value_or(SourceLine{}).text();
  return totals;
}

void Counters::add_global(const MemoryRequest& request) {
  Totals& totals = add_request(request.instruction, request.warp, request.lanes, kind_of(request));
  const std::vector<std::uint32_t> sectors =
      pieces_touched(request.offsets, request.lanes, request.bytes, sector_bytes);
  const std::size_t distinct = pieces_touched(request.offsets, request.lanes, request.bytes, request.bytes).size();
  totals.cost += sectors.size();
  last_global_ = {&request.instruction, request.offsets, request.lanes, &totals, sectors.size()};
  totals.ideal += (distinct * request.bytes + sector_bytes - 1) / sector_bytes;
  totals.bytes += std::uint64_t{request.bytes} * std::popcount(request.lanes);
  std::vector<bool>& used = sectors_used_[request.region];
  if (used.size() <= sectors.back()) used.resize(sectors.back() + 1);
  for (const std::uint32_t sector : sectors) {
    footprint_ += used[sector] ? 0 : sector_bytes;
    used[sector] = true;
  }
}

void Counters::add_shared(const MemoryRequest& request) {
  const std::uint32_t index = running_->code->index_of(request.instruction);
  Alignment& alignment = running_->alignments[index];
  alignment.see(request);
  const std::optional<unsigned> bytes = merged_bytes(request.bytes, running_->neighbours[index], alignment);
  if (!bytes) return;
  Totals& totals = add_request(request.instruction, request.warp, request.lanes, kind_of(request));
  totals.bytes += std::uint64_t{*bytes} * std::popcount(request.lanes);
  const unsigned together = lanes_served_together(request, *bytes);
  for (unsigned first = 0; first < warp_lanes; first += together) {
    const Lanes lanes = request.lanes & all_lanes >> (warp_lanes - together) << first;
    if (lanes == 0) continue;
    totals.cost += wavefronts_for(request, lanes, *bytes);
    ++totals.ideal;
  }
}

void Counters::add_direct_copy(const MemoryRequest& request) {
  const GlobalRequest source = std::exchange(last_global_, {});
  const DirectCopy copy = direct_copy(source.offsets, request.offsets, source.lanes & request.lanes);
  source.totals->cost += copy.sectors - std::min<std::size_t>(copy.sectors, source.sectors);
  Totals& totals = add_request(request.instruction, request.warp, request.lanes, Traffic::shared_store);
  unsigned ideal = 0;
  unsigned for_banks = 0;
  for (Lanes quarter = 0xff; quarter != 0; quarter <<= 8) {
    ideal += (request.lanes & quarter) != 0 ? 1 : 0;
    for_banks += wavefronts_for(request, request.lanes & quarter, request.bytes);
  }
  totals.bytes += std::uint64_t{request.bytes} * std::popcount(request.lanes);
  totals.cost += std::max(copy.wavefronts, for_banks);
  totals.ideal += ideal;
}

void Counters::write_report(const std::string& path) const {
  std::ofstream file(path);
  for (const auto& [symbol, threads, bytes] : launches_)
    file << "launch\t" << symbol << '\t' << kernels_.at(symbol).name << '\t' << threads << '\t' << bytes << '\n';
  for (const auto& [symbol, kernel] : kernels_) {
    for (const auto& [site, totals] : kernel.totals) {
      file << "traffic\t" << totals.line << '\t' << traffic_names.at(static_cast<std::size_t>(std::get<Traffic>(site)))
           << '\t' << totals.requests << '\t' << totals.cost << '\t' << totals.ideal << '\t' << totals.bytes << '\n';
    }
    const Statement* last = nullptr;  // one statement may have become several instructions
    for (std::uint32_t index = 0; index < kernel.executions.size(); ++index) {
      const Statement* const statement = kernel.code->origins[index].statement;
      if (statement == nullptr || std::exchange(last, statement) == statement) continue;
      file << "instruction\t" << kernel.code->own_line(index).value_or(SourceLine{}).text() << '\t' << kernel.name
           << '\t' << kernel.executions[index] << '\t' << on_one_line(statement->text) << '\n';
    }
  }
  file << "footprint\t" << footprint_ << '\n';
}

}  // namespace warplab::emulator
