#include "grader/compile/emulated/device_code.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.h"
#include "grader/compile/emulated/unsupported.h"
#include "grader/compile/lines.h"
#include "grader/emulator/include/emu/marks.h"

namespace warplab {
namespace {

constexpr std::size_t static_shared_limit = 48 * kibibyte;
constexpr std::size_t constant_limit = 64 * kibibyte;
constexpr std::size_t largest_folded_constant = 16;

// "std::min" from "int const& std::min<int>(int const&, int const&)".
std::string short_name(const std::string& symbol) {
  std::string name;
  int depth = 0;
  for (const char letter : replace_all(demangle(symbol), "(anonymous namespace)::", "")) {
    if (letter == '(' && depth == 0) break;
    depth += letter == '<' ? 1 : 0;
    if (depth == 0) name += letter;
    depth -= letter == '>' && depth > 0 ? 1 : 0;
  }
  return contains(name, "operator") ? name : name.substr(name.rfind(' ') + 1);
}

// nvcc lets a kernel call these without a mark: lambdas, local classes, and the members that a compiler writes.
bool is_implicitly_callable(const std::string& symbol) {
  const std::string name = short_name(symbol);
  const std::vector<std::string> parts = words(replace_all(name, "::", " "));
  const bool constructor = parts.size() > 1 && parts.back() == parts[parts.size() - 2];
  return symbol.starts_with("_ZZ") || contains(demangle(symbol), "{lambda") || constructor || contains(name, "~") ||
         contains(name, "operator=") || name.starts_with("emu::") || name.starts_with("__");
}

// Most of the standard library that a kernel might use, such as its math, is allowed. These are the usual others.
bool is_host_library(const std::string& name) {
  static const std::set<std::string> names{"std::min",  "std::max",  "std::clamp", "std::swap",
                                           "std::fill", "std::copy", "std::sort",  "std::accumulate",
                                           "std::cout", "rand",      "exit",       "fprintf"};
  return names.contains(name) ||
         starts_with_any(name, {"std::array::", "std::vector::", "std::numeric_limits::", "cuda"});
}

class Walk {
 public:
  Walk(const Object& object) : object_(object) {
    for (const auto& [name, symbol] : object.symbols) {
      if (symbol.bytes > 0) named_.emplace(symbol.section, name);
    }
  }

  void add_kernel(const std::string& name) {
    kernel_ = {name};
    seen_.clear();
    const std::string& section = object_.symbols.at(name).section;
    visit(section, {section, 0}, true);
    code_.kernels.push_back(kernel_);
    code_.sections.insert(seen_.begin(), seen_.end());
    if (kernel_.static_shared_bytes <= static_shared_limit) return;
    add_error({Kind::launch_failed,
               fmt::format("this kernel declares {} bytes of shared memory; the limit is 48 KiB",
                           kernel_.static_shared_bytes),
               "use smaller tiles."},
              {section, 0});
  }

  DeviceCode finish() {
    std::size_t bytes = 0;
    for (const auto& [section, name] : named_)
      bytes += mark_of(object_, section) == Mark::constant ? object_.symbols.at(name).bytes : 0;
    if (bytes > constant_limit) {
      code_.errors.push_back(
          {Kind::compile_error,
           fmt::format("the file declares {} bytes of constant memory; the limit is 64 KiB", bytes)});
    }
    return code_;
  }

 private:
  // `blame` is the last place in the student's own code on the way here.
  void visit(const std::string& section, const CodeAddress& blame, bool students) {
    if (!seen_.insert(section).second) return;
    const auto [first, last] = object_.references.equal_range(section);
    for (auto reference = first; reference != last; ++reference) {
      follow(reference->second.target, students ? reference->second.from : blame, students);
    }
  }

  void follow(const std::string& target, const CodeAddress& from, bool students) {
    const auto symbol = object_.symbols.find(target);
    const std::string section = symbol == object_.symbols.end() ? target : symbol->second.section;
    if (section.empty()) return follow_outside(short_name(target), from, students);
    if (!named_.contains(section) || seen_.contains(section)) return;
    const std::string& name = named_.at(section);
    const Mark mark = mark_of(object_, section);
    if (!object_.symbols.at(name).function) return follow_variable(name, mark, from, students);
    const std::string shown = short_name(name);
    const bool library = starts_with_any(shown, {"std::", "emu::", "__gnu_cxx::"});
    const bool callable = mark != Mark::none || is_kernel(object_, name) || is_implicitly_callable(name);
    if (students && (library ? is_host_library(shown) : !callable)) return add_host_call(shown, from);
    visit(section, from, !library);
  }

