#include "grader/server/service.h"

#include <cstdint>

#include "common/text.h"

namespace warplab::server {

Command own_command(const Installation& installation, OwnProgram program, const std::vector<std::string>& arguments) {
  Command command{.arguments = arguments, .file_limit = SIZE_MAX, .output_limit = 4 * mebibyte};
  command.arguments.insert(command.arguments.begin(),
                           installation.programs / (program == OwnProgram::server ? "warplab_server" : "warplab"));
  return command;
}

std::string complaint_in(const std::string& output) {
  const std::string lines = "\n" + output;
  const std::size_t last = lines.rfind("\nwarplab: ");
  return last == std::string::npos ? "it ended without saying why"
                                   : to_utf8(between(lines.substr(last), "warplab: ", "\n"));
}

}  // namespace warplab::server
