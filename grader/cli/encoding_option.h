#pragma once
#include "grader/cli/command_line.h"
#include "grader/course/encoding.h"

namespace warplab {

inline void add_encoding_option(CLI::App& command, Encoding& encoding) {
  command.add_option("--encoding", encoding, "Of CSV files and zip names that are not Unicode, such as windows-1252")
      ->check([](const std::string& name) {
        return is_encoding(name) ? "" : "'" + name + "' is no encoding; iconv -l lists them, such as windows-1252";
      });
}

}  // namespace warplab
