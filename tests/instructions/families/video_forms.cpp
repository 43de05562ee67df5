// The video instructions.
#include "tests/instructions/forms.h"

namespace warplab::instructions {
namespace {

void add_video_forms(Cases& cases) {
  const std::string two = "b32 = b32 b32", three = "b32 = b32 b32 b32", shift = "b32 = b32 count b32";
  const std::string scalar = "<vadd,vsub,vabsdiff,vmin,vmax>", simd = "<vadd,vsub,vavrg,vabsdiff,vmin,vmax><2,4>";
  add_forms(
      cases, 48,
      {
          {scalar + ".<u32.u32.u32,s32.s32.s32,s32.u32.s32><,.sat>", two},
          {scalar + ".<u32.u32.u32.add,s32.s32.s32.min,u32.s32.u32.sat.max>", three},
          {scalar + ".<u32.s32.u32,s32.u32.s32>.sat %d, %a.b2, %b.h1", two},
          {"<vadd,vsub>.<u32.u32.u32,s32.s32.s32><,.sat> %d.<b1,h1>, %a.h0, %b.b3, %c", three},
          {"<vshl,vshr>.<u32.u32,s32.s32>.u32<,.sat>.<clamp,wrap>", "b32 = b32 count"},
          {"<vshl,vshr>.<u32.u32,s32.s32>.u32.clamp.add", shift},
          {"<vshl,vshr>.u32.u32.u32.wrap %d.b2, %a.h1, %b.b0, %c", shift},
          {"vset.<u32.u32,s32.u32>.<eq,ne,lt,le,gt,ge>", two},
          {"vset.s32.s32.lt.<add,max> %d, %a.b1, %b.h0, %c", three},
          {"vset.s32.s32.ge %d.h1, %a, %b, %c", three},
          {"vmad.<u32.u32.u32,s32.s32.s32,s32.u32.s32><,.sat,.po,.shr7,.sat.shr15> %d, %a.h0, %b.<h1,b2>, %c", three},
          {"vmad.<u32.u32.u32,s32.s32.s32><,.sat>", three},
          {"vmad.s32.<u32.u32,s32.s32><,.sat> %d, -%a.h0, %b.h0, %c", three},
          {"vmad.s32.<u32.u32,s32.s32><,.sat> %d, %a.h0, %b.h0, -%c", three},

          {simd + ".<u32.u32.u32,s32.s32.s32><,.sat,.add>", three},
          {"<vadd2,vabsdiff2>.<u32.s32.u32.sat,s32.u32.s32.add> %d.<h0,h10>, %a.h21, %b.h03, %c", three},
          {"<vsub4,vmax4>.<u32.s32.u32.sat,s32.u32.s32.add> %d.<b20,b310>, %a.b7250, %b.b1146, %c", three},
          {"vset<2,4>.<u32.u32,s32.s32>.<eq,ne,lt,le,gt,ge,lt.add>", three},
          {"vset4.s32.u32.le %d.b31, %a.b0123, %b.b4477, %c", three},
      });
}

const Family video_forms_family(add_video_forms);

}  // namespace
}  // namespace warplab::instructions
