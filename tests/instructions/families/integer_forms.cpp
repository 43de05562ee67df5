// Integer arithmetic, logic and bit fields.
#include "tests/instructions/forms.h"

namespace warplab::instructions {
namespace {

void add_integer_forms(Cases& cases) {
  const std::string integers = "u16 s16 u32 s32 u64 s64", words = "u32 s32 u64 s64", bits = "b16 b32 b64";
  add_forms(cases, 80,
            {
                {"<add,sub,mul.lo,mul.hi,div,rem,min,max>.$", "$ = $ $", integers},
                {"<mad.lo,mad.hi,sad>.$", "$ = $ $ $", integers},
                {"<abs,neg>.$", "$ = $", "s16 s32 s64"},
                {"mul.wide.$", "b32 = $ $", "u16 s16"},
                {"mul.wide.$", "b64 = $ $", "u32 s32"},
                {"mad.wide.$", "b32 = $ $ b32", "u16 s16"},
                {"mad.wide.$", "b64 = $ $ b64", "u32 s32"},
                {"<add.sat,sub.sat,min.relu,max.relu>.s32", "s32 = s32 s32"},
                {"<mad,mad24>.hi.sat.s32", "s32 = s32 s32 s32"},
                {"mul24.<lo,hi>.$", "$ = $ $", "u32 s32"},
                {"mad24.<lo,hi>.$", "$ = $ $ $", "u32 s32"},
                {"<add,min,max>.$", "$ = $ $", "u16x2 s16x2"},
                {"<min,max>.relu.$", "$ = $ $", "s16x2"},
                {"<dp4a,dp2a.lo,dp2a.hi>.<u32,s32>.<u32,s32>", "b32 = b32 b32 b32"},

                {"add.cc.$ %d, %a, %b; addc.$ %q, %c, %e", "$ $ = $ $ $ $", words},
                {"sub.cc.$ %d, %a, %b; subc.$ %q, %c, %e", "$ $ = $ $ $ $", words},
                {"<add,sub>.cc.$ %d, %c, %e; <addc,subc>.cc.$ %d, %a, %b; addc.$ %q, 0, 0", "$ $ = $ $ $ $", "u32"},
                {"add.cc.$ %d, %c, %e; addc.cc.$ %d, %a, %b; addc.$ %q, 0, 0", "$ $ = $ $ $ $", "u64"},
                {"sub.cc.$ %d, %c, %e; subc.cc.$ %d, %a, %b; subc.$ %q, 0, 0", "$ $ = $ $ $ $", "u64"},
                {"mad.lo.cc.$ %d, %a, %b, %c; madc.hi.$ %q, %a, %b, %e", "$ $ = $ $ $ $", words},
                {"mad.hi.cc.$ %d, %a, %b, %c; madc.lo.cc.$ %d, %a, %d, %e; addc.$ %q, 0, 0", "$ $ = $ $ $ $", words},

                {"<and,or,xor>.$", "$ = $ $", bits + " pred"},
                {"not.$", "$ = $", bits + " pred"},
                {"cnot.$", "$ = $", bits},
                {"lop3.b32 %d, %a, %b, %c, <0x01,0x1a,0x80,0x96,0xca,0xe8>", "b32 = b32 b32 b32"},
                {"shl.$", "$ = $ count", bits},
                {"shr.$", "$ = $ count", bits + " " + integers},
                {"shf.<l,r>.<clamp,wrap>.b32", "b32 = b32 b32 count"},
                {"prmt.b32<,.f4e,.b4e,.rc8,.ecl,.ecr,.rc16>", "b32 = b32 b32 b32"},
                {"prmt.b32 %d, %a, %b, <0x0123,0x4567,0x7770,0x3340,0x6251,0x9910>", "b32 = b32 b32"},

                {"<popc,clz>.$", "u32 = $", "b32 b64"},
                {"bfind<,.shiftamt>.$", "u32 = $", words},
                {"fns.b32", "b32 = b32 lane offset"},
                {"brev.$", "$ = $", "b32 b64"},
                {"bfe.$", "$ = $ count count", words},
                {"bfi.$", "$ = $ $ count count", "b32 b64"},
                {"bmsk.<clamp,wrap>.b32", "b32 = count count"},
                {"szext.<clamp,wrap>.$", "$ = $ count", "u32 s32"},

                // Constants, guards, and a result that is also a source.
                {"<add,mul.hi,div,rem,max>.$ %d, %a, -7", "$ = $", "s16 s32 s64"},
                {"<div,min>.u16 %d, %a, 0xfff0", "u16 = u16"},
                {"mov.$ %d, %a; @<,!>%c add.$ %d, %d, %b", "$ = $ $ pred", "u32 u64"},
                {"mov.$ %d, %a; @%c div.$ %d, %b, %d", "$ = $ $ pred", "s16 s32 s64"},
                {"add.u16 %a, %a, %b; <shr,div,max>.$ %d, %a, 3", "$ = $ $", "u16 s16"},
            });
}

const Family integer_forms_family(add_integer_forms);

}  // namespace
}  // namespace warplab::instructions
