// The commands that warplab hands over to the server's program. That is built only for those who use it.
#pragma once
#include <array>

namespace warplab {

struct CommandHelp {
  const char* name;
  const char* description;
};

inline constexpr CommandHelp serve_help{"serve", "Run the course server, which times and ranks what students send"};
inline constexpr CommandHelp tokens_help{"tokens", "Print a CSV file with a token for each student who has none yet"};
inline constexpr CommandHelp backup_help{"backup", "Copy a results folder, also while the server runs"};
inline constexpr std::array server_commands{serve_help, tokens_help, backup_help};

}  // namespace warplab
