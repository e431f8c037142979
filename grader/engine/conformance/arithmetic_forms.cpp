// The register-to-register instructions of sm_80, in every typed form.
#include <numbers>

#include "engine/conformance/notation.hpp"

namespace clinic::engine::conformance {
namespace {

// The last operand sets the carry flag before, and the second result is the flag after.
constexpr std::string_view kCarried2 =
    "selp.u32 m, 1, 0, c; add.cc.u32 m, m, -1; $ r, a, b; addc.u32 s, 0, 0";
constexpr std::string_view kCarried3 =
    "selp.u32 m, 1, 0, d; add.cc.u32 m, m, -1; $ r, a, b, c; addc.u32 s, 0, 0";
constexpr std::string_view kBorrowed =
    "selp.u32 m, 1, 0, c; sub.cc.u32 m, 0, m; $ r, a, b; subc.u32 s, 0, 0";

constexpr Family kInteger[] = {
    {"{add,sub,div,rem,min,max,mul.lo,mul.hi}.{u,s}{16,32,64}", "T = T T"},
    {"{add,sub}.sat.s32", "T = T T"},
    {"{mad.lo,mad.hi,sad}.{u,s}{16,32,64}", "T = T T T"},
    {"mad{,24}.hi.sat.s32", "T = T T T"},
    {"mul.wide.{u,s}16", "b32 = T T"},
    {"mul.wide.{u,s}32", "b64 = T T"},
    {"mad.wide.{u,s}16", "b32 = T T b32"},
    {"mad.wide.{u,s}32", "b64 = T T b64"},
    {"mul24.{lo,hi}.{u,s}32", "T = T T"},
    {"mad24.{lo,hi}.{u,s}32", "T = T T T"},
    {"{abs,neg}.s{16,32,64}", "T = T"},
    {"{dp4a,dp2a.lo,dp2a.hi}.{u,s}32.{u,s}32", "b32 = T U b32"},
    {"{add.cc,addc,addc.cc}.{u,s}{32,64}", "T u32 = T T pred", kCarried2},
    {"{sub.cc,subc,subc.cc}.{u,s}{32,64}", "T u32 = T T pred", kBorrowed},
    {"{add.cc,addc,addc.cc}.u{32,64}", "T u32 = T T pred", kBorrowed, kExact, "mixed"},
    {"{sub.cc,subc,subc.cc}.u{32,64}", "T u32 = T T pred", kCarried2, kExact, "mixed"},
    {"{mad.{lo,hi}.cc,madc.{lo,hi}{,.cc}}.{u,s}{32,64}", "T u32 = T T T pred", kCarried3},

    {"{add,mul.lo,div,min}.{s16,u32,s64}", "T T = T", "$ r, a, -7; $ s, 0x7f01, a", kExact,
     "literal"},
    {"sub.s32", "T T = T T pred", "mov.b32 r, a; mov.b32 s, b; @c $ r, r, s; @!c $ s, s, r", kExact,
     "guarded"},

    {"{and,or,xor}.{pred,b16,b32,b64}", "T = T T"},
    {"{not.pred,{not,cnot}.b{16,32,64}}", "T = T"},
    {"mov.{pred,{b,u,s}{16,32,64},f32,f64}", "T = T"},
    {"{shl.b,shr.{b,u,s}}{16,32,64}", "T = T count"},
    {"{shl.b,shr.{b,u,s}}{16,32,64}", "T = T u32", "", kExact, "any-count"},
    {"shf.{l,r}.{wrap,clamp}.b32", "T = T T count"},
    {"lop3.b32", "T T = T T T", "$ r, a, b, c, 0xca; $ s, a, b, c, 0x1b"},
    {"{popc,clz}.b{32,64}", "u32 = T"},
    {"bfind{,.shiftamt}.{u,s}{32,64}", "u32 = T"},
    {"brev.b{32,64}", "T = T"},
    {"bfe.{u,s}{32,64}", "T = T count count"},
    {"bfi.b{32,64}", "T = T T count count"},
    {"fns.b32", "T = T count count", "and.b32 m, b, 31; sub.s32 n, c, 8; $ r, a, m, n"},
    {"bmsk.{wrap,clamp}.b32", "T = count count"},
    {"szext.{wrap,clamp}.{u,s}32", "T = T count"},
    {"prmt.b32{,.f4e,.b4e,.rc8,.ecl,.ecr,.rc16}", "T = T T T"},

    {"v{add,sub,absdiff,min,max}.{u,s}32.{u,s}32.{u,s}32{,.sat}", "b32 = b32 b32"},
    {"v{add,sub,absdiff,min,max}.{u32.u32.u32,s32.s32.s32}.add", "b32 = b32 b32 b32"},
    {"v{add,sub,avrg,absdiff,min,max}{2,4}.{u32.u32.u32,s32.s32.s32,u32.s32.u32}{,.sat,.add}",
     "b32 = b32 b32 b32"},
    {"vset.{u32.u32,s32.s32,u32.s32}.{eq,ne,lt,le,gt,ge}", "b32 = b32 b32"},
    {"vset{2,4}.{u32.u32,s32.s32}.{eq,ne,lt,le,gt,ge}{,.add}", "b32 = b32 b32 b32"},
};

// These bounds are the PTX ISA's. It states none for doubles.
constexpr Rule within(Tolerance tolerance) { return {.tolerance = tolerance}; }
constexpr Rule kNearAngle{.tolerance = {.absolute = 6.74e-7}, .largest = std::numbers::pi};
constexpr Rule kFarAngle{.tolerance = {.absolute = 3.75e-5}, .largest = 100 * std::numbers::pi};

// Which payload a double's NaN takes from several operands is up to the assembler.
constexpr Family kFloating[] = {
    {"{add,sub,mul}{,.rn,.rz,.rm,.rp}{,.ftz}{,.sat}.f32", "T = T T"},
    {"{fma,mad}.{rn,rz,rm,rp}{,.ftz}{,.sat}.f32", "T = T T T"},
    {"div.{rn,rz,rm,rp}{,.ftz}.f32", "T = T T"},
    {"{{add,sub,mul}{,.rn,.rz,.rm,.rp},div.{rn,rz,rm,rp},min,max}.f64", "T = T T", "", kAnyNan},
    {"{fma,mad}.{rn,rz,rm,rp}.f64", "T = T T T", "", kAnyNan},
    {"{rcp,sqrt}.{rn,rz,rm,rp}{.f32,.ftz.f32,.f64}", "T = T"},
    {"rcp.{rn,rz,rm,rp}.ftz.f64", "T = T"},
    {"{abs,neg}{{,.ftz}.{f32,f16,f16x2},.f64,.bf16,.bf16x2}", "T = T"},
    {"{min,max}{{,.ftz}{,.NaN}.{f32,f16,f16x2},{,.NaN}.{bf16,bf16x2}}", "T = T T"},
    {"{add,mul}.rn.f32", "T T = T", "$ r, a, 0fBE4CCCCD; $ s, a, 0.1", kExact, "literal"},
    {"{add,mul}.rn.f64", "T T = T", "$ r, a, 0d3FB999999999999A; $ s, a, -2.5e-3", kExact,
     "literal"},
    {"copysign.{f32,f64}", "T = T T"},
    {"{add,sub,mul}{,.rn}{,.ftz}{,.sat}.{f16,f16x2}", "T = T T"},
    {"fma.rn{{,.ftz}{,.sat,.relu}.{f16,f16x2},{,.relu}.{bf16,bf16x2}}", "T = T T T"},

    {"div.{approx,full}{,.ftz}.f32", "T = T T", "", within({.ulps = 2})},
    {"rcp.approx{,.ftz}.f32", "T = T", "", within({.ulps = 1})},
    {"ex2.approx{,.ftz}.f32", "T = T", "", within({.ulps = 2})},
    {"sqrt.approx{,.ftz}.f32", "T = T", "", within({.relative = 0x1p-23})},
    {"rsqrt.approx{,.ftz}.f32", "T = T", "", within({.relative = 1.27e-7})},
    {"lg2.approx{,.ftz}.f32", "T = T", "", within({.relative = 0x1p-22, .absolute = 0x1p-22})},
    {"{sin,cos}.approx{,.ftz}.f32", "T = T", "", kNearAngle},
    {"{sin,cos}.approx{,.ftz}.f32", "T = T", "", kFarAngle, "far"},
    {"tanh.approx.f32", "T = T", "", within({.relative = 0x1p-11})},
    {"tanh.approx.{f16,f16x2}", "T = T", "", within({.absolute = 4.92e-4})},
    {"ex2.approx.{f16,f16x2}", "T = T", "", within({.relative = 1.04e-3, .absolute = 0x1p-24})},
    {"rsqrt.approx.f64", "T = T", "", within({.ulps = 1})},
    {"{rcp,rsqrt}.approx.ftz.f64", "T = T", "", within({.ulps = 0x1p32})},
};

constexpr Family kComparison[] = {
    {"setp.{{eq,ne}.b,{eq,ne,lt,le,gt,ge}.{u,s},{lo,ls,hi,hs}.u}{16,32,64}", "pred pred = T T",
     "$ r|s, a, b"},
    {"setp.{{eq,ne,lt,le,gt,ge}{,u},num,nan}{{,.ftz}.{f32,f16x2},.f64}", "pred pred = T T",
     "$ r|s, a, b"},
    {"setp.{{eq,ne,lt,le,gt,ge}{,u},num,nan}{,.ftz}.f16", "pred = T T"},
    {"setp.{eq,lt}.{and,or,xor}.{{u,s}{16,32,64},f32,f64,f16x2}", "pred pred = T T pred",
     "$ r|s, a, b, c"},
    {"setp.ge.{and,or,xor}.{s32,f32,f16}", "pred = T T pred", "$ r, a, b, !c", kExact, "negated"},
    {"set.{{eq,ne,lt,le,gt,ge}.{u32,s32,f32,f16}.{u,s},{eq,ne}.{u32,s32,f32,f16}.b}{16,32,64}",
     "T = U U"},
    {"set.{lo,ls,hi,hs}.{u32,s32,f32}.u{16,32,64}", "T = U U"},
    {"set.{{eq,ne,lt,le,gt,ge}{,u},num,nan}{.{u32,s32,f32,f16}.f64,"
     "{,.ftz}.{{u32,s32,f32,f16}.f32,{u16,s16,u32,s32,f16}.f16,{u32,s32,f16x2}.f16x2}}",
     "T = U U"},
    {"set.gt.{and,or,xor}.{u32.s32,f32.f32,s32.f64,f16x2.f16x2}", "T = U U pred"},
    {"{and,or,xor}.pred", "T T = T T", "$ r, !a, b; $ s, a, !b", kExact, "negated"},
    {"selp.{{b,u,s}{16,32,64},f32,f64}", "T = T T pred"},
    {"slct.{{b,u,s}{16,32,64},f32,f64}.{s32,f32}", "T = T T U"},
    {"slct.ftz.{{b,u,s}{16,32,64},f32,f64}.f32", "T = T T U"},
    {"testp.{finite,infinite,number,notanumber,normal,subnormal}.{f32,f64}", "pred = T"},
};

constexpr Family kConversion[] = {
    {"cvt.{u,s}{8,16,32,64}.{u,s}{8,16,32,64}", "T = U"},
    // .sat is legal only where the result's type cannot hold every value of the operand's.
    {"cvt.sat.{u{8,16,32,64}.s{8,16,32,64},{u8,s8}.u{16,32,64},{u16,s16}.u{32,64},{u32,s32}.u64,"
     "s8.{u8,s16,s32,s64},s16.{u16,s32,s64},s32.{u32,s64},s64.u64}",
     "T = U"},
    {"cvt.pack.sat.{u16,s16}.s32", "b32 = U U"},
    {"cvt.pack.sat.{u8,s8}.s32.b32", "b32 = U U b32"},
    {"cvt.{rn,rz,rm,rp}{{,.sat}.{f16,f64},{,.ftz}{,.sat}.f32}.{u,s}{8,16,32,64}", "T = U"},
    {"cvt.{rni,rzi,rmi,rpi}{,.sat}.{u,s}{8,16,32,64}.{f16,f32,f64}", "T = U"},
    {"cvt.{rni,rzi,rmi,rpi}.ftz{,.sat}.{u,s}{8,16,32,64}.f32", "T = U"},
    {"cvt{,.rni,.rzi,.rmi,.rpi}{,.sat}.{f16.f16,f32.f32,f64.f64}", "T = U"},
    {"cvt{,.rni,.rzi,.rmi,.rpi}.ftz{,.sat}.f32.f32", "T = U"},
    {"cvt{{,.ftz}{,.sat}.{f32.f16,f64.f32},{,.sat}.f64.f16,.f32.bf16}", "T = U"},
    {"cvt.{rn,rz,rm,rp}{{,.ftz}{,.sat}.{f16.f32,f32.f64},{,.sat}.f16.f64}", "T = U"},
    {"cvt.{rn,rz}{{,.relu}{,.satfinite}.bf16,{.relu,.satfinite,.relu.satfinite}.f16}.f32", "T = U"},
    {"cvt.{rn,rz}{,.relu}{,.satfinite}.{f16x2,bf16x2}.f32", "T = U U"},
    {"cvt.{{rm,rp}.bf16.f32,{rn,rz,rm,rp}{.ftz.bf16.f32,.f32.bf16}}", "T = U"},
    {"cvt.rna{,.satfinite}.tf32.f32", "b32 = U"},
};

}  // namespace

Suite integer_forms() { return instruction_suite("integer", kInteger); }
Suite floating_forms() { return instruction_suite("floating", kFloating); }
Suite comparison_forms() { return instruction_suite("comparison", kComparison); }
Suite conversion_forms() { return instruction_suite("conversion", kConversion); }

}  // namespace clinic::engine::conformance
