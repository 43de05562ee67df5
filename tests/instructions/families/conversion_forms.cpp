// cvt.
#include "tests/instructions/forms.h"

namespace warplab::instructions {
namespace {

// Whether one type of integer has all the values of another. Then PTX has no `sat` between them.
bool holds_all_of(const std::string& to, const std::string& from) {
  const int more_bits = std::stoi(to.substr(1)) - std::stoi(from.substr(1));
  return to[0] == from[0] ? more_bits >= 0 : to[0] == 's' && more_bits > 0;
}

void add_conversion_forms(Cases& cases) {
  const std::vector<std::string> integers{"u8", "s8", "u16", "s16", "u32", "s32", "u64", "s64"};
  for (const std::string& to : integers) {
    const std::string result = to.ends_with('8') ? "b16" : to;
    for (const std::string& from : integers) {
      add_forms(cases, 48, {{(holds_all_of(to, from) ? "cvt." : "cvt<,.sat>.") + to + ".$", result + " = $", from}});
    }
    add_forms(cases, 80,
              {{"cvt.<rni,rzi,rmi,rpi>." + to + ".$", result + " = $", "f32 f64"},
               {"cvt.<rzi,rmi>." + to + ".$", result + " = $", "f16"}});
    add_forms(cases, 64, {{"cvt.<rn,rz,rm,rp>.$." + to, "$ = " + to, to.ends_with("64") ? "f16 f32 f64" : "f16 f32"}});
  }
  add_forms(cases, 64,
            {
                {"cvt.rn.f64.$", "f64 = $", "u8 s8 u16 s16 u32 s32"},
                {"cvt.<rn,rz,rm,rp>.bf16.$", "bf16 = $", "s16 u32 s32 s64"},
                {"cvt.rn.sat.$.s32", "$ = s32", "f32 f64"},
                // Registers that are wider than the type.
                {"cvt.<s8,u8,s16,u16>.s32", "$ = b32", "b32 b64"},
                {"cvt.<s32,u64>.<s8,u16>", "b64 = $", "b32 b64"},
                {"cvt.<s32,u32>.<s32,s64>", "b64 = b64"},
                {"cvt.s64.s32", "b64 = b64"},
                {"cvt.rzi.<s8,u16,s32>.f32", "$ = f32", "b64"},
                {"cvt.rni.<s8,s16>.f32", "b32 = f32"},
                {"cvt.pack.sat.<u16,s16>.s32", "b32 = s32 s32"},
                {"cvt.pack.sat.<u8,s8,u4,s4,u2,s2>.s32.b32", "b32 = s32 s32 b32"},
            });
  add_forms(cases, 96,
            {
                {"cvt.<rni,rzi,rmi,rpi>.$.bf16", "$ = bf16", "s16 u32 s32 s64"},
                {"cvt.<rmi.ftz,rpi.ftz,rzi.sat>.$.f32", "$ = f32", "s32 u64"},
                {"cvt.<rni,rzi,rmi,rpi>.$.$", "$ = $", "f16 bf16 f32 f64"},
                {"cvt<,.sat,.rni.sat>.$.$", "$ = $", "f16 f32 f64"},
                {"cvt.<ftz,ftz.sat,rmi.ftz,rpi.ftz>.f32.f32", "f32 = f32"},
                {"cvt.$.f16", "$ = f16", "f32 f64"},
                {"cvt.<f32,ftz.f32>.bf16", "f32 = bf16"},
                {"cvt.f64.bf16", "f64 = bf16"},
                {"cvt.<ftz,sat>.f32.f16", "f32 = f16"},
                {"cvt<,.ftz,.sat>.f64.f32", "f64 = f32"},
                {"cvt.<rn,rz,rm,rp>.$.f64", "$ = f64", "f16 bf16 f32"},
                {"cvt.<rn,rz,rm,rp>.$.f32", "$ = f32", "f16 bf16"},
                {"cvt.<rn.ftz,rp.ftz,rn.sat>.f32.f64", "f32 = f64"},
                {"cvt.<rn.ftz,rp.ftz,rn.sat>.f16.f32", "f16 = f32"},
                {"cvt.rn.f16.bf16", "f16 = bf16"},
                {"cvt.rn.bf16.f16", "bf16 = f16"},
                {"cvt.<rn,rz><.relu,.satfinite,.relu.satfinite>.$.f32", "$ = f32", "f16 bf16"},
                {"cvt.<rn,rz><,.relu><,.satfinite>.$.f32", "$ = f32 f32", "f16x2 bf16x2"},
                {"cvt.<rna,rna.satfinite,rn,rz,rn.relu,rz.relu>.tf32.f32", "b32 = f32"},
                {"cvt.rn.satfinite<,.relu>.<e4m3x2,e5m2x2>.f32", "b16 = f32 f32"},
                {"cvt.rn.satfinite<,.relu>.<e4m3x2,e5m2x2>.f16x2", "b16 = f16x2"},
                {"cvt.rn<,.relu>.f16x2.<e4m3x2,e5m2x2>", "f16x2 = b16"},
            });
}

const Family conversion_forms_family(add_conversion_forms);

}  // namespace
}  // namespace warplab::instructions
