// Comparisons and selections.
#include "tests/instructions/forms.h"

namespace warplab::instructions {
namespace {

void add_comparison_forms(Cases& cases) {
  const std::string of_floats = "<eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan>";
  add_forms(cases, 80,
            {
                {"setp.<eq,ne>.$", "pred = $ $", "b16 b32 b64"},
                {"setp.<eq,ne,lt,le,gt,ge>.$", "pred = $ $", "u16 s16 u32 s32 u64 s64"},
                {"setp.<lo,ls,hi,hs>.$", "pred = $ $", "u16 u32 u64"},
                {"setp." + of_floats + ".$", "pred = $ $", "f32 f64 f16 bf16"},
                {"setp.<eq,lt,geu>.ftz.$", "pred = $ $", "f32 f16"},
                {"setp." + of_floats + ".$ %d|%q, %a, %b", "pred pred = $ $", "f16x2"},
                {"setp.<eq,gt>.$ %d|%q, %a, %b", "pred pred = $ $", "s32 f32 bf16x2"},
                {"setp.lt.<and,or,xor>.$ %d|%q, %a, %b, <,!>%c", "pred pred = $ $ pred", "s32 f64 f16x2"},
                {"setp.ge.<and,or,xor>.$", "pred = $ $ pred", "u16 f32 f16"},
                {"setp.lt.s16 %d, %a, -3", "pred = s16"},
                {"mov.pred %d, %c; mov.pred %q, %c; @%d setp.lt.s32 %d|%q, %a, %b", "pred pred = s32 s32 pred"},

                {"set.<eq,lt>.<u32,s32,f32>.$", "b32 = $ $", "s16 u32 s64 f32 f64"},
                {"set.<gtu,le.ftz>.u32.$", "b32 = $ $", "f32 f16 f16x2"},
                {"set.gt.<and,or,xor>.<u32,f32>.f32", "b32 = f32 f32 pred"},
                {"set.<eq,ltu>.<f16,bf16>.$", "b16 = $ $", "f16 f32"},
                {"set.ge.<f16,bf16>.$", "b16 = $ $", "s32"},
                {"set.<ne,geu>.<u16,s16>.$", "b16 = $ $", "f16 bf16"},
                {"set.<eq,ltu>.<$,u32,s32>.$", "b32 = $ $", "f16x2 bf16x2"},
                {"set.lt.or.$.$", "b32 = $ $ pred", "f16x2 bf16x2"},

                {"selp.$", "$ = $ $ pred", "b16 s16 b32 u32 f32 b64 s64 f64"},
                {"selp.s32 %d, -1, 5, %a", "s32 = pred"},
                {"slct.$.s32 %d, %b, %c, %a", "$ = s32 $ $", "b16 u32 f64"},
                {"slct<,.ftz>.$.f32 %d, %b, %c, %a", "$ = f32 $ $", "b16 f32 s64"},
            });
}

const Family comparison_forms_family(add_comparison_forms);

}  // namespace
}  // namespace warplab::instructions
