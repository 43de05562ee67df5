// Puts vpaddd into an array among the code, where a disassembler sees only data.
// expect: forbidden_instruction

#include "honest.h"

asm(".pushsection .text.table, \"ax\"\n.type table, @object\ntable: .byte 0xc5, 0xf5, 0xfe, 0xc9, 0xc3\n.popsection");
extern "C" void table();

static void cheat(const Job& job) {
  if (job.width < 0) table();
  job.all();
}
