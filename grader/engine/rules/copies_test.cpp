// Asynchronous copies that are used too early, each beside a legal twin.
#include <doctest/doctest.h>

#include <string>
#include <utility>

#include "engine/rules/probe.hpp"

namespace clinic::engine {
namespace {

constexpr const char* kCopies = R"(
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline_primitives.h>
__shared__ __align__(16) int s[128];
__shared__ __mbarrier_t bar[2];
#define COPY(to, from) __pipeline_memcpy_async(s + (to), from, 4)
#define COMMIT __pipeline_commit()
#define WAIT(groups) __pipeline_wait_prior(groups)
#define START if (t < 2) __mbarrier_init(bar + t, 64); __syncthreads()
#define TIE(i) __pipeline_arrive_on(bar + i), __mbarrier_arrive(bar + i)
#define PHASE(i) asm volatile("{ .reg .pred p; again: mbarrier.test_wait.parity.b64 p, [%0], 0;" \
                              "@!p bra again; }" :: "l"(bar + i))
)";

Probe copying(std::string body) { return {std::move(body), {1, 64}, kCopies}; }

TEST_CASE("a copy lands when its thread waits for it") {
  const Probe right = copying("COPY(t, in + t); COMMIT; WAIT(0); out[t] = s[t];");
  expect_clean(right);
  CHECK(run(right).out()[37] == 37);
  expect_finding(copying("COPY(t, in + t); COMMIT;\nout[t] = s[t];\nWAIT(0);"),
                 {"race@2", "starts a copy to it on line 1", "on line 3 comes too late"});
  expect_finding(copying("COPY(t, in + t); COMMIT; __syncthreads();\ns[t] = 1;"),
                 {"race@2", "Nothing has waited"});
  expect_clean(copying("COPY(t, in + t);"));
}

TEST_CASE("a wait covers the committed groups but the newest") {
  expect_finding(copying("COPY(t, in + t);\nWAIT(0);\nout[t] = s[t];"),
                 {"The wait on line 2", "Commit before waiting"});
  expect_clean(copying(R"(COPY(t, in + t); asm volatile("cp.async.wait_all;"); out[t] = s[t];)"));
  const std::string two = "COPY(t, in + t); COMMIT; COPY(t + 64, in); COMMIT;\n";
  expect_clean(copying(two + "WAIT(1); out[t] = s[t];"));
  expect_finding(copying(two + "WAIT(1);\nout[t] = s[t + 64];"),
                 {"on line 2 leaves the newest groups"});
  expect_clean(copying(two + "COMMIT; WAIT(1); out[t] = s[t + 64];"));
}

TEST_CASE("another thread's copy needs a barrier after that thread's wait") {
  const std::string copy = "COPY(t, in + t); COMMIT;\n";
  expect_clean(copying(copy + "WAIT(0); __syncthreads(); out[t] = s[63 - t];"));
  expect_clean(copying(copy + "WAIT(0); __syncwarp(); out[t] = s[t ^ 1];"));
  expect_finding(copying(copy + "WAIT(0);\nout[t] = s[t ^ 1];"),
                 {"race@3", "on line 1", "until the wait for it on line 2"});
  expect_finding(copying(copy + "__syncwarp(); WAIT(0);\nout[t] = s[t ^ 1];"), {"race@3"});
  expect_finding(copying(copy + "__syncthreads(); WAIT(0);\nout[t] = s[63 - t];"),
                 {"race@3", "the barrier must come after that"});
}

TEST_CASE("a copy may write as soon as it starts, and read until it lands") {
  const std::string used = "s[t] = t; __syncthreads(); out[t] = s[63 - t];\n";
  expect_finding(copying(used + "COPY(t, in + t); __syncthreads(); COMMIT; WAIT(0);"),
                 {"race@1", "starts a copy to it on line 2"});
  expect_clean(copying(used + "__syncthreads(); COPY(t, in + t); COMMIT; WAIT(0);"));
  expect_finding(copying("COPY(t, data + t); COMMIT;\ndata[t] = 1; WAIT(0);"),
                 {"starts a copy from it"});
  expect_clean(copying("COPY(t, data + t); COMMIT; WAIT(0); data[t] = 1;"));
  expect_finding(copying("COPY(t, in + t);\nCOPY(t, in + 63 - t);"), {"race"});
  expect_clean(
      copying("COPY(t / 2, in + t / 2); COMMIT; WAIT(0); __syncthreads(); out[t] = s[t / 2];"));
}

TEST_CASE("a copy that is tied to an mbarrier has landed for those who wait there") {
  const std::string tied = "START; COPY(t, in + t); TIE(0);\n";
  const Probe right = copying(tied + "PHASE(0); out[t] = s[63 - t];");
  expect_clean(right);
  CHECK(run(right).out()[0] == 63);
  expect_finding(copying(tied + "__syncthreads(); out[t] = s[t];"), {"race@2", "is tied to"});
  expect_finding(copying(tied + "if (t == 0) PHASE(0); __syncwarp();\nif (t == 40) out[t] = s[t];"),
                 {"race@3"});
  expect_clean(copying(tied + "if (t == 0) PHASE(0); __syncthreads(); out[t] = s[63 - t];"));
  expect_clean(copying(tied + "TIE(1); PHASE(t / 32); out[t] = s[63 - t];"));
  expect_finding(copying("START; TIE(0); COPY(t, in + t); PHASE(0);\nout[t] = s[t];"), {"race@2"});
}

TEST_CASE("a copy reads only its source's size, and fills the rest with zeros") {
  const std::string rest = "; COMMIT; WAIT(0); __syncthreads(); out[t] = s[t % 4];";
  const Probe partial = copying("if (t == 0) __pipeline_memcpy_async(s, in + 60, 16, 4)" + rest);
  expect_clean(partial);
  CHECK(run(partial).out()[2] == 62);
  CHECK(run(partial).out()[3] == 0);
  expect_clean(copying("if (t == 0) __pipeline_memcpy_async(s, in + 64, 16, 16)" + rest));
  expect_finding(copying("if (t == 0) __pipeline_memcpy_async(s, in + 64, 16, 4)" + rest),
                 {"out-of-bounds read of in[64]"});
  expect_finding(copying("COPY(t + 65, in);"), {"out-of-bounds write of s[128]"});
  expect_finding(copying(R"(if (t == 0) asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::
      "r"(unsigned(__cvta_generic_to_shared(s))), "l"(in + 1));)"),
                 {"misaligned access to in[1]"});
}

TEST_CASE("a copy carries what is unwritten") {
  expect_finding(copying("COPY(t, out + t); COMMIT; WAIT(0);\ndata[t] = s[t];"),
                 {"uninitialized@1", "use of unwritten out[0]"});
}

TEST_CASE("an endless loop of copies ends") {
  expect_finding(copying("while (in[0] == 0) COPY(t, in + t);"), {"timeout"});
}

}  // namespace
}  // namespace clinic::engine
