// The toolkit's libraries. The simulator runs their -G code and the GPU their optimised code, so
// these probes also show that the simulator has every instruction that the libraries are made of.
#include "engine/conformance/notation.hpp"

namespace clinic::engine::conformance {
namespace {

// The two builds of a function share its algorithm, and differ by the approximate instructions and
// the fused multiply-adds in it. They are allowed no more than the function's own error, from
// the CUDA Programming Guide.
constexpr Rule ulps(double count) { return {.tolerance = {.ulps = count}}; }
constexpr Rule kBessel{.tolerance = {.ulps = 9, .absolute = 2.2e-6}};
constexpr Rule kBesselDouble{.tolerance = {.ulps = 7, .absolute = 5e-12}};

constexpr Family kMaths[] = {
    {"{sqrt,fabs,ceil,floor,trunc,round,rint,nearbyint,logb}f", "f32 = f32", "", kAnyNan},
    {"{sqrt,fabs,ceil,floor,trunc,round,rint,nearbyint,logb}", "f64 = f64", "", kAnyNan},
    {"{fmod,remainder,fmin,fmax,fdim,copysign,nextafter,fdivide}f", "f32 = f32 f32", "", kAnyNan},
    {"{fmod,remainder,fmin,fmax,fdim,copysign,nextafter}", "f64 = f64 f64", "", kAnyNan},
    {"fmaf", "f32 = f32 f32 f32", "", kAnyNan},
    {"fma", "f64 = f64 f64 f64", "", kAnyNan},
    {"{ldexp,scalbn}f", "f32 = f32 count", "$(x, 30 - int(y))", kAnyNan},
    {"{ldexp,scalbn}", "f64 = f64 count", "$(x, 30 - int(y))", kAnyNan},
    {"frexpf", "f32 s32 = f32", "$(x, &second)", kAnyNan},
    {"frexp", "f64 s32 = f64", "$(x, &second)", kAnyNan},
    {"modff", "f32 f32 = f32", "$(x, &second)", kAnyNan},
    {"modf", "f64 f64 = f64", "$(x, &second)", kAnyNan},
    {"remquof", "f32 s32 = f32 f32", "$(x, y, &second)", kAnyNan},
    {"remquo", "f64 s32 = f64 f64", "$(x, y, &second)", kAnyNan},
    {"{ilogb,llrint,llround,lrint,lround}f", "s64 = f32"},
    {"{ilogb,llrint,llround,lrint,lround}", "s64 = f64"},
    {"{isnan,isinf,isfinite,signbit}", "pred = f32", "", kExact, "float"},
    {"{isnan,isinf,isfinite,signbit}", "pred = f64"},

    {"{cbrt,rcbrt,expm1,log,log2,log1p,sinpi,cospi}f", "f32 = f32", "", ulps(1)},
    {"{rsqrt,exp,exp2,exp10,log10,sin,cos,asin,acos,atan,cosh,tanh,erf,erfinv}f", "f32 = f32", "",
     ulps(2)},
    {"{sinh,asinh,atanh}f", "f32 = f32", "", ulps(3)},
    {"{tan,acosh,erfc,erfcinv,erfcx}f", "f32 = f32", "", ulps(4)},
    {"{tgamma,normcdf,normcdfinv}f", "f32 = f32", "", ulps(5)},
    {"{lgamma,cyl_bessel_i0,cyl_bessel_i1}f", "f32 = f32", "", ulps(6)},
    {"{j0,j1,y0,y1}f", "f32 = f32", "", kBessel},
    {"jnf", "f32 = f32 count", "$(y % 6, x)", kBessel},
    {"{hypot,atan2}f", "f32 = f32 f32", "", ulps(3)},
    {"rhypotf", "f32 = f32 f32", "", ulps(2)},
    {"powf", "f32 = f32 f32", "", ulps(4)},
    {"{norm3d,rnorm3d}f", "f32 = f32 f32 f32", "", ulps(2)},
    {"{norm4d,rnorm4d}f", "f32 = f32 f32 f32 f32", "", ulps(2)},
    {"sincos{,pi}f", "f32 f32 = f32", "[&] { float sine; $(x, &sine, &second); return sine; }()",
     ulps(1)},

    {"{rsqrt,cbrt,rcbrt,exp,exp2,exp10,expm1,log,log2,log10,log1p,cosh,tanh}", "f64 = f64", "",
     ulps(1)},
    {"{sin,cos,tan,sinpi,cospi,asin,acos,atan,sinh,atanh,erf}", "f64 = f64", "", ulps(2)},
    {"{asinh,acosh}", "f64 = f64", "", ulps(3)},
    {"{erfcx,lgamma}", "f64 = f64", "", ulps(4)},
    {"{erfc,erfinv,normcdf}", "f64 = f64", "", ulps(5)},
    {"{erfcinv,cyl_bessel_i0,cyl_bessel_i1}", "f64 = f64", "", ulps(6)},
    {"{tgamma,normcdfinv}", "f64 = f64", "", ulps(8)},
    {"{j0,j1,y0,y1}", "f64 = f64", "", kBesselDouble},
    {"{hypot,atan2,pow}", "f64 = f64 f64", "", ulps(2)},
    {"rhypot", "f64 = f64 f64", "", ulps(1)},
    {"norm3d", "f64 = f64 f64 f64", "", ulps(2)},
    {"rnorm3d", "f64 = f64 f64 f64", "", ulps(1)},
    {"sincos", "f64 f64 = f64", "[&] { double sine; $(x, &sine, &second); return sine; }()",
     ulps(2)},
};

constexpr Rule kFastAngle{.tolerance = {.absolute = 0x1p-21}, .largest = 3.14};
constexpr Rule kFastLog{.tolerance = {.ulps = 3, .absolute = 0x1p-21}};

constexpr std::string_view kAtomicCall =
    "[&] { out[0] = a; auto* cell = (decltype(second)*)out; const auto old = $(cell, y);"
    " second = *cell; return old; }()";

constexpr Family kIntrinsics[] = {
    {"__f{add,sub,mul,div}_r{n,z,u,d}", "f32 = f32 f32", "", kAnyNan},
    {"__d{add,sub,mul,div}_r{n,z,u,d}", "f64 = f64 f64", "", kAnyNan},
    {"{__f{rcp,sqrt}_r{n,z,u,d},__frsqrt_rn,__saturatef}", "f32 = f32", "", kAnyNan},
    {"__d{rcp,sqrt}_r{n,z,u,d}", "f64 = f64", "", kAnyNan},
    {"__fmaf{,_ieee}_r{n,z,u,d}", "f32 = f32 f32 f32", "", kAnyNan},
    {"__fdividef", "f32 = f32 f32", "", ulps(2)},
    {"__exp{,10}f", "f32 = f32", "", ulps(2)},
    {"__log{,2,10}f", "f32 = f32", "", kFastLog},
    {"__{sin,cos}f", "f32 = f32", "", kFastAngle},
    {"__float2{int,uint,ll,ull}_r{n,z,u,d}", "s64 = f32"},
    {"__double2{{int,uint,ll,ull}_r{n,z,u,d},hiint,loint}", "s64 = f64"},
    {"__{int,uint,ll,ull}2float_r{n,z,u,d}", "f32 = s64"},
    {"__hiloint2double", "u64 = s32 s32", "bits_of($(x, y))"},

    {"__{brev,clz,ffs,popc}", "u32 = u32"},
    {"__{brev,clz,ffs,popc}ll", "u64 = u64"},
    {"__{,u}{mul24,mulhi,hadd,rhadd}", "u32 = s32 s32", "", kExact, "int"},
    {"__{,u}mul64hi", "u64 = u64 u64"},
    {"__{sad,usad,byte_perm,dp4a,dp2a_lo,dp2a_hi,funnelshift_{l,lc,r,rc}}", "u32 = u32 u32 u32"},
    {"__v{abs,absss,neg,negss}{2,4}", "u32 = u32"},
    {"__v{add,addss,addus,sub,subss,subus,avgs,avgu,haddu,absdiffs,absdiffu,sads,sadu,maxs,maxu,"
     "mins,minu,{cmp,set}{eq,ne,ges,geu,gts,gtu,les,leu,lts,ltu}}{2,4}",
     "u32 = u32 u32"},
    {"__vi{max3,min3,addmax,addmin}_{s32,u32,s16x2,u16x2,s32_relu}", "u32 = u32 u32 u32"},
    {"int128", "u64 u64 = u64 u64 u64",
     "[&] { const auto n = (__int128(x >> 1) << 64 | y) / (z | 1); second = n >> 64; return "
     "Word(n); }()"},

    {"__h{{add,sub,mul}{,_rn,_sat},min,max,min_nan,max_nan}", "f16 = f16 f16", "", kAnyNan},
    {"__h{{add,sub,mul}2{,_rn,_sat},min2,max2,{eq,lt,geu}2}", "f16x2 = f16x2 f16x2", "", kAnyNan},
    {"__hfma{,_sat,_relu}", "f16 = f16 f16 f16", "", kAnyNan},
    {"__h{fma2,cmadd}", "f16x2 = f16x2 f16x2 f16x2", "", kAnyNan},
    {"{__habs,__hneg,hceil,hfloor,hrint,htrunc}", "f16 = f16", "", kAnyNan},
    {"__h{eq,ne,lt,le,gt,ge}{,u}", "pred = f16 f16"},
    {"__hdiv", "f16 = f16 f16", "", ulps(1)},
    {"h{sqrt,rsqrt,rcp,exp,exp2,exp10,log,log2,log10,sin,cos}", "f16 = f16", "", ulps(1)},
    {"h2{sqrt,exp,log,sin}", "f16x2 = f16x2", "", ulps(1)},
    {"__half2{int,uint,short,ushort,ll,ull}_r{n,z}", "s64 = f16"},
    {"__{int,uint,short,ushort,ll,ull}2half_r{n,z}", "f16 = s64"},
    {"__float2half{,_rz,_ru,_rd}", "f16 = f32", "", kAnyNan},
    {"__double2half", "f16 = f64", "", kAnyNan},
    {"__floats2half2_rn", "f16x2 = f32 f32", "", kAnyNan},
    {"atomicAdd", "f16 f16 = f16 f16", kAtomicCall, kAnyNan},
    {"__{low2float,high2float}", "f32 = f16x2", "", kAnyNan},

    {"__h{{add,sub,mul}{,_rn,_sat},min,max,min_nan}", "bf16 = bf16 bf16", "", kAnyNan, "bf16"},
    {"__h{{add,sub,mul}2{,_sat},min2,{eq,lt}2}", "bf16x2 = bf16x2 bf16x2", "", kAnyNan, "bf16"},
    {"__hfma{,_sat,_relu}", "bf16 = bf16 bf16 bf16", "", kAnyNan, "bf16"},
    {"{__habs,__hneg,hceil,hfloor,hrint,htrunc}", "bf16 = bf16", "", kAnyNan, "bf16"},
    {"__h{eq,ne,lt,le,gt,ge}{,u}", "pred = bf16 bf16", "", kExact, "bf16"},
    {"__hdiv", "bf16 = bf16 bf16", "", ulps(1), "bf16"},
    {"h{sqrt,rsqrt,rcp,exp,exp2,log,log2,sin,cos}", "bf16 = bf16", "", ulps(1), "bf16"},
    {"__bfloat162{int,uint,short,ushort,ll,ull}_r{n,z}", "s64 = bf16"},
    {"__{int,uint,short,ushort,ll,ull}2bfloat16_r{n,z}", "bf16 = s64"},
    {"__float2bfloat16{,_rz,_ru,_rd}", "bf16 = f32", "", kAnyNan},
    {"__double2bfloat16", "bf16 = f64", "", kAnyNan},
    {"atomicAdd", "bf16 bf16 = bf16 bf16", kAtomicCall, kAnyNan, "bf16"},
    {"atomicAdd", "bf16x2 bf16x2 = bf16x2 bf16x2", kAtomicCall, kAnyNan, "bf16x2"},
    {"__bfloat162float", "f32 = bf16", "", kAnyNan},
};

}  // namespace

Suite maths_calls() { return call_suite("maths", "", kMaths); }

Suite intrinsic_calls() {
  return call_suite("intrinsics", "#include <cuda_bf16.h>\n#include <cuda_fp16.h>\n", kIntrinsics);
}

}  // namespace clinic::engine::conformance
