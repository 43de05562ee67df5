#pragma once

namespace warplab {

class CommandLine;

// All of main, with a student's commands and any that `add_more_commands` adds. Returns the exit code.
int run_program(int count, char** arguments, void (*add_more_commands)(CommandLine&));

}  // namespace warplab
