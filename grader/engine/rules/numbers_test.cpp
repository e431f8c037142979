// Where a NaN or an infinity was first made.
#include "check/numbers.hpp"

#include <doctest/doctest.h>

#include "engine/rules/probe.hpp"
#include "support/text.hpp"

namespace clinic::engine {
namespace {

// `x` is 0, 10, 20 and so on, and the body sets `y`, which is the output.
std::string origin_in(const std::string& body) {
  const Probed probed = run({"float x = 10 * in[t], y;\n" + body + "\nout[t] = __float_as_int(y);",
                             {1, 64},
                             "#include <mma.h>\n"});
  REQUIRE(probed.verdict().empty());
  std::string text;
  for (const auto& note : origins_of(check::numbers_in(probed.buffers.at(0), 4), probed.notes))
    text += report::message_of(note);
  return text;
}

TEST_CASE("a NaN or infinity in the output is traced to its line, thread and operands") {
  for (const auto& [body, words] : std::initializer_list<std::pair<const char*, const char*>>{
           {"y = 1 / (x - 30);", "line 2, in thread (3,0,0) of block (0,0,0): 1 / 0 gives inf"},
           {"y = sqrtf(20 - x) + 1;", "thread (3,0,0) of block (0,0,0): sqrtf(-10) gives NaN"},
           {"y = log(double(x));", "log(0) gives -inf"},
           {"float e = expf(x);\ny = e / (e + 1);",
            "line 2, in thread (9,0,0) of block (0,0,0): expf(90) gives inf. Then on line 3, in "
            "thread (9,0,0) of block (0,0,0): inf / inf gives NaN"},
           {"float m = t < 5 ? x : -INFINITY;\ny = expf(m - m);",
            "line 3, in thread (5,0,0) of block (0,0,0): -inf - (-inf) gives NaN"}}) {
    const std::string text = origin_in(body);
    CHECK_MESSAGE(support::contains(text, words), text);
  }
}

TEST_CASE("a half's overflow is noted even where the output is finite") {
  CHECK(support::contains(origin_in("__half h = x; y = rsqrtf(__half2float(h * h) + 1);"),
                          "thread (26,0,0) of block (0,0,0): 260 * 260 gives inf"));
  CHECK(support::contains(origin_in("y = 1 / __high2float(__floats2half2_rn(1, 1 + x * x));"),
                          "converting 67601 gives inf"));
  CHECK(support::contains(origin_in("__shared__ __half s; if (t == 0) s = 0; __syncthreads(); "
                                    "atomicAdd(&s, __half(4096)); y = 1;"),
                          "61440 + 4096 gives inf"));
  CHECK(support::contains(origin_in(R"(using namespace nvcuda::wmma; y = 1;
        fragment<matrix_a, 16, 16, 16, half, row_major> left; fill_fragment(left, 100);
        fragment<matrix_b, 16, 16, 16, half, row_major> right; fill_fragment(right, 50);
        fragment<accumulator, 16, 16, 16, half> sums; fill_fragment(sums, 0);
        mma_sync(sums, left, right, sums);)"),
                          "such as 100 * 50, to 0 gives inf"));
}

TEST_CASE("a mask, or an infinity that does no harm, gets no note") {
  for (const char* body : {"y = t < 5 ? x : -INFINITY;", "y = expf((t < 5 ? x : -INFINITY) - 40);",
                           "y = __half2float(__float2half(t < 5 ? x : -1e9f)) + 1;",
                           "y = 1 / (1 + expf(x));", "y = powf(x, 2) + tanhf(x) + erff(x);"}) {
    CHECK_MESSAGE(origin_in(body).empty(), body);
  }
}

}  // namespace
}  // namespace clinic::engine
