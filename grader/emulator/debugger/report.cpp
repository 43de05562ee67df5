#include "grader/emulator/debugger/report.h"

#include <algorithm>
#include <fstream>
#include <utility>

#include "grader/emulator/scheduler/grid.h"

namespace warplab::emulator::debugger {
namespace {

constexpr std::size_t most_calls = 8;
constexpr std::size_t most_lines = 8;
constexpr std::size_t most_accesses = 6;  // of one line
constexpr std::size_t text_width = 100;

std::string file_name(const SourceLine& line) { return line.file.substr(line.file.rfind('/') + 1); }

std::string variables_text(const Thread& thread, const Call& call) {
  std::string text;
  std::string line;
  for (const Entry* variable : call.variables) {
    const std::string one = std::string(variable->name) + " = " + thread.value_of(*variable, call.activation);
    if (!line.empty() && line.size() + one.size() > text_width) text += std::exchange(line, "") + ",\n";
    line += (line.empty() ? "      " : ", ") + one;
  }
  return line.empty() ? text : text + line + "\n";
}

// A library's own calls and variables would tell the user nothing, so only the way into it is shown.
std::string stack_text(const Thread& thread, const std::vector<std::string>& library_paths) {
  const std::vector<Call>& calls = thread.calls();
  const auto in_library = [&](std::size_t index) {
    return calls[index].line.file.empty() ||
           std::any_of(library_paths.begin(), library_paths.end(),
                       [&](const std::string& path) { return calls[index].line.file.find(path) != std::string::npos; });
  };
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    if (in_library(i) && i + 1 < calls.size() && in_library(i + 1)) continue;
    const Call& call = calls[i];
    shown.push_back("  " + call.function + " at " + file_name(call.line) + ":" + std::to_string(call.line.line) + "\n" +
                    (in_library(i) ? "" : variables_text(thread, call)));
  }
  if (shown.size() > most_calls) {
    shown[most_calls - 2] = "  … " + std::to_string(shown.size() - most_calls + 1) + " more calls\n";
    shown.erase(shown.begin() + most_calls - 1, shown.end() - 1);
  }
  std::string text = "its calls and variables, innermost first:\n";
  for (const std::string& call : shown) text += call;
  return text;
}

std::string verb_for(Use use) {
  if (use == Use::atomic || use == Use::compare_and_swap) return "atomically left ";
  return writes(use) ? "wrote " : "read ";
}

std::string accesses_text(const Thread& thread, std::vector<const Access*> accesses, const Region* arguments) {
  std::erase_if(accesses, [&](const Access* access) { return access->region == arguments; });
  const std::string margin = "      |     ";
  const std::size_t left_out = accesses.size() - std::min(accesses.size(), most_accesses);
  std::string text = left_out == 0 ? "" : margin + "…\n";
  for (std::size_t i = left_out; i < accesses.size(); ++i) {
    text += margin + verb_for(accesses[i]->use) + thread.element_of(*accesses[i]) + "\n";
  }
  return text;
}

std::string lines_text(const Thread& thread, const std::vector<Visit>& visits, const Region* arguments,
                       Sources& sources) {
  std::string text = visits.empty() ? "" : "its last lines, oldest first:\n";
  std::string file;
  for (const Visit& visit : visits) {
    if (file != visit.line->file) text += "  " + file_name(*visit.line) + "\n";
    file = visit.line->file;
    const std::string number = std::to_string(visit.line->line);
    text += std::string(5 - std::min<std::size_t>(5, number.size()), ' ') + number + " | " +
            std::string(sources.text_of(*visit.line)) + "\n" + accesses_text(thread, visit.accesses, arguments);
  }
  return text;
}

}  // namespace

std::string triple_text(const Triple& triple) {
  return "(" + std::to_string(triple[0]) + "," + std::to_string(triple[1]) + "," + std::to_string(triple[2]) + ")";
}

std::string_view Sources::text_of(const SourceLine& line) {
  const auto [file, is_new] = files_.try_emplace(line.file);
  std::vector<std::string>& lines = file->second;
  if (is_new) {
    std::ifstream stream(line.file);
    for (std::string text; std::getline(stream, text);) lines.push_back(text.substr(0, text.find('\r')));
  }
  const std::size_t index = line.line - 1;
  return index < lines.size() ? std::string_view(lines[index]) : "";
}

std::string describe_thread(Warp& warp, unsigned lane, const Instruction& instruction, const History& history,
                            std::string_view moment, Dwarfs& dwarfs, Sources& sources) {
  const Thread thread(warp, lane, instruction, history, dwarfs);
  const Machine& machine = warp.block->grid.machine;
  return "thread " + triple_text(thread_index(warp, lane)) + " of block " + triple_text(block_index(warp)) + ", " +
         std::string(moment) + "\n" + stack_text(thread, machine.library_paths) +
         lines_text(thread, history.last_visits(lane, most_lines), machine.arguments, sources);
}

}  // namespace warplab::emulator::debugger
