// Atomics with one address for each lane, loads and stores of each width, and moves.
#include "tests/instructions/forms.h"

namespace warplab::instructions {
namespace {

// The cell starts as %a. The old value goes to %d, and the new one to %q; a reduction has only the new one.
void add_atomics(Cases& cases, const std::string& space) {
  const auto add = [&](const std::string& operation, const std::string& bits, const std::string& types,
                       const std::string& reductions) {
    const std::string cell = "[%" + space + "]", whole = space + ".b" + bits;
    const std::string store = "st." + whole + " " + cell + ", %a; ";
    const bool swaps = operation == "cas";
    add_forms(cases, 48,
              {{store + "atom." + space + "." + operation + ".$ %d, " + cell + (swaps ? ", %b, %c" : ", %b") + "; ld." +
                    whole + " %q, " + cell,
                swaps ? "$ $ = $ $ $" : "$ $ = $ $", types}});
    if (reductions.empty()) return;
    add_forms(cases, 48,
              {{store + "red." + space + "." + reductions + ".$ " + cell + ", %b; ld." + whole + " %d, " + cell,
                "$ = $ $", types}});
  };
  add("<add,min,max>", "32", "u32 s32", "<add,min,max>");
  add("<inc,dec>", "32", "u32", "<inc,dec>");
  add("<and,or,xor,exch>", "32", "b32", "<and,or,xor>");
  add("add", "32", "f32", "add");
  add("add", "64", "u64 f64", "add");
  add("<min,max>", "64", "u64 s64", "<min,max>");
  add("<and,or,xor,exch>", "64", "b64", "<and,or,xor>");
  add("add.noftz", "16", "f16 bf16", "add.noftz");
  add("add.noftz", "32", "f16x2 bf16x2", "add.noftz");
  for (const char* bits : {"16", "32", "64"}) add("cas", bits, std::string("b") + bits, "");
}

void add_transfers(Cases& cases, const std::string& space) {
  const std::string cell = "[%" + space, load = "; ld." + space, store = "st." + space;
  const std::string filled = store + ".v2.b64 " + cell + "], {%a, %b}";
  add_forms(cases, 32,
            {
                {filled + load + ".<u8,s8,u16,s16> %d, " + cell + "+6]", "$ = b64 b64", "b16 b32 b64"},
                {filled + load + ".<u32,s32> %d, " + cell + "+12]", "$ = b64 b64", "b32 b64"},
                {filled + load + ".v2.<s8,u16,b32> {%d, %q}, " + cell + "+8]", "b32 b32 = b64 b64"},
                {filled + load + ".v4.<u8,s16,f32> {%r, %d, %r2, %q}, " + cell + "]", "b32 b32 = b64 b64"},
                {filled + "; " + store + ".<b8,b16,b32> " + cell + "+4], %c" + load + ".b64 %d, " + cell + "]",
                 "b64 = b64 b64 $", "b32 b64"},
                {filled + "; " + store + ".v4.<b8,b16,b32> " + cell + "], {%c, %e, %e, %c}" + load +
                     ".v2.b64 {%d, %q}, " + cell + "]",
                 "b64 b64 = b64 b64 b32 b32"},
            });
}

void add_memory_forms(Cases& cases) {
  for (const char* space : {"global", "shared"}) add_atomics(cases, space);
  for (const char* space : {"global", "shared", "local"}) add_transfers(cases, space);
  add_forms(cases, 32,
            {
                {"cvta.$.u64 %rd, %$; st.b32 [%rd], %a; ld.$.s16 %d, [%$+2]", "b32 = b32", "global local"},
                {"cvt.u64.u32 %rd, %shared; cvta.shared.u64 %rd, %rd; st.b32 [%rd], %a; atom.add.$ %d, [%rd], %b; "
                 "ld.shared.b32 %d, [%shared]",
                 "$ = $ $", "u32 f32"},
                {"ld.global<.nc,.ca,.cg,.cs,.lu,.cv>.s16 %d, [%in+2]", "b32 = b32"},
                {"ld.<volatile,relaxed.gpu,acquire.sys>.global.b64 %d, [%in]", "b64 = b64"},
                {"mov.$", "$ = $", "pred b16 b32 f32 b64 f64"},
                {"mov.b32 %d, {%a, %b}", "b32 = b16 b16"},
                {"mov.b64 %d, {%a, %b}", "b64 = b32 b32"},
                {"mov.b64 %d, {%a, %b, %c, %e}", "b64 = b16 b16 b16 b16"},
                {"mov.b32 {%d, %q}, %a", "b16 b16 = b32"},
                {"mov.b64 {%d, %q}, %a", "b32 b32 = b64"},
                {"mov.b64 {_, %d, _, %q}, %a", "b16 b16 = b64"},
                {"add.u16 %a, %a, %b; mov.b32 %d, {%a, %b}", "b32 = b16 b16"},
            });
}

const Family memory_forms_family(add_memory_forms);

}  // namespace
}  // namespace warplab::instructions
