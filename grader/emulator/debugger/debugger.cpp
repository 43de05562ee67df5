#include "grader/emulator/debugger/debugger.h"

#include <unordered_map>

#include "grader/emulator/debugger/report.h"

namespace warplab::emulator {

struct Debugger::State {
  // A thread at an instruction.
  struct Stop {
    Warp* warp;
    unsigned lane;
    const Instruction* instruction;
  };

  Trap trap;
  Print print;
  bool printed = false;
  std::string report{};
  std::string launch{};  // its sizes, in words

  std::unordered_map<const Warp*, debugger::History> histories{};
  Warp* running = nullptr;  // it has begun an instruction
  debugger::History* history = nullptr;
  std::optional<Stop> writer{};  // that instruction writes the byte of the trap

  std::map<std::string, SourceLine> lines{};
  std::vector<const SourceLine*> own_lines{};  // for each instruction of the kernel; null in a library
  debugger::Dwarfs dwarfs{};
  debugger::Sources sources{};

  void describe(const Stop& stop, const std::string& moment) {
    report = debugger::describe_thread(*stop.warp, stop.lane, *stop.instruction, histories[stop.warp],
                                       moment + "\n" + launch, dwarfs, sources);
  }

  void complete_instruction() {
    if (running == nullptr) return;
    history->complete(*running);
    if (writer) describe(*writer, "the last to write that element");
    running = nullptr;
    writer.reset();
  }
};

namespace {

bool only_closes_a_block(std::string_view line) {
  return line.ends_with('}') && line.find_first_not_of(" \t") == line.size() - 1;
}

bool reads_unset_local(const MemoryRequest& request, unsigned lane) {
  const std::size_t first = std::size_t{lane} * code_of(request.warp).local_bytes + request.offsets[lane];
  return request.use == Use::read && request.warp.written[first] == 0;
}

}  // namespace

Debugger::Debugger(const Trap& trap, Print print) : state_(std::make_unique<State>(State{trap, std::move(print)})) {}

Debugger::~Debugger() = default;

void Debugger::finish() {
  if (!state_->printed && !state_->report.empty()) state_->print(state_->report);
  state_->printed = true;
}

void Debugger::on_launch(const Launch& launch) {
  State& state = *state_;
  state.running = nullptr;  // the last launch's warps are gone
  state.histories.clear();
  state.launch =
      "blockDim = " + debugger::triple_text(launch.block) + ", gridDim = " + debugger::triple_text(launch.grid);
  const Code& code = *launch.kernel->code;
  state.own_lines.assign(code.instructions.size(), nullptr);
  for (std::uint32_t index = 0; index < code.instructions.size(); ++index) {
    const std::optional<SourceLine> line = code.is_own(index) ? code.own_line(index) : std::nullopt;
    if (!line || only_closes_a_block(state.sources.text_of(*line))) continue;
    state.own_lines[index] = &state.lines.try_emplace(line->text(), *line).first->second;
  }
}

void Debugger::on_step(const Instruction& instruction, Warp& warp, Lanes lanes) {
  State& state = *state_;
  if (state.printed) return;
  const bool same_warp = state.running == &warp;
  state.complete_instruction();
  if (!same_warp) state.history = &state.histories[&warp];
  const Code& code = code_of(warp);
  const std::uint32_t index = code.index_of(instruction);
  state.history->begin(code, index, lanes, state.own_lines[index]);
  state.running = &warp;
  // At the very start a thread has nothing to show, so the first one is described as it ends.
  if (state.trap.at == Trap::At::entry && instruction.flow == Flow::exit) {
    state.describe({&warp, static_cast<unsigned>(std::countr_zero(lanes)), &instruction}, "the first to end");
    finish();
  }
}

void Debugger::on_request(const MemoryRequest& request) {
  State& state = *state_;
  if (state.printed || state.running != &request.warp) return;
  state.history->add(request);
  // Unoptimised code also copies what is not set, so this is no fault there. It is shown only if no fault follows.
  if (state.trap.at == Trap::At::fault && state.trap.kind == Kind::uninitialized_read &&
      request.space == Space::local) {
    for_lanes(request.lanes, [&](unsigned lane) {
      if (!state.report.empty() || !reads_unset_local(request, lane)) return;
      state.describe({&request.warp, lane, &request.instruction}, "the first to read a variable that is not set");
    });
  }
  if (state.trap.at != Trap::At::write || !writes(request.use) || request.region == nullptr || !request.region->trapped)
    return;
  for_lanes(request.lanes, [&](unsigned lane) {
    if (state.trap.offset - request.offsets[lane] < request.bytes)
      state.writer = {&request.warp, lane, &request.instruction};
  });
}

void Debugger::on_fault(const Fault& fault, const Instruction& instruction, Warp& warp, unsigned lane) {
  State& state = *state_;
  if (state.printed || state.trap.at != Trap::At::fault || state.trap.kind != fault.kind) return;
  state.describe({&warp, lane, &instruction}, "at the fault");
  finish();
}

}  // namespace warplab::emulator
