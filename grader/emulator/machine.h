// What the device keeps from launch to launch.
#pragma once
#include <deque>
#include <mutex>
#include <set>
#include <tuple>

#include "grader/emulator/checks/sampling.h"
#include "grader/emulator/code.h"
#include "grader/emulator/device.h"

namespace warplab::emulator {

// Generic addresses. Each window has 4 GiB, and the regions follow them.
inline constexpr std::uint64_t shared_window = 0x0f00'0000'0000;
inline constexpr std::uint64_t local_window = 0x0f02'0000'0000;
inline constexpr std::uint64_t function_window = 0x0f04'0000'0000;

struct LoadedKernel {
  Kernel kernel;
  Code code;
};

struct Definition {
  const Module* module;
  const Function* function;
};

struct Machine {
  std::deque<std::string> texts;
  std::deque<Module> modules;
  std::vector<std::string> library_paths;
  Device::Outlets outlets;

  Memory memory;
  std::map<std::uint64_t, Texture> textures;
  std::map<const Variable*, Region*> variables;
  std::vector<Definition> addressed_functions;  // in the order of their addresses
  std::map<const Function*, LoadedKernel> kernels;
  Region* arguments = nullptr;
  Region* grid_workspace = nullptr;  // for the barrier of a cooperative launch
  std::set<Region*> heap;            // what kernels have allocated

  Tick now = 1;
  // Of the present call.
  Settings settings;
  std::uint64_t spent = 0;
  Sampling sampling;
  bool shared_memory_read = false;

  std::mutex reporting;
  std::set<std::tuple<Kind, bool, std::string>> reported;
  std::optional<Fault> first_error;
};

// The definition in that module, or else in any other. Its function is null if there is none.
Definition find_function(const Machine& machine, const Module& module, std::string_view name);
std::uint64_t function_address(Machine& machine, const Definition& definition);

// Gives each variable in global and constant memory its region and its first value. Throws FatalFault.
void load_variables(Machine& machine);
// Looks in that module, and then in the others. Null if there is none.
const Variable* find_variable(const Machine& machine, const Module& module, std::string_view name);
// The bits of a number in an instruction or an initialiser, as that type has them.
std::uint64_t bits_of(const Operand& number, Type type);

// As in the source, without its scope and parameters.
std::string plain_name(const std::string& symbol);

[[noreturn]] void give_up(const std::string& construct);

}  // namespace warplab::emulator
