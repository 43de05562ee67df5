#include "grader/compile/ptx.h"

#include <map>
#include <set>

#include "common/text.h"

namespace warplab {
namespace {

using Location = std::pair<int, int>;  // file number and line

struct Function {
  bool kernel = false;
  bool tensor_cores = false;
  std::vector<Location> shared_uses;
  bool external = false;
  std::size_t parameter_bytes = 0;
  std::map<std::string, Location> mentions;  // names, with where each is first used
  // With the student's line that leads to each.
  std::map<std::string, Location> opcodes;
  std::map<int, Location> other_files;
};

struct Module {
  std::map<std::string, Function> functions{};
  std::map<std::string, DeviceVariable> variables{};
  std::map<int, std::string> files;
};

// The name in ".visible .entry NAME(" or ".func  (.param .b32 func_retval0) NAME(".
std::string function_name(std::string_view line) {
  if (line.ends_with("()")) line.remove_suffix(1);
  if (line.ends_with('(')) line.remove_suffix(1);
  return std::string(line.substr(line.rfind(' ') + 1));
}

// Reads what follows the state space in ".shared .align 4 .b8 tile[64];" or ".param .u64 name,".
DeviceVariable declared_variable(std::string_view line) {
  const std::vector<std::string> fields = words(line.substr(0, line.find_first_of("=;,")));
  const std::string& declarator = fields.back();
  DeviceVariable variable{declarator.substr(0, declarator.find('['))};
  for (const std::string& field : fields) {
    if (field == ".const") variable.space = DeviceVariable::Space::constant;
    if (field == ".shared") variable.space = DeviceVariable::Space::shared;
    if (field.size() > 2 && field[0] == '.') variable.bytes += leading_number(field.substr(2)) / 8;
  }
  if (contains(declarator, "[")) variable.bytes *= leading_number<std::size_t>(between(declarator, "[", "]"));
  return variable;
}

void note_instruction(Function& function, std::string_view line, const std::vector<std::string>& fields,
                      Location location, Location own_location) {
  const std::string& opcode = fields[0].starts_with('@') && fields.size() > 1 ? fields[1] : fields[0];
  function.opcodes.emplace(opcode.substr(0, opcode.find(';')), own_location);
  if (location != own_location) function.other_files.emplace(location.first, own_location);
  if (contains(line, ".shared")) function.shared_uses.push_back(location);
  if (contains(line, "mma.sync") || contains(line, "mma_async")) function.tensor_cores = true;
  // A callee may have a line to itself.
  for (std::size_t index = fields.size() > 1 ? 1 : 0; index < fields.size(); ++index) {
    const std::string& operand = fields[index];
    const std::size_t start = operand[0] == '[' ? 1 : 0;
    if (operand[start] != '%')
      function.mentions.emplace(operand.substr(start, operand.find_first_of("+],;") - start), location);
  }
}

// They may be listed after the code.
std::map<int, std::string> files_of(const std::vector<std::string_view>& lines) {
  std::map<int, std::string> files;
  for (const std::string_view line : lines) {
    if (trim(line).starts_with(".file")) files[leading_number(trim(trim(line).substr(5)))] = between(line, "\"", "\"");
  }
  return files;
}

Module read_module(const Source& source, std::string_view ptx) {
  const std::vector<std::string_view> lines = split(ptx, '\n');
  Module module{.files = files_of(lines)};
  std::set<int> own_files;
  for (const auto& [number, path] : module.files) {
    if (source.place(path, 1)) own_files.insert(number);
  }
  Function outside;
  Function* function = &outside;
  Location location;
  Location own_location;
  std::map<Location, Location> own_callers;  // the student's line that each was last inlined into
  bool in_body = false;
  for (const std::string_view whole_line : lines) {
    const std::string_view line = trim(whole_line.substr(0, whole_line.find("//")));
    const std::vector<std::string> fields = words(line);
    if (fields.empty() || fields[0] == ".file") continue;
    if (fields[0] == ".loc" && fields.size() > 2) {
      location = {leading_number(fields[1]), leading_number(fields[2])};
      const std::vector<std::string> caller = words(between(line, "inlined_at ", "\n"));
      if (own_files.contains(location.first) && location.second > 0) {
        own_location = location;
      } else if (caller.size() > 1) {
        const Location call{leading_number(caller[0]), leading_number(caller[1])};
        own_location = own_files.contains(call.first) ? call : own_callers[call];
      }
      own_callers[location] = own_location;
    } else if (line.starts_with('.') && (contains(line, ".entry ") || contains(line, ".func "))) {
      function = &module.functions[function_name(line)];
      function->kernel = contains(line, ".entry ");
      function->external = line.starts_with(".extern");
      in_body = false;
      location = own_location = {};
    } else if (line == "{") {
      in_body = true;
    } else if (fields[0] == ".param" && !in_body) {
      function->parameter_bytes += declared_variable(line).bytes;
    } else if (line.starts_with('.') &&
               (contains(line, ".shared ") || contains(line, ".const ") || contains(line, ".global "))) {
      const DeviceVariable variable = declared_variable(line);
      module.variables[variable.name] = variable;
    } else if (!line.starts_with('.')) {
      note_instruction(*function, line, fields, location, own_location);
    }
  }
  return module;
}

Kernel describe(const Source& source, Module& module, const std::string& name) {
  Kernel kernel{.name = name, .parameter_bytes = module.functions.at(name).parameter_bytes};
  const auto places_at = [&](Location location) {
    const std::optional<Place> place = source.place(module.files[location.first], location.second);
    return place ? std::vector{*place} : std::vector<Place>{};
  };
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
    for (const auto& [opcode, location] : function.opcodes) kernel.opcodes.emplace(opcode, places_at(location));
    for (const auto& [file, location] : function.other_files) {
      if (!source.place(module.files[file], 1)) kernel.headers.emplace(module.files[file], places_at(location));
    }
    for (const auto& [word, location] : function.mentions) {
      if (!seen.insert(word).second) continue;
      if (module.functions.contains(word)) {
        (module.functions.at(word).external ? kernel.external_calls : pending).push_back(word);
        kernel.callees.emplace(word, places_at(location));
      }
      if (!module.variables.contains(word)) continue;
      kernel.variables.push_back(module.variables.at(word));
      kernel.variables.back().first_use = places_at(location);
    }
  }
  return kernel;
}

}  // namespace

std::vector<Kernel> read_kernels(const Source& source, std::string_view ptx) {
  Module module = read_module(source, ptx);
  std::vector<Kernel> kernels;
  for (const auto& [name, function] : module.functions) {
    if (function.kernel) kernels.push_back(describe(source, module, name));
  }
  return kernels;
}

}  // namespace warplab
