// Asynchronous copies, mbarriers, and barriers with a count of threads.
#include "engine/conformance/notation.hpp"

namespace clinic::engine::conformance {
namespace {

// The source holds `a` and `b`, and the destination ones, so that a zero which is filled in shows.
#define CLINIC_SOURCE \
  "st.global.v2.b64 [in_global], {a, b}; st.shared.v2.b64 [in_shared], {-1, -1}; bar.sync 0; "
#define CLINIC_READ "; ld.shared.v2.b64 {r, s}, [in_shared]"
#define CLINIC_LANDED "; cp.async.wait_all" CLINIC_READ

// Each pair of warps has a barrier, whose number is in `m`. `v` is the cell of the thread's partner
// in the other warp, and `p` is true in the second warp.
#define CLINIC_PAIRS                                                                           \
  ".reg .b64 v; mov.u32 m, %%tid.x; and.b32 n, m, 32; setp.ne.u32 p, n, 0; selp.b64 v, -512, " \
  "512, p; "                                                                                   \
  "add.u64 v, v, in_shared; shr.u32 m, m, 6; add.u32 m, m, 1; "

// Each thread has an mbarrier of its own, and `v` is for its state.
#define CLINIC_OWN(count) ".reg .b64 v; mbarrier.init.shared.b64 [in_shared], " count "; "

// Thread 0's cell has an mbarrier for the block in its second half, at `w`.
#define CLINIC_COMMON                                                                           \
  ".reg .b64 v, w; mov.u32 m, %%tid.x; mul.wide.u32 w, m, 16; sub.u64 w, in_shared, w; "        \
  "setp.eq.u32 p, m, 0; @p mbarrier.init.shared.b64 [w+8], 256; st.global.b64 [in_global], a; " \
  "bar.sync 0; "
#define CLINIC_FIRST_PHASE                                                     \
  "; again: mbarrier.test_wait.parity.shared.b64 q, [w+8], 0; @!q bra again; " \
  "xor.b32 m, m, 255; mad.wide.u32 w, m, 16, w; ld.shared.b64 r, [w]"

constexpr Family kAsynchronous[] = {
    {"cp.async.{ca,cg}.shared{,::cta}.global{,.L2::128B}", "b64 b64 = b64 b64",
     CLINIC_SOURCE "$ [in_shared], [in_global], 16" CLINIC_LANDED},
    {"cp.async.ca.shared.global", "b64 b64 = b64 b64",
     CLINIC_SOURCE
     "$ [in_shared+4], [in_global+8], 4; $ [in_shared+8], [in_global], 8" CLINIC_LANDED,
     kExact, "narrow"},
    {"cp.async.{ca,cg}.shared.global", "b64 b64 = b64 b64 b32",
     CLINIC_SOURCE "rem.u32 m, c, 17; $ [in_shared], [in_global], 16, m" CLINIC_LANDED, kExact,
     "source-size"},
    {"cp.async.ca.shared.global", "b64 b64 = b64 b64 b32",
     CLINIC_SOURCE "rem.u32 m, c, 5; $ [in_shared], [in_global], 4, m; rem.u32 n, c, 9; "
                   "$ [in_shared+8], [in_global+8], 8, n" CLINIC_LANDED,
     kExact, "narrow-source-size"},
    {"cp.async.{ca,cg}.shared.global", "b64 b64 = b64 b64 pred",
     CLINIC_SOURCE "$ [in_shared], [in_global], 16, c" CLINIC_LANDED, kExact, "ignore-source"},
    {"cp.async.wait_group", "b64 b64 = b64 b64",
     CLINIC_SOURCE
     "cp.async.ca.shared.global [in_shared], [in_global+8], 8; cp.async.commit_group; "
     "cp.async.ca.shared.global [in_shared+8], [in_global], 8; cp.async.commit_group; "
     "$ 1; ld.shared.b64 r, [in_shared]; $ 0; ld.shared.b64 s, [in_shared+8]"},
    {"cp.async.mbarrier.arrive.shared.b64", "b64 = b64",
     CLINIC_COMMON "cp.async.ca.shared.global [in_shared], [in_global], 8; $ [w+8]; "
                   "mbarrier.arrive.shared.b64 v, [w+8]" CLINIC_FIRST_PHASE},
    {"cp.async.mbarrier.arrive.noinc.shared.b64", "b64 = b64",
     CLINIC_COMMON
     "cp.async.ca.shared.global [in_shared], [in_global], 8; $ [w+8]" CLINIC_FIRST_PHASE},

    {"mbarrier.arrive{,_drop}.shared.b64", "b64 = b64",
     CLINIC_COMMON "st.shared.b64 [in_shared], a; $ _, [w+8]" CLINIC_FIRST_PHASE, kExact, "block"},
    {"mbarrier.arrive{,_drop}.shared.b64", "pred pred = pred pred",
     CLINIC_OWN("2") "$ v, [in_shared]; @a mbarrier.arrive.shared.b64 _, [in_shared]; "
                     "mbarrier.test_wait.shared.b64 r, [in_shared], v; @b "
                     "mbarrier.arrive.shared.b64 _, [in_shared]; "
                     "mbarrier.test_wait.parity.shared.b64 s, [in_shared], 1"},
    {"mbarrier.arrive{,_drop}.noComplete.shared.b64", "b32 b32 = b32 b32",
     "and.b32 m, a, 255; add.u32 m, m, 40; and.b32 n, b, 15; add.u32 n, n, 1; " CLINIC_OWN(
         "m") "$ v, [in_shared], n; mbarrier.pending_count.b64 r, v; $ v, [in_shared], 1; "
              "mbarrier.pending_count.b64 s, v"},
    {"mbarrier.inval.b64", "pred b64 = b64",
     ".reg .b64 v; mbarrier.init.b64 [at_shared], 1; mbarrier.arrive.b64 v, [at_shared]; "
     "mbarrier.test_wait.b64 r, [at_shared], v; $ [at_shared]; st.b64 [at_shared], a; ld.b64 s, "
     "[at_shared]"},

    {"{bar,barrier}.sync", "b64 = b64",
     CLINIC_PAIRS "st.shared.b64 [in_shared], a; $ m, 64; ld.shared.b64 r, [v]", kExact, "pairs"},
    {"{bar,barrier}.arrive", "b64 = b64",
     CLINIC_PAIRS "st.shared.b64 [in_shared], a; mov.b64 r, 0; @!p $ m, 64; @p barrier.sync m, 64; "
                  "@p ld.shared.b64 r, [v]"},
    {"{bar,barrier}.red.popc.u32", "T = ~pred",
     CLINIC_PAIRS "st.shared.b32 [in_shared], m; $ r, m, 64, a", kExact, "pairs"},
    {"{bar,barrier}.red.{and,or}.pred", "T = ~T",
     CLINIC_PAIRS "st.shared.b32 [in_shared], m; $ r, m, 64, a", kExact, "pairs"},
    {"barrier.sync", "b64 = b64 pred",
     CLINIC_PAIRS "st.shared.b64 [in_shared], a; @b $ 3; @!b $ 3; ld.shared.b64 r, [v]", kExact,
     "apart"},
};

#undef CLINIC_FIRST_PHASE
#undef CLINIC_COMMON
#undef CLINIC_OWN
#undef CLINIC_PAIRS
#undef CLINIC_LANDED
#undef CLINIC_READ
#undef CLINIC_SOURCE

}  // namespace

Suite asynchronous_forms() { return instruction_suite("asynchronous", kAsynchronous); }

}  // namespace clinic::engine::conformance
