// For `explain`: counts what the warps' requests cost, and where their branches diverge.
#pragma once
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "grader/emulator/checks/merged_accesses.h"
#include "grader/emulator/code.h"
#include "grader/emulator/listener.h"
#include "grader/model/profile.h"

namespace warplab::emulator {

class Counters : public Listener {
 public:
  void on_launch(const Launch& launch) override;
  void on_step(const Instruction& instruction, Warp& warp, Lanes lanes) override;
  void on_request(const MemoryRequest& request) override;
  void on_branch(const Instruction& instruction, Warp& warp, Lanes lanes, Lanes taken) override;

  // Writes all that has been counted so far, in place of what the file holds. The device must still be there.
  // A tab lies between the fields of each line:
  //   launch       SYMBOL  NAME  THREADS  DYNAMIC_SHARED_BYTES
  //   traffic      FILE:LINE  KIND  REQUESTS  COST  IDEAL  BYTES      as in LineTraffic
  //   instruction  FILE:LINE  KERNEL  WARPS  TEXT                     in the order of the PTX
  //   footprint    BYTES                                              of the distinct sectors of each launch, added up
  void write_report(const std::string& path) const;

 private:
  struct Totals {
    std::string line;
    std::uint64_t requests = 0;
    std::uint64_t cost = 0;
    std::uint64_t ideal = 0;
    std::uint64_t bytes = 0;
  };

  struct KernelCounts {
    std::string name;
    const Code* code;
    std::vector<Neighbours> neighbours;  // of each instruction, as is the next
    std::vector<std::uint64_t> executions;
    std::map<std::uint32_t, Alignment> alignments{};  // of the instructions that use shared memory
    // By the instruction, and the call that led to its function.
    std::map<std::tuple<std::uint32_t, std::uint32_t, Traffic>, Totals> totals{};
  };

  // It is the source, if the same instruction goes on to write shared memory.
  struct GlobalRequest {
    const Instruction* instruction = nullptr;
    PerLane<std::uint32_t> offsets{};
    Lanes lanes = 0;
    Totals* totals = nullptr;
    std::size_t sectors = 0;
  };

  Totals& add_request(const Instruction& instruction, Warp& warp, Lanes lanes, Traffic kind);
  void add_global(const MemoryRequest& request);
  void add_shared(const MemoryRequest& request);
  void add_direct_copy(const MemoryRequest& request);

  std::map<std::string, KernelCounts> kernels_;  // by symbol
  KernelCounts* running_ = nullptr;
  std::set<std::tuple<std::string, std::uint64_t, std::uint64_t>> launches_;
  std::map<const Region*, std::vector<bool>> sectors_used_;  // by the running launch
  std::uint64_t footprint_ = 0;
  GlobalRequest last_global_;
};

}  // namespace warplab::emulator
