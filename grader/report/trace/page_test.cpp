#include "report/trace/page.hpp"

#include "testing/browser.hpp"
#include "trace/sample_lab.hpp"

namespace clinic::report::trace {
namespace {

using testing::has;

std::string page_of(const std::string& body, const std::string& case_id) {
  auto [result, trace] = clinic::trace::trace_sample(body, case_id);
  REQUIRE(trace);
  result.file = "<img src=x>.cu";
  return to_page(result, trace.value_or(Trace{}), {clinic::trace::sample_source(body)});
}

// Works the page by its keys, and leaves what it saw in the title.
constexpr const char* kVisitor = R"(<script>
const press = (key) => document.dispatchEvent(new KeyboardEvent('keydown', {key}));
const all = (selector) => [...document.querySelectorAll(selector)];
const look = () => all('.step').filter((step) => step.offsetHeight > 0)
    .map((step) => step.querySelector('text').textContent + ', ' +
                   all('[data-act]').map((line) => line.dataset.act).join('/'));
const seen = [look()];
press('ArrowRight'); seen.push(look());
press('ArrowLeft'); seen.push(look());
press('t'); press('t'); seen.push(all('.current .followed text')[0].textContent);
press('Escape'); seen.push(all('.following').length, document.images.length, window.run);
document.title = seen.join('|');
</script>)";

}  // namespace

TEST_CASE("the page of a large, endless launch says what it leaves out, and stays small") {
  const std::string page = page_of(R"(__shared__ int s[4096];
    for (unsigned k = 0;; ++k) { s[(k + t) % 4096] += in[k % 1024]; if (k % 99 == 0) __syncthreads(); })",
                                   "b256-g4-s1");
  CHECK(has(page, "Showing 8 of 1,024 threads"));
  CHECK(has(page, "Showing steps 1 to 32 of "));
  CHECK(has(page, "it left no output"));
  CHECK(page.size() < 2'000'000);
}

TEST_CASE("in Chromium, the page opens at the fault, steps by key and keeps the source as text" *
          doctest::skip(!testing::has_chromium())) {
  const std::string page = page_of(R"(__shared__ int s[8];  // </script><img src=x onerror=run=1>
    s[t] = in[i];
    __syncthreads();
    out[i] = s[t + 1];)",
                                   "b2-g2-s1");
  const testing::Ran ran = testing::title_in_chromium(page + kVisitor);
  INFO(ran.err);
  CHECK(ran.out ==
        "<title>Step 2 of 2: line 6, reads, writes|Step 2 of 2: line 6, reads, writes|"
        "Step 1 of 2: line 4, reads, writes/waits|1|0|0|</title>\n");
}

}  // namespace clinic::report::trace
