#include "grader/compile/diagnostics.h"

#include <fmt/format.h>

#include <utility>

#include "common/text.h"

namespace warplab {
namespace {

constexpr std::size_t most_errors = 5;
constexpr std::size_t longest_message = 400;

std::string shown(const Source& source, std::string_view message) {
  return replace_all(to_utf8(trim(message).substr(0, longest_message)), source.main, source.name);
}

// g++ and clang write file:12:5: and nvcc writes file(12):
std::optional<Place> place_in(const Source& source, std::string_view line) {
  for (const std::string_view lead : {"In file included from ", "from "}) {
    if (trim(line).starts_with(lead)) line = trim(line).substr(lead.size());
  }
  const std::size_t end = line.find_first_of(":(");
  if (end == std::string_view::npos) return std::nullopt;
  std::optional<Place> place = source.place(line.substr(0, end), leading_number(line.substr(end + 1)));
  if (place && line[end] == ':') place->column = leading_number(between(line.substr(end + 1), ":", ":"));
  return place;
}

std::string_view error_in(std::string_view line) {
  if (line.starts_with(' ')) return {};  // a quoted source line
  for (const std::string_view mark : {"error: ", "Error: ", "error   : ", "fatal   : "}) {
    if (contains(line, mark)) return between(line, mark, "\n");
  }
  return between(between(line, "error #", "\n"), ": ", "\n");
}

Finding describe(const Lab& lab, const Source& source, std::string_view message) {
  if (contains(message, "target specific option mismatch")) {
    const std::vector<std::string> declaration = words(between(message, "'always_inline' '", "("));
    return {Kind::forbidden_instruction, fmt::format("{} needs instructions that {} does not allow",
                                                     declaration.empty() ? "this" : declaration.back(), lab.name)};
  }
  if (contains(message, "is undefined in device code"))
    return host_variable_in_kernel(shown(source, between(message, "\"", "\"")));
  if (message.starts_with("reference to __host__ variable"))
    return host_variable_in_kernel(shown(source, between(message, "'", "'")));
  if (contains(message, "uses too much shared data"))
    return {Kind::launch_failed, shown(source, message), "use smaller tiles."};
  return {Kind::compile_error, shown(source, message)};
}

// clang says only in a note why no function matches. A candidate for the other side is the reason only if it is alone.
void add_reason(Finding& error, const Source& source, std::string_view line) {
  const std::string_view reason = between(between(line, "note: candidate ", "\n"), "not viable: ", "\n");
  if (reason.empty() || !error.message.starts_with("no matching ")) return;
  const std::size_t earlier = error.message.find('\n');
  if (earlier != std::string::npos && !contains(error.message, "\ncall to __")) return;
  error.message = error.message.substr(0, earlier) + "\n" + shown(source, reason);
}

}  // namespace

Finding host_variable_in_kernel(const std::string& name) {
  return {Kind::host_pointer, "a kernel uses the host variable " + name,
          "copy it to a __device__ or __constant__ variable, or pass it as an argument."};
}

Findings compiler_errors(const Lab& lab, const Source& source, std::string_view output) {
  // An error inside a header is blamed on the student's line that is named next or, failing that, was named last.
  Findings errors;
  std::optional<Place> last_named;
  bool blame_next = false;
  for (const std::string_view line : split(output, '\n')) {
    const std::optional<Place> place = place_in(source, line);
    const std::string_view message = error_in(line);
    if (!message.empty()) {
      if (errors.size() == most_errors) break;
      errors.push_back(describe(lab, source, message));
      if (last_named) errors.back().places = {*last_named};
      blame_next = true;
    } else if (!errors.empty()) {
      add_reason(errors.back(), source, line);
    }
    if (place && std::exchange(blame_next, false)) errors.back().places = {*place};
    if (place) last_named = message.empty() && !contains(line, "warning") ? place : std::nullopt;
  }
  if (errors.empty()) errors.push_back({Kind::compile_error, "the compiler failed: " + shown(source, output)});
  return errors;
}

Findings linker_errors(const Source& source, std::string_view output) {
  Findings errors;
  for (const std::string_view line : split(output, '\n')) {
    Finding error{Kind::compile_error, ""};
    if (contains(line, "undefined reference to `")) {
      error.message = shown(source, between(line, "undefined reference to `", "'")) + " is used but never defined";
    } else if (contains(line, "multiple definition of `")) {
      error.message = shown(source, between(line, "definition of `", "'")) + " is a name that the kit or CUDA defines";
    } else if (contains(line, "relocation truncated")) {
      error = {Kind::out_of_memory, "the file's static arrays take more than 2 GiB"};
    }
    if (error.message.empty() || errors.size() == most_errors) continue;
    if (const auto place = source.place(line.substr(0, line.find(": undefined")))) error.places = {*place};
    add_new(errors, {error});
  }
  return errors;
}

}  // namespace warplab
