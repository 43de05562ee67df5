// One thread's calls and variables, by their names in the source.
#pragma once
#include "grader/emulator/debugger/history.h"
#include "grader/emulator/debugger/values.h"
#include "grader/emulator/machine.h"

namespace warplab::emulator::debugger {

// Each module's DWARF, which is read when it is first needed.
class Dwarfs {
 public:
  const Dwarf& of(const Module& module) { return read_.try_emplace(&module, module).first->second; }

 private:
  std::map<const Module*, Dwarf> read_;
};

// A thread's place in one function of the PTX.
struct Activation {
  std::uint32_t instruction;
  std::uint32_t frame_start;  // in the thread's local memory
  const Frame* saved_in;      // where its registers are, if a deeper call of the same function is using them
};

// A call in the source. Several share an activation where they are inlined.
struct Call {
  std::string function;
  SourceLine line;
  Activation activation;
  std::vector<const Entry*> variables{};  // those in scope
};

class Thread {
 public:
  Thread(Warp& warp, unsigned lane, const Instruction& instruction, const History& history, Dwarfs& dwarfs);

  // The innermost comes first.
  const std::vector<Call>& calls() const { return calls_; }
  std::string value_of(const Entry& variable, const Activation& activation) const;
  // Such as "a[17] = 3.5".
  std::string element_of(const Access& access) const;

 private:
  void add_calls(const Activation& activation);
  const Routine& routine_of(const Activation& activation) const;
  const Home* home_of(const Entry& variable, const Activation& activation) const;
  std::optional<Contents> contents_of(const Entry& variable, const Activation& activation) const;
  std::optional<Contents> as_argument(const Entry& variable, std::size_t bytes) const;
  std::optional<Contents> in_register(const std::string& name, const Activation& activation) const;
  std::uint64_t bits_in(Register where, bool wide, const Activation& activation) const;
  bool is_set(const std::string& name, const Activation& activation) const;
  std::optional<Contents> at_symbol(const Home& home, std::size_t bytes, const Activation& activation) const;
  std::optional<Contents> in_memory(Space space, std::uint64_t address, std::size_t bytes) const;
  std::optional<Contents> in_local_memory(std::size_t offset, std::size_t bytes) const;
  std::string pointer_text(std::uint64_t address, SourceType pointer) const;
  std::optional<std::string> local_pointer_text(std::size_t offset, SourceType pointer) const;
  DescribePointer pointers() const;
  // Each with the argument that the launch has given it.
  std::vector<std::pair<const Entry*, Contents>> kernel_parameters() const;
  // The kernel's parameter that points to the start of the region, if there is one.
  const Entry* parameter_for(const Region& region) const;

  Warp& warp_;
  unsigned lane_;
  const Code& code_;
  const History& history_;
  const Machine& machine_;
  Dwarfs& dwarfs_;
  std::vector<Call> calls_;
};

}  // namespace warplab::emulator::debugger
