#include "grader/emulator/device.h"

#include <cstring>

#include "grader/emulator/checks/findings.h"
#include "grader/emulator/checks/streams.h"
#include "grader/emulator/ptx/parser.h"
#include "grader/emulator/translation/translation.h"

namespace warplab::emulator {
namespace {

constexpr std::uint64_t most_argument_bytes = 32768;

// Long before the ticks run out, all that has happened is forgotten.
void rewind_clock(Machine& machine) {
  machine.memory.for_each([](Region& region) { region.shadow = {}; });
  machine.now = 1;
}

const Module& module_at(const Machine& machine, std::size_t index) {
  static const Module none;
  return index < machine.modules.size() ? machine.modules[index] : none;
}

}  // namespace

Device::Device(std::vector<std::string> modules, std::vector<std::string> library_paths, Outlets outlets)
    : machine_(std::make_unique<Machine>()) {
  Machine& machine = *machine_;
  machine.library_paths = std::move(library_paths);
  std::erase(machine.library_paths, "");
  machine.outlets = std::move(outlets);
  try {
    for (std::string& text : modules) machine.modules.push_back(parse_ptx(machine.texts.emplace_back(std::move(text))));
  } catch (const SyntaxError& error) {
    give_up(std::string("this PTX, which it cannot read ") + error.what());
  }
  machine.arguments = machine.memory.allocate(most_argument_bytes, Region::Is::constant, "the kernel's parameters");
  machine.grid_workspace = machine.memory.allocate(64, Region::Is::global, "the grid's barrier");
  if (machine.arguments == nullptr || machine.grid_workspace == nullptr) give_up("with so little memory");
  machine.arguments->written = machine.grid_workspace->written = {};
  load_variables(machine);
}

Device::~Device() = default;

int Device::architecture() const { return module_at(*machine_, 0).architecture; }

Memory& Device::memory() { return machine_->memory; }

std::map<std::uint64_t, Texture>& Device::textures() { return machine_->textures; }

const Kernel* Device::kernel(std::string_view symbol, std::size_t module) {
  const Definition definition = find_function(*machine_, module_at(*machine_, module), symbol);
  if (definition.function == nullptr || !definition.function->kernel) return nullptr;
  LoadedKernel& loaded = machine_->kernels[definition.function];
  if (loaded.kernel.code != nullptr) return &loaded.kernel;
  Code& code = loaded.code = {};
  Translation(*machine_, code).translate(definition);
  loaded.kernel = {std::string(symbol),
                   plain_name(std::string(symbol)),
                   {},
                   code.shared.back().offset - code.reserved_shared_bytes,
                   code.local_bytes,
                   definition.function->most_threads,
                   &code};
  for (const LocalVariable& parameter : code.parameters) loaded.kernel.parameter_bytes.push_back(parameter.bytes);
  return &loaded.kernel;
}

Region* Device::variable(std::string_view symbol, std::size_t module) {
  const auto found = machine_->variables.find(find_variable(*machine_, module_at(*machine_, module), symbol));
  return found == machine_->variables.end() ? nullptr : found->second;
}

Region* Device::place_variable(std::string_view symbol, std::size_t module, std::byte* storage) {
  Region* const old = variable(symbol, module);
  if (old == nullptr) return nullptr;
  std::memcpy(storage, old->data, old->bytes);
  Region& placed = memory().adopt(storage, old->bytes, Region::Is::managed, old->name);
  placed.variable = true;
  return machine_->variables[find_variable(*machine_, module_at(*machine_, module), symbol)] = &placed;
}

void Device::begin_call(const Settings& settings) {
  Machine& machine = *machine_;
  machine.settings = settings;
  machine.spent = 0;
  machine.sampling = {};
  machine.shared_memory_read = false;
  machine.first_error.reset();
  // The debugger has to see a fault again in its own case, and the judge in the case that fails.
  machine.reported.clear();
}

Outcome Device::end_call() {
  machine_->memory.for_each([&](const Region& region) {
    const std::optional<Fault> fault =
        region.output && !region.freed ? machine_->sampling.shortfall(region) : std::nullopt;
    if (fault) send(*machine_, *fault);
  });
  return machine_->sampling.outcome();
}

bool Device::has_left_blocks_out() const { return machine_->sampling.incomplete(); }

bool Device::shared_memory_read() const { return machine_->shared_memory_read; }

void Device::launch(const Launch& launch, Work& work, Unordered unordered) {
  Machine& machine = *machine_;
  if (machine.now > Record::in_flight / 2 && unordered.empty()) rewind_clock(machine);
  work.code = launch.kernel->code;
  std::string_view arguments = launch.arguments;
  for (const LocalVariable& parameter : work.code->parameters)
    arguments.remove_prefix(
        arguments.copy(reinterpret_cast<char*>(machine.arguments->data) + parameter.offset, parameter.bytes));
  std::memset(machine.grid_workspace->data, 0, machine.grid_workspace->bytes);
  for (Listener* const listener : machine.settings.listeners) listener->on_launch(launch);
  run_launch(machine, launch, work, unordered);
}

void Device::transfer(const Work& work, Unordered unordered) {
  if (const std::optional<Fault> race = race_of(work, unordered)) send(*machine_, *race);
  for (const Touch& touch : work.touches) {
    if (!touch.writes) continue;
    if (touch.region->output) machine_->sampling.add_copy_to_output();
    for (std::uint64_t row = 0; row < touch.rows; ++row)
      touch.region->written.add(touch.offset + row * touch.pitch, touch.width);
  }
}

std::optional<Fault> Device::race_of(const Work& work, Unordered unordered) {
  return race_with_earlier_work(work, unordered);
}

Fault Device::outside(std::uint64_t address, const std::string& what) const {
  return outside_fault(*machine_, address, what);
}

const Texture* texture_named(const Warp& warp, std::uint64_t handle) {
  const std::map<std::uint64_t, Texture>& textures = warp.block->grid.machine.textures;
  const auto found = textures.find(handle);
  return found == textures.end() ? nullptr : &found->second;
}

}  // namespace warplab::emulator