  void follow_variable(const std::string& name, Mark mark, const CodeAddress& from, bool students) {
    const Symbol& symbol = object_.symbols.at(name);
    if (mark == Mark::shared) {
      kernel_.static_shared_bytes += symbol.bytes;
      kernel_.shared_use = kernel_.shared_use.value_or(from);
    }
    const bool folded = symbol.section.starts_with(".rodata") && symbol.bytes <= largest_folded_constant;
    if (students && mark == Mark::none && !folded && !is_compiler_data(name) && !name.starts_with("_ZZ")) {
      add_error({Kind::host_pointer, "a kernel uses the host variable " + short_name(name),
                 "copy it to a __device__ or __constant__ variable, or pass it as an argument."},
                from);
    }
    visit(symbol.section, from, false);
  }

  void follow_outside(const std::string& name, const CodeAddress& from, bool students) {
    static const std::map<std::string, std::string> constructs{{"emu::inline_ptx", "inline PTX"},
                                                               {"emu::grid_sync", "a barrier across the grid"},
                                                               {"emu::wide_tile", "a tile wider than a warp"},
                                                               {"emu::run_grid", "a launch from inside a kernel"},
                                                               {"malloc", "malloc in a kernel"},
                                                               {"operator new", "new in a kernel"},
                                                               {"operator new[]", "new in a kernel"}};
    if (constructs.contains(name)) throw_unsupported(constructs.at(name), places_of(object_, from));
    if (name == "emu::dynamic_shared") kernel_.shared_use = kernel_.shared_use.value_or(from);
    if (students && is_host_library(name)) add_host_call(name, from);
  }

  void add_host_call(const std::string& name, const CodeAddress& from) {
    add_error({Kind::compile_error, "a kernel calls the host function " + name,
               name.starts_with("std::") ? "CUDA's own min and max, plain arrays and printf do work in a kernel."
                                         : "only a function marked __device__ can run in a kernel."},
              from);
  }

  void add_error(Finding error, const CodeAddress& from) {
    if (code_.errors.size() >= 5) return;
    error.places = places_of(object_, from);
    add_new(code_.errors, {error});
  }

  const Object& object_;
  std::map<std::string, std::string> named_;  // the symbol that each section holds
  DeviceCode code_;
  KernelCode kernel_;
  std::set<std::string> seen_;
};

// The emulator keeps its state in globals, which a second thread would spoil.
void require_plain_host_code(const Object& object, const std::set<std::string>& sections) {
  for (const auto& [section, reference] : object.references) {
    const bool thread = reference.target == "pthread_create" || contains(reference.target, "6thread15_M_start_thread");
    if (sections.contains(section) && (thread || contains(reference.target, "3emu10inline_ptx"))) {
      throw_unsupported(thread ? "a second host thread" : "inline assembly", places_of(object, reference.from));
    }
  }
}

}  // namespace

bool is_compiler_data(const std::string& symbol) {
  return starts_with_any(symbol, {"_ZT", "_ZGV", "_ZGR", "DW.", "C.", "."});
}

Mark mark_of(const Object& object, const std::string& section) {
  static const std::map<std::size_t, Mark> marks{{EMU_DEVICE_MARK, Mark::device},
                                                 {EMU_CONSTANT_MARK, Mark::constant},
                                                 {EMU_SHARED_MARK, Mark::shared},
                                                 {EMU_MANAGED_MARK, Mark::managed}};
  const auto found = object.sections.find(section);
  if (found == object.sections.end() || !marks.contains(found->second.alignment)) return Mark::none;
  return marks.at(found->second.alignment);
}

DeviceCode read_device_code(const Object& object, const std::set<std::string>& sections) {
  Walk walk(object);
  for (const auto& [name, symbol] : object.symbols) {
    if (symbol.function && sections.contains(symbol.section) && is_kernel(object, name)) walk.add_kernel(name);
  }
  require_plain_host_code(object, sections);
  return walk.finish();
}

}  // namespace warplab
