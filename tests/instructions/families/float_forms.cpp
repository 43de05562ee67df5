// Arithmetic on floats. The tolerances are the errors that PTX allows, and one ulp for our own rounding.
#include <bit>

#include "tests/instructions/forms.h"

namespace warplab::instructions {
namespace {

// Beyond this, PTX promises nothing of a sine.
bool within_100_pi(const std::vector<std::uint64_t>& sources) {
  const std::uint64_t magnitude = sources[0] & 0x7fffffff;
  return magnitude <= std::bit_cast<std::uint32_t>(314.0F) || magnitude >= 0x7f800000;
}

void add_float_forms(Cases& cases) {
  add_forms(cases, 112,
            {
                {"<add,sub,mul><,.rn,.rz,.rm,.rp><,.ftz>.f32", "f32 = f32 f32"},
                {"<add,sub,mul><,.rm.ftz>.sat.f32", "f32 = f32 f32"},
                {"fma.<rn,rz,rm,rp><,.ftz><,.sat>.f32", "f32 = f32 f32 f32"},
                {"mad.<rn,rz>.$", "$ = $ $ $", "f32 f64"},
                {"div.<rn,rz,rm,rp><,.ftz>.f32", "f32 = f32 f32"},
                {"<rcp,sqrt>.<rn,rz,rm,rp><,.ftz>.f32", "f32 = f32"},
                {"<add,sub,mul,div>.<rn,rz,rm,rp>.f64", "f64 = f64 f64"},
                {"<add,sub,mul,min,max,copysign>.f64", "f64 = f64 f64"},
                {"fma.<rn,rz,rm,rp>.f64", "f64 = f64 f64 f64"},
                {"<rcp,sqrt>.<rn,rz,rm,rp>.f64", "f64 = f64"},
                {"<abs,neg><,.ftz>.$", "$ = $", "f32 f16 f16x2"},
                {"<abs,neg>.$", "$ = $", "f64 bf16 bf16x2"},
                {"copysign.f32", "f32 = f32 f32"},
                {"testp.<finite,infinite,number,notanumber,normal,subnormal>.$", "pred = $", "f32 f64"},
                {"<add,mul,max>.f32 %d, %a, <0fC0490FDB,1.5>", "f32 = f32"},
                {"add.f64 %d, %a, <0dC00921FB54442D18,-0.1>", "f64 = f64"},

                {"div.<approx,full><,.ftz>.f32", "f32 = f32 f32", "", {.ulps = 3}},
                {"<rcp,sqrt>.approx<,.ftz>.f32", "f32 = f32", "", {.ulps = 2}},
                {"<rsqrt,ex2>.approx<,.ftz>.f32", "f32 = f32", "", {.ulps = 3}},
                {"lg2.approx<,.ftz>.f32", "f32 = f32", "", {.ulps = 4, .absolute = 0x1p-22}},
                {"<sin,cos>.approx<,.ftz>.f32", "f32 = f32", "", {.absolute = 3.8e-5}, within_100_pi},
                {"tanh.approx.f32", "f32 = f32", "", {.ulps = 1 << 13}},
                {"rsqrt.approx.f64", "f64 = f64", "", {.ulps = 2}},
                {"<rcp,rsqrt>.approx.ftz.f64", "f64 = f64", "", {.ulps = 2ULL << 32}},
                {"<ex2,tanh>.approx.$", "$ = $", "f16 f16x2", {.ulps = 2}},
                {"<ex2.approx.ftz,tanh.approx>.$", "$ = $", "bf16 bf16x2", {.ulps = 2}},
            });
  add_forms(cases, 80,
            {
                {"<min,max><,.ftz><,.NaN><,.xorsign.abs>.$", "$ = $ $", "f32 f16 f16x2"},
                {"<min,max><,.NaN><,.xorsign.abs>.$", "$ = $ $", "bf16 bf16x2"},
                {"<add,sub,mul><,.rn,.ftz,.sat,.ftz.sat>.$", "$ = $ $", "f16 f16x2"},
                {"<add,sub,mul><,.rn>.$", "$ = $ $", "bf16 bf16x2"},
                {"fma.rn<,.ftz><,.sat,.relu>.$", "$ = $ $ $", "f16 f16x2"},
                {"fma.rn<,.relu>.$", "$ = $ $ $", "bf16 bf16x2"},
            });
}

const Family float_forms_family(add_float_forms);

}  // namespace
}  // namespace warplab::instructions
