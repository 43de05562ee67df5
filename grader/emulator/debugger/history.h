// What a warp has done lately. It is kept for every warp, since any may turn out to hold the thread at fault.
#pragma once
#include <deque>
#include <memory>

#include "grader/emulator/code.h"
#include "grader/emulator/listener.h"

namespace warplab::emulator::debugger {

// A request to global, constant or shared memory. Local memory shows in the variables.
struct Access {
  const Instruction* instruction = nullptr;
  Use use = Use::read;
  unsigned bytes = 0;
  const Region* region = nullptr;  // null in shared memory
  PerLane<std::uint32_t> offsets{};
  std::uint32_t start = 0;          // of the shared variable
  std::vector<std::byte> values{};  // each lane's, as they were after the instruction
};

// One thread's visit to one line of the user's.
struct Visit {
  const SourceLine* line;
  std::vector<const Access*> accesses{};
};

class History {
 public:
  // `line` is null in a library's code, which counts for the line that has called it.
  void begin(const Code& code, std::uint32_t instruction, Lanes lanes, const SourceLine* line);
  void add(const MemoryRequest& request);
  // When the instruction is done. It must be called before any other warp goes on.
  void complete(Warp& warp);

  bool has_executed(std::uint32_t instruction, unsigned lane) const {
    return (executed_[instruction] >> lane & 1) != 0;
  }
  // The oldest comes first.
  std::vector<Visit> last_visits(unsigned lane, std::size_t count) const;

 private:
  struct Event {
    Lanes lanes;
    const SourceLine* line;
    std::unique_ptr<Access> access{};
  };

  void push(Event event);

  std::deque<Event> events_;
  PerLane<const SourceLine*> forgotten_{};  // where each lane was before the oldest event
  std::vector<Lanes> executed_;             // for each instruction, since its function was last called
  std::uint32_t instruction_ = 0;
  Lanes lanes_ = 0;
  const SourceLine* line_ = nullptr;
  Lanes on_line_ = 0;
  std::size_t without_values_ = 0;  // of the last events
};

}  // namespace warplab::emulator::debugger
