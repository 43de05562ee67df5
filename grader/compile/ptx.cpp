#include "grader/compile/ptx.h"

#include <map>
#include <set>

#include "common/text.h"

namespace warplab {
namespace {

struct Function {
  bool kernel = false;
  bool tensor_cores = false;
  std::vector<std::pair<int, int>> shared_uses;  // file number and line
  std::set<std::string> mentions;
};

struct Module {
  std::map<std::string, Function> functions;
  std::map<int, std::string> files;
};

// The name in ".visible .entry NAME(" or ".func  (.param .b32 func_retval0) NAME(".
std::string function_name(std::string_view line) {
  if (line.ends_with("()")) line.remove_suffix(1);
  if (line.ends_with('(')) line.remove_suffix(1);
  return std::string(line.substr(line.rfind(' ') + 1));
}

Module read_module(std::string_view ptx) {
  Module module;
  Function outside;
  Function* function = &outside;
  std::pair<int, int> location;
  for (const std::string_view whole_line : split(ptx, '\n')) {
    const std::string_view line = trim(whole_line.substr(0, whole_line.find("//")));
    const std::vector<std::string> fields = words(line);
    if (fields.empty()) continue;
    if (fields[0] == ".file" && fields.size() > 2) {
      module.files[leading_number(fields[1])] = between(line, "\"", "\"");
    } else if (fields[0] == ".loc" && fields.size() > 2) {
      location = {leading_number(fields[1]), leading_number(fields[2])};
    } else if (line.starts_with('.') && (contains(line, ".entry ") || contains(line, ".func "))) {
      function = &module.functions[function_name(line)];
      function->kernel = contains(line, ".entry ");
    } else if (!line.starts_with('.')) {
      // A declaration is no use: only an instruction counts.
      if (contains(line, ".shared")) function->shared_uses.push_back(location);
      if (contains(line, "mma.sync") || contains(line, "mma_async")) function->tensor_cores = true;
      function->mentions.insert(fields.back().substr(0, fields.back().find_first_of(",;")));
    }
  }
  return module;
}

Kernel describe(const Source& source, Module& module, const std::string& name) {
  Kernel kernel{name};
  std::set<std::string> seen{name};
  for (std::vector<std::string> pending{name}; !pending.empty();) {
    const Function& function = module.functions.at(pending.back());
    pending.pop_back();
    for (const auto& [file, line] : function.shared_uses) {
      if (!kernel.shared_use) kernel.shared_use.emplace();
      const std::optional<Place> place = source.place(module.files[file], line);
      if (place && kernel.shared_use->empty()) kernel.shared_use->push_back(*place);
    }
    kernel.tensor_cores |= function.tensor_cores;
    for (const std::string& word : function.mentions) {
      if (module.functions.contains(word) && seen.insert(word).second) pending.push_back(word);
    }
  }
  return kernel;
}

}  // namespace

std::vector<Kernel> read_kernels(const Source& source, std::string_view ptx) {
  Module module = read_module(ptx);
  std::vector<Kernel> kernels;
  for (const auto& [name, function] : module.functions) {
    if (function.kernel) kernels.push_back(describe(source, module, name));
  }
  return kernels;
}

}  // namespace warplab
