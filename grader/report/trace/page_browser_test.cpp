#include "report/trace/sample_page.hpp"
#include "testing/browser.hpp"

namespace clinic::report::trace::in_browser {
namespace {

// Thread 0 reads 5 from `s`, and thread 1 then reads 6. Both write `out[0]` at once.
constexpr const char* kChangingCell = R"(__shared__ int s;
    if (t == 0) s = 5; __syncthreads();
    int seen = 0; if (t == 0) { seen = s; s = 6; }
    if (t == 1) seen = s;
    out[0] = seen + 10;)";

// The page, and what a visitor sees of it.
struct Visit : testing::Browser {
  explicit Visit(const std::string& page) : Browser(page) { resize(1400, 900); }

  // Joins what a JavaScript function gives for each of these elements that is displayed.
  std::string each(const std::string& selector, const std::string& function) {
    return value_of("[...document.querySelectorAll(" + Json(selector).dump() +
                    ")].filter(one => one.checkVisibility() && one.getClientRects().length).map(" +
                    function + ").join('|')");
  }
  std::string text(const std::string& selector) { return each(selector, "one => one.textContent"); }
  std::string heading() { return text(".step h3"); }
  std::string followed() { return text(".account > b"); }

  // The places of the threads that have an arrow which is not dimmed.
  std::string bold_threads() {
    return value_of(R"js([...new Set([...document.querySelectorAll('.current .thread path')]
        .filter(arrow => getComputedStyle(arrow).opacity > .5)
        .map(arrow => arrow.parentNode.dataset.thread))].sort().join(''))js");
  }
};

std::string node(int place) {
  return ".current [data-thread='" + std::to_string(place) + "'] .node";
}

