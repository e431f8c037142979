#include "report/trace/svg.hpp"

#include "report/trace/sample_page.hpp"
#include "support/error.hpp"
#include "testing/shell.hpp"

namespace clinic::report::trace {

using clinic::trace::trace_of;
using testing::has;
using Part = Contents::Part;

TEST_CASE("a figure is the same every time, and says in words what its colours mark") {
  const std::string body = "out[0] = in[i];";
  const std::string svg = to_svg(trace_of(body), {});
  CHECK(svg == to_svg(trace_of(body), {}));
  CHECK(has(svg, ">Line 3: race on out[0], in global memory<"));
  CHECK(has(svg, ">!</text>"));
  CHECK(has(svg, ">≠</text>"));
  CHECK(svg.size() < 8000);
}

TEST_CASE("a figure keeps to the steps, arrays and lines that it is given") {
  const Trace trace =
      trace_of("__shared__ int s[256];\ns[t] = in[i];\n__syncthreads();\nout[i] = s[t];");
  const std::string second = to_svg(trace, {.parts = {Part::steps}, .steps = {2}});
  CHECK(has(second, "Step 2 of 2: line 6"));
  CHECK(!has(second, "Step 1"));
  CHECK(!has(second, "expected"));
  CHECK(!has(to_svg(trace, {.filter = {.arrays = {"s"}}}), ">in<"));
  CHECK(!has(to_svg(trace, {.filter = {.lines = {6}}}), ">in<"));
  CHECK(has(to_svg(trace, {}), ">in<"));
  CHECK_THROWS_AS(to_svg(trace, {.parts = {Part::requests}, .filter = {.lines = {1}}}),
                  support::UserError);
}

TEST_CASE("a figure counts the arrows that it hides, and names the races on the arrays it keeps") {
  const Trace trace =
      clinic::trace::trace_sample(kTwoRaces, "b4-g1-s1", {}, clinic::trace::kSmallLab)
          .trace.value();
  const std::string whole = to_svg(trace, {});
  CHECK(has(whole, ">44 of 48 arrows are hidden.<"));
  CHECK(has(whole, "race on b[0][0]"));
  CHECK(!has(to_svg(trace, {.filter = {.arrays = {"a"}}}), "race on b[0][0]"));
  CHECK(has(to_svg(trace, {.filter = {.arrays = {"out"}, .arrows = {0}}}), "3 of 4 arrows"));
}

TEST_CASE("a wrong element is marked at its last write, or said to have none") {
  CHECK(
      has(to_svg(trace_of("out[i] = in[i] + i;"), {}), "The last write to out[1] leaves it wrong"));
  CHECK(has(to_svg(trace_of("if (i == 0) out[i] = in[i];"), {}), "No thread ever writes out[1]"));
}

TEST_CASE("a budget of sectors is drawn as the request that breaks it") {
  const std::string svg =
      to_svg(trace_of("int j = blockDim.x == 64 ? t % 8 * 8 + t / 8 : i;\nout[j] = in[j];"), {});
  CHECK(has(svg, "8 sectors: 256 bytes move, and 128 are used"));
  CHECK(!has(svg, "Step 1"));
}

TEST_CASE("a column of a tile meets one bank, and of a padded tile every bank") {
  const Trace trace = trace_of(
      "__shared__ volatile int a[32][32], b[32][33];\na[t][0] = 1;\nb[t][0] = 1;", "b32-g2-s1");
  const auto figure = [&](const char* array) {
    return to_svg(trace, {.parts = {Part::requests}, .filter = {.arrays = {array}}});
  };
  CHECK(has(figure("a"), "31 extra passes"));
  CHECK(has(figure("a"), ">pass 32<"));
  CHECK(has(figure("b"), "no bank conflict"));
}

}  // namespace clinic::report::trace
