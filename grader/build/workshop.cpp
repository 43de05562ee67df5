#include "grader/build/workshop.h"

#include "common/input_error.h"
#include "common/text.h"
#include "grader/kit/kit.h"

namespace warplab {

Workshop::Workshop(Source source) : source_(std::move(source)) {
  try {
    for (const auto& [name, text] : source_.files) {
      create_directories(path("source/" + name).parent_path());
      write_file(path("source/" + name), text);
    }
    create_directory_symlink(kit().root, path("kit"));
  } catch (const std::runtime_error& error) {
    throw GraderError(error.what());
  }
}

Completed Workshop::run_tool(std::vector<std::string> arguments) const {
  const Command command{.arguments = std::move(arguments),
                        .directory = path(),
                        .environment = {{"TMPDIR", "."}},
                        .memory_limit = 4096 * mebibyte,
                        .output_limit = mebibyte};
  Completed completed = run_to_end(command, tool_seconds);
  if (completed.succeeded()) return completed;
  if (completed.output.starts_with("cannot start ")) throw GraderError(std::string(trim(completed.output)));
  if (space(path()).available < 16 * mebibyte) throw GraderError("the disk that holds " + path().string() + " is full");
  return completed;
}

}  // namespace warplab
