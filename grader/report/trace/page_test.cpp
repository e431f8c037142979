#include "report/trace/sample_page.hpp"
#include "support/text.hpp"
#include "testing/shell.hpp"

namespace clinic::report::trace {

using clinic::trace::kSmallLab;
using testing::has;

TEST_CASE("the page of a large, endless launch says what it leaves out, and stays small") {
  const std::string page = page_of(R"(__shared__ int s[4096];
    for (unsigned k = 0;; ++k) { s[(k + t) % 4096] += in[k % 1024]; if (k % 99 == 0) __syncthreads(); })",
                                   "b256-g4-s1");
  CHECK(has(page, "Showing 8 of 1,024 threads"));
  CHECK(has(page, "Showing steps 1 to 32 of "));
  CHECK(has(page, "it left no output"));
  CHECK(has(page, "Only 96 of its accesses are recorded."));
  CHECK(page.size() < 2'000'000);
}

TEST_CASE("a step names each of its races, and counts the arrows that it hides") {
  const std::string page = two_races_page();
  CHECK(has(page, R"(<p class="fault bad">Line 6: race on a[0][0], in shared memory</p>)"));
  CHECK(has(page, R"(<p class="fault bad">Line 7: race on b[0][0], in shared memory</p>)"));
  CHECK(has(page, "44 of 48 arrows are hidden."));
  CHECK(!has(page, "leave out a finding"));
}

TEST_CASE("an atomic update is listed with the value that each thread found") {
  const std::string page = page_of(R"(__shared__ int count, fresh; __shared__ float sum;
    if (t == 0) count = 5, sum = 0.5f; __syncthreads();
    atomicAdd(&count, 10);
    if (t == 1) for (int k = 0; k < 3; ++k) atomicAdd(&sum, 1.0f);
    if (t == 1) atomicMax(&fresh, 7);
    out[i] = in[i];)",
                                   "b2-g2-s1");
  CHECK(has(page, "Line 5 atomically updates count from 5."));
  CHECK(has(page, "Line 5 atomically updates count from 15."));
  CHECK(has(page, "Line 6 atomically updates sum from 2.5 (last of 3 times)."));
  CHECK(has(page, "Line 7 atomically updates fresh from garbage."));
}

TEST_CASE("a finding that the steps leave out is named, with the option that draws it") {
  const std::string far = R"(out[i] = in[i]; if (i == 1) out[0] = 0;
    __shared__ int s; if (i == 900 || i == 901) s = i;)";
  const std::string page = page_of(far, "b256-g4-s1");
  CHECK(has(page, "leave out a finding. Line 4: race on s, in shared memory."));
  CHECK(has(page, "<code>--threads 900,901</code>"));
  CHECK(has(page_of(far, "b256-g4-s1", {.threads = {900, 901}}), R"(bad">Line 4: race on s)"));

  const std::string late = R"(out[0] = in[i];
    for (int k = 0; k < 50; ++k) __syncthreads();
    __shared__ int s; s = i;)";
  CHECK(has(page_of(late, "b2-g2-s1"), "<code>--steps 51</code>"));
}

TEST_CASE("a step's table has its fault, even where no thread touches memory") {
  const auto table_of = [](const std::string& body) {
    return std::string(support::between(page_of(body, "b2-g2-s1"), "as a table", "</table>"));
  };
  const std::string apart = table_of("if (t % 2) __syncthreads();\nelse __syncthreads();");
  CHECK(has(apart, "wait at different barriers"));
  CHECK(has(support::between(apart, "thread 0 of block 0", "<tr>"), "at the barrier on line 4"));
  CHECK(has(support::between(apart, "thread 1 of block 0", "<tr>"), "at the barrier on line 3"));
  CHECK(has(support::between(apart, "thread 0 of block 1", "<tr>"), "at the barrier on line 4"));
  CHECK(has(table_of("if (i == 0) out[i] = in[i];"), "No thread ever writes out[1]"));
  CHECK(has(table_of("out[i] = in[i + 1];"), "in[4] (not allowed)"));
  CHECK(!has(table_of("out[i] = in[i];"), "<caption"));
}

TEST_CASE("the page says why it passes over the smallest launch, or which case shows more") {
  const std::string body = "if (blockDim.x > 1) out[i] = 0;";
  const std::string chosen = page_of(body, {}, {}, kSmallLab);
  CHECK(has(chosen, "A launch that fails:"));
  CHECK(has(chosen, "The smallest launch that fails has no access to draw."));
  CHECK(has(page_of(body, "b1-g2-s1", {}, kSmallLab), "use <code>--case b4-g1-s1</code>"));
  CHECK(!has(page_of("", "b1-g2-s1", {}, kSmallLab), "To see more"));
}

}  // namespace clinic::report::trace
