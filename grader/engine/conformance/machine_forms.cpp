// The instructions that involve memory or other threads.
#include <fmt/format.h>

#include <deque>

#include "engine/conformance/notation.hpp"
#include "support/text.hpp"

namespace clinic::engine::conformance {
namespace {

struct Route {
  std::string_view name;
  std::string_view space;  // in the opcode
  std::string_view address;
};

constexpr Route kRoutes[] = {
    {"global", ".global", "in_global"}, {"generic-global", "", "at_global"},
    {"shared", ".shared", "in_shared"}, {"generic-shared", "", "at_shared"},
    {"local", ".local", "in_local"},    {"generic-local", "", "at_local"},
};

// In the names `@` is the route's space, and in the code `@` is that and `*` the address.
//
// `b` comes by way of memory, because ptxas 13.0 adds the wrong half in a shared f16x2 atomic whose
// operand is cut from a 64-bit register.
#define CLINIC_SET_UP \
  "st@.b# [*], a; st.volatile.b# [at_global+8], b; ld.volatile.b# b, [at_global+8]; "
constexpr std::string_view kAtom = CLINIC_SET_UP "$ r, [*], b; ld@.b# s, [*]";
constexpr std::string_view kSwap = CLINIC_SET_UP "$ r, [*], b, c; ld@.b# s, [*]";
constexpr std::string_view kReduce = CLINIC_SET_UP "$ [*], b; ld@.b# r, [*]";
#undef CLINIC_SET_UP

constexpr Family kAtomics[] = {
    {"atom@.{{and,or,xor,exch}.b{32,64},add.{u32,s32,u64,f32},{inc,dec}.u32,"
     "{min,max}.{u,s}{32,64},add.noftz.{f16,f16x2}}",
     "T T = T T", kAtom},
    {"atom@.add.f64", "T T = T T", kAtom, kAnyNan},
    {"atom.{relaxed,acquire,release,acq_rel}.{cta,gpu,sys}@.add.u32", "T T = T T", kAtom},
    {"atom@.cas.b{16,32,64}", "T T = T T T", kSwap},
    {"red@.{{and,or,xor}.b{32,64},add.{u32,s32,u64,f32},{inc,dec}.u32,{min,max}.{u,s}{32,64},"
     "add.noftz.{f16,f16x2}}",
     "T = T T", kReduce},
    {"red@.add.f64", "T = T T", kReduce, kAnyNan},
};

constexpr std::string_view kLoad = "st@.v2.b64 [*], {a, b}; $ r, [*]; $ s, [*+8]";
constexpr std::string_view kStore = "st@.b64 [*], a; $ [*], b; ld@.b64 r, [*]";

// A load extends its value to the register's width, and a store cuts it short.
constexpr Family kAccesses[] = {
    {"ld@.{b,u,s}{8,16}", "b16 b16 = b64 b64", kLoad, kExact, "16"},
    {"ld@.{{b,u,s}{8,16,32},f32}", "b32 b32 = b64 b64", kLoad, kExact, "32"},
    {"ld@.{{b,u,s}{8,16,32,64},f64}", "b64 b64 = b64 b64", kLoad, kExact, "64"},
    {"st@.{b,u,s}{8,16}", "b64 = b64 b16", kStore, kExact, "16"},
    {"st@.{{b,u,s}{8,16,32},f32}", "b64 = b64 b32", kStore, kExact, "32"},
    {"st@.{{b,u,s}{8,16,32,64},f64}", "b64 = b64 b64", kStore, kExact, "64"},
    {"ld@.v2.{{u,s}{8,16,32},f32}", "b32 b32 = b64", "st@.b64 [*], a; $ {r, s}, [*]"},
    {"ld@.v2.{u64,f64}", "b64 b64 = b64 b64", "st@.b64 [*], a; st@.b64 [*+8], b; $ {s, r}, [*]"},
    {"ld@.v4.{{u,s}{8,16,32},f32}", "b64 b64 = b64 b64",
     ".reg .b32 v<4>; st@.v2.b64 [*], {a, b}; $ {v0, v1, v2, v3}, [*]; mov.b64 r, {v3, v0}; "
     "mov.b64 s, {v1, v2}"},
    {"st@.v2.{u8,u16,u32,f32}", "b64 = b64 b32 b32",
     "st@.b64 [*], a; $ [*], {b, c}; ld@.b64 r, [*]"},
    {"st@.v4.{u8,u16,u32,f32}", "b64 b64 = b32 b32 b32 b32",
     "st@.v2.b64 [*], {0, 0}; $ [*], {a, b, c, d}; ld@.v2.b64 {r, s}, [*]"},
    {"isspacep.{global,shared,local}", "pred = b32",
     "st@.b32 [*], a; .reg .b64 v; mov.b64 v, *; $ r, v"},
};

constexpr Family kPacking[] = {
    {"mov.b32", "T = b16 b16", "$ r, {a, b}", kExact, "pack"},
    {"mov.b64", "T = b32 b32", "$ r, {a, b}", kExact, "pack"},
    {"mov.b64", "T = b16 b16 b16 b16", "$ r, {a, b, c, d}", kExact, "pack-4"},
    {"mov.b32", "b16 b16 = T", "$ {r, s}, a", kExact, "unpack"},
    {"mov.b64", "b32 b32 = T", "$ {r, s}, a", kExact, "unpack"},
    {"mov.b64", "b16 b16 = T", "$ {_, r, _, s}, a", kExact, "unpack-4"},
    {"mov.b32", "T = T", ".reg .b8 v<4>; $ {v0, v1, v2, v3}, a; $ r, {v2, v0, v3, v1}", kExact,
     "bytes"},
    {"ld.shared.u32", "T = b64",
     "cvt.u32.u64 m, in_shared; st.shared.b64 [m], a; add.u32 n, m, 16; $ r, [n+-12]", kExact,
     "narrow-address"},
    {"st.u32", "b64 = b64 b32 pred",
     "st.b64 [at_shared], a; @c $ [at_shared+4], b; ld.b64 r, [at_shared]", kExact, "guarded"},
    {"ld.{volatile{,.global},{relaxed,acquire}.{cta,gpu,sys},global.{ca,cg,cs,lu,cv}}.s16",
     "b32 = b64", "st.b64 [at_global], a; $ r, [in_global]"},
    {"st.{volatile{,.global},{relaxed,release}.{cta,gpu,sys},global.{wb,cg,cs,wt}}.u16",
     "b64 = b64 b32", "st.b64 [at_global], a; $ [in_global], b; ld.b64 r, [at_global]"},
};

// The lanes part by their last operand, and each side uses a mask of its own.
#define CLINIC_SPLIT(last) "vote.sync.ballot.b32 m, " last ", -1; @!" last " not.b32 m, m; "

// The threads whose second operand is true leave first. Masks still name them.
#define CLINIC_EXIT "@b st.v2.b64 [at_global], {7, 7}; @b exit; "

constexpr Family kWarp[] = {
    {"shfl.sync.{up,down,bfly,idx}.b32", "T pred = T count T",
     "and.b32 m, c, 0x1f1f; $ r|s, a, b, m, -1"},
    {"shfl.sync.{up,down,bfly,idx}.b32", "T = T ~b32 ~b32", "$ r, a, b, c, -1", kExact, "any-bits"},
    {"shfl.sync.{up,down,bfly,idx}.b32", "T = T", "mov.b32 r, a; $ r, r, 5, 0x181f, -1", kExact,
     "in-place"},
    {"shfl.sync.idx.b32", "T = T pred", CLINIC_SPLIT("b") "bfind.u32 n, m; $ r, a, n, 31, m",
     kExact, "split"},
    {"vote.sync.{all,any,uni}.pred", "T T = ~T", "$ r, a, -1; $ s, !a, -1"},
    {"vote.sync.{all,any,uni}.pred", "T = ~T pred", CLINIC_SPLIT("b") "$ r, a, m", kExact, "split"},
    {"vote.sync.ballot.b32", "T T = ~pred", "$ r, a, -1; $ s, !a, -1"},
    {"vote.sync.ballot.b32", "T = pred pred", CLINIC_SPLIT("b") "$ r, a, m", kExact, "split"},
    {"match.any.sync.b{32,64}", "b32 = ~T", "$ r, a, -1"},
    {"match.any.sync.b{32,64}", "b32 = ~T pred", CLINIC_SPLIT("b") "$ r, a, m", kExact, "split"},
    {"match.all.sync.b{32,64}", "b32 pred = ~T", "$ r|s, a, -1"},
    {"match.all.sync.b{32,64}", "b32 pred = ~T pred", CLINIC_SPLIT("b") "$ r|s, a, m", kExact,
     "split"},
    {"redux.sync.{{add,min,max}.{u,s}32,{and,or,xor}.b32}", "T = ~T", "$ r, a, -1"},
    {"redux.sync.{{add,min,max}.{u,s}32,{and,or,xor}.b32}", "T = ~T pred",
     CLINIC_SPLIT("b") "$ r, a, m", kExact, "split"},
    {"{bar,barrier}.red.popc.u32", "T T = ~pred", "$ r, 0, a; $ s, 0, !a"},
    {"{bar,barrier}.red.{and,or}.pred", "T T = ~T", "$ r, 0, a; $ s, 1, !a"},
    {"barrier.red.popc.aligned.u32", "T = ~pred", "$ r, 0, a"},
    {"vote.sync.{all,any,uni}.pred", "T = ~T pred", CLINIC_EXIT "$ r, a, -1", kExact, "exits"},
    {"vote.sync.ballot.b32", "T = pred pred", CLINIC_EXIT "$ r, a, -1", kExact, "exits"},
    {"match.{any,all}.sync.b32", "T = ~T pred", CLINIC_EXIT "$ r, a, -1", kExact, "exits"},
    {"redux.sync.{add,min}.u32", "T = T pred", CLINIC_EXIT "$ r, a, -1", kExact, "exits"},
    {"barrier.red.popc.u32", "T = ~pred pred", CLINIC_EXIT "$ r, 0, a", kExact, "exits"},
    {"barrier.red.{and,or}.pred", "T = ~T pred", CLINIC_EXIT "$ r, 0, a", kExact, "exits"},
    {"activemask.b32", "T = b32", "bar.warp.sync -1; $ r"},
    {"laneid", "b32 = b32", "mov.u32 r, %%$"},
    {"lanemask_{eq,le,lt,ge,gt}", "b32 = b32", "mov.u32 r, %%$"},
    {"{tid,ntid,ctaid,nctaid}.{x,y,z}", "b32 = b32", "mov.u32 r, %%$"},
    {"WARP_SZ", "b32 = b32", "mov.u32 r, $"},
};

#undef CLINIC_EXIT
#undef CLINIC_SPLIT

std::string routed(std::string_view text, const Route& route) {
  return support::replaced(support::replaced(text, "@", route.space), "*", route.address);
}

}  // namespace

Suite memory_forms() {
  std::deque<std::string> texts;  // which the families view
  const auto keep = [&](std::string text) -> std::string_view {
    return texts.emplace_back(std::move(text));
  };
  std::vector<Family> families(std::begin(kPacking), std::end(kPacking));
  for (const Route& route : kRoutes) {
    const auto add = [&](std::span<const Family> table) {
      for (const Family& family : table) {
        if (family.names.starts_with("isspacep") && !route.space.empty()) continue;
        families.push_back({keep(routed(family.names, route)), family.types,
                            keep(routed(family.code, route)), family.rule,
                            keep(fmt::format("{}{}", route.name, family.variant))});
      }
    };
    add(kAccesses);
    if (!route.name.ends_with("local")) add(kAtomics);
  }
  return instruction_suite("memory", families);
}

Suite warp_forms() {
  Suite suite = instruction_suite("warp", kWarp);
  for (Probe& probe : suite.probes) probe.shape = {{2, 4, 2}, {8, 2, 16}};
  return suite;
}

}  // namespace clinic::engine::conformance
