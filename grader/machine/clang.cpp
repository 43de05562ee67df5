#include "grader/machine/clang.h"

#include "common/text.h"
#include "grader/base/process.h"

namespace warplab {

std::optional<Clang> probe_clang(const Installation& installation, StopToken stop) {
  const std::optional<std::filesystem::path> program = find_clang();
  if (!program) return std::nullopt;
  // Such as /usr/lib/llvm-14/lib/clang/14.0.6.
  const std::filesystem::path resources = trim(run_to_end({{*program, "-print-resource-dir"}}, stop).output);
  Clang clang{*program, leading_number(resources.filename().string()), {}};
  if (clang.version < oldest_clang) return std::nullopt;
  const Command ask_for_folders{{installation.compiler, "-xc++", "-E", "-v", "/dev/null"}, "", {{"LC_ALL", "C"}}};
  const std::string answer = run_to_end(ask_for_folders, stop).output;
  for (const std::string_view line : split(between(answer, "<...> search starts here:\n", "\nEnd of search"), '\n')) {
    const std::filesystem::path folder = trim(line);
    const bool of_gcc_itself = exists(folder / "stdarg.h");
    clang.include_folders.push_back(of_gcc_itself ? resources / "include" : folder.lexically_normal());
  }
  return clang;
}

}  // namespace warplab
