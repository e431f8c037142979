#include "report/html.hpp"

#include <doctest/doctest.h>

#include <vector>

#include "support/text.hpp"

using namespace clinic::report;
using clinic::check::Finding;
using clinic::support::contains;

TEST_CASE("any bytes stay text in HTML") {
  CHECK(escape_html("<a href=\"x\">&'") == "&lt;a href=&quot;x&quot;&gt;&amp;&#39;");
  CHECK(escape_html("é\x1b\xff") == "é\uFFFD\uFFFD");
}

TEST_CASE("a finding stands under its line, whatever ends the lines") {
  const std::vector<Finding> findings{
      {.details = {"race on <x>", "why"}, .sites = {{{"", 2}}, {{"", 1}}}}};
  for (const char* source : {"a\nb<\nc\n", "\xEF\xBB\xBF\x61\r\nb<\r\nc", "a\rb<\rc\r"}) {
    CHECK(annotated_source(source, findings) ==
          R"(<ol class="source"><li class="involved">a</li><li class="blamed">b&lt;)"
          R"(<div class="finding"><b>race on &lt;x&gt;</b>why</div></li><li>c</li></ol>)"
          "\n");
  }
}

TEST_CASE("a long file keeps its start and its blamed lines") {
  const std::vector<Finding> findings{{.details = {"far down"}, .sites = {{{"", 50'000}}}}};
  const std::string html =
      annotated_source(std::string(100'000, 'x') + std::string(60'000, '\n'), findings);
  CHECK(html.size() < 20'000);
  CHECK(contains(html, R"(<li class="blamed" value="50000">)"));
  CHECK(contains(html, "line 60000"));
}

TEST_CASE("a page holds the shared style and an escaped title") {
  const std::string html = to_html({.title = "a<b", .body = "<p>hi</p>", .script = "go();"});
  CHECK(contains(html, "<title>a&lt;b</title>"));
  CHECK(contains(html, ".finding {"));
  CHECK(contains(html, "<p>hi</p><script>\ngo();</script>"));
}
