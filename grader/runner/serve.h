#pragma once

// The linker's --wrap=main makes this the program's entry, so a main of the student's is never run.
int runner_main() asm("__wrap_main");

namespace warplab {

// Tells the judge that the runner works. It runs before the student's static constructors.
void start_runner();

// Carries out the judge's requests until there are no more.
[[noreturn]] void serve();

}  // namespace warplab
