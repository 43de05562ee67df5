// The checker of the students' copy, which has only a student's commands.
#include "grader/cli/run_program.h"

int main(int count, char** arguments) { return warplab::run_program(count, arguments, nullptr); }