TEST_SUITE("in Chromium" * doctest::skip(!testing::has_chromium())) {
  TEST_CASE("the page opens at the fault, steps by key and keeps the source as text") {
    Visit visit(page_of(R"(__shared__ int s[8];  // </script><img src=x onerror=run=1>
      s[t] = in[i];  // <img src=x onerror=run=1>
      __syncthreads();
      out[i] = s[t + 1];)",
                        "b2-g2-s1"));
    const auto labels = [&] {
      return visit.each("#code [data-act]", "line => line.value + ' ' + line.dataset.act");
    };
    CHECK(visit.heading() == "Step 2 of 2: line 6");
    CHECK(labels() == "6 reads, writes");
    visit.press("ArrowRight");
    CHECK(visit.heading() == "Step 2 of 2: line 6");
    visit.press("ArrowLeft");
    CHECK(visit.heading() == "Step 1 of 2: line 4");
    CHECK(labels() == "4 reads, writes|5 waits");
    CHECK(visit.value_of("document.images.length + ' ' + window.run") == "0 undefined");
  }

  TEST_CASE("a tap or a click keeps a thread followed, names it and dims the others' arrows") {
    Visit visit(two_races_page());
    auto choose = &Visit::click;
    SUBCASE("by mouse") {
      visit.point_at(node(2));
      CHECK(visit.bold_threads() == "2");
    }
    SUBCASE("by touch") {
      visit.become_phone();
      choose = &Visit::tap;
    }
    (visit.*choose)(node(3));
    (visit.*choose)(".current h3");
    visit.point_at(node(1));
    CHECK(visit.followed() == "Following thread 3 of block 0");
    CHECK(visit.bold_threads() == "3");
    CHECK(visit.text(".crowded").empty());

    (visit.*choose)("#back");
    CHECK(visit.heading() == "Step 1 of 2: line 4");
    CHECK(visit.followed() == "Following thread 3 of block 0");
    (visit.*choose)("#next");
    (visit.*choose)(node(3));
    CHECK(visit.followed().empty());
    CHECK(visit.bold_threads() == "01");
    CHECK(visit.text(".crowded").starts_with("44 of 48 arrows are hidden."));
  }

  TEST_CASE("the keyboard follows a thread, by T or from the list") {
    Visit visit(page_of(kTwoRaces, "b4-g2-s1"));
    for (const char* key : {"t", "t", "t", "T"}) visit.press(key);
    CHECK(visit.followed() == "Following thread 1 of block 0");
    CHECK(visit.bold_threads() == "1");
    visit.press("Escape");
    CHECK(visit.followed().empty());

    for (int stop = 0; stop < 5; ++stop) visit.press("Tab");  // Back, Next, two steps, the list
    for (int thread = 0; thread < 5; ++thread) visit.press("ArrowDown");
    CHECK(visit.followed() == "Following thread 0 of block 1");
    visit.press("ArrowLeft");
    CHECK(visit.heading().starts_with("Step 2"));
  }

  TEST_CASE("a cell shows what the followed thread itself read or wrote") {
    Visit visit(page_of(kChangingCell, "b2-g2-s1", {.threads = {0, 1}}));
    const auto cells = [&] { return visit.text(".current g:has(> .own) text"); };
    CHECK(cells() == "5, 6|16");
    visit.press("t");
    CHECK(cells() == "5|15");
    visit.press("t");
    CHECK(cells() == "6|16");
    CHECK(visit.text(".account li") ==
          "Line 6 reads s = 6 (race).|Line 7 writes out[0] = 16 (race).");
  }

  TEST_CASE("on a phone, figures keep their size and have their lines above them") {
    Visit visit(page_of(kTwoRaces, "b4-g2-s1"));
    CHECK(visit.text(".excerpt").empty());
    visit.become_phone();
    visit.tap("summary h2");
    CHECK(!visit.scrolls_sideways());
    CHECK(visit.value_of("innerWidth") == "360");
    const std::string scales = visit.each(".scroll svg", "svg => svg.getScreenCTM().a >= 1");
    CHECK(scales.starts_with("true|true|true"));
    CHECK(!testing::has(scales, "false"));
    CHECK(visit.each(".current .excerpt li", "line => line.value") == "5|6|7|8");
    CHECK(visit.text(".current .excerpt [value='6']") == "a[t / 2][t % 2] = sum;");
    const std::string spoken = visit.call("Accessibility.getFullAXTree").dump();
    CHECK(!testing::has(spoken, R"("value":"! 1 )"));  // A marked line keeps its number.
    CHECK(testing::has(spoken, R"("value":"! 6 )"));
    CHECK(visit.text("details .excerpt [value='6']") == "a[t / 2][t % 2] = sum;");

    // The arrow keys belong to a figure that is cut off, while it has the focus.
    REQUIRE(visit.scrolls_sideways(".current .scroll"));
    visit.value_of(
        "(box => { box.focus(); box.scrollLeft = 100; })(document.querySelector('.current "
        ".scroll'))");
    visit.press("ArrowLeft");
    visit.wait_until("document.activeElement.scrollLeft < 100");
    CHECK(visit.heading().starts_with("Step 2"));
  }

  TEST_CASE("a label stands in the first row of its line, at any width") {
    Visit visit(page_of(kTwoRaces, "b4-g2-s1"));
    // A label that has slipped leaves a row without text, above the line's text or below it.
    const std::string is_in_place = R"js(line => {
      const box = line.getBoundingClientRect();
      const label = parseFloat(getComputedStyle(line, '::before').width);
      const range = document.createRange();
      range.selectNodeContents(line.firstChild);
      const rows = [...range.getClientRects()];
      const row = parseFloat(getComputedStyle(line).lineHeight);
      const has_spare_row = box.bottom - rows.at(-1).bottom > row / 2;
      return label > 20 && !has_spare_row && rows[0].top - box.top < row / 2;
    })js";
    for (int width = 320; width <= 1400; width += 40) {
      visit.resize(width, 900);
      INFO(width);
      CHECK(visit.each("#code [data-act]", is_in_place) == "true|true|true|true");
    }
  }

  TEST_CASE("in print, all the steps stand whole, without the controls") {
    Visit visit(page_of(kTwoRaces, "b4-g2-s1"));
    visit.resize(700, 900);
    visit.print_from_dark_mode();
    CHECK(visit.heading() == "Step 1 of 2: line 4|Step 2 of 2: lines 5–8");
    CHECK(visit.text("nav, select, .excerpt").empty());
    CHECK(!visit.scrolls_sideways(".current .scroll"));
  }
}

}  // namespace
}  // namespace clinic::report::trace::in_browser
