// The class report, worked with a mouse and keys in a real browser.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "course/sample_course.hpp"
#include "testing/browser.hpp"

using namespace clinic::course;
using clinic::testing::Browser;
using clinic::testing::has;

namespace {

constexpr const char* kIsOpen = "document.querySelector('dialog').open";
constexpr const char* kIsClosed =
    "!document.querySelector('dialog').open && !location.hash.includes('student')";

// Five students, and enough who handed in nothing that the table is longer than a window.
std::string report_of_a_class() {
  SampleCourse course;
  course.roster =
      "id,name,email\n"
      "a,Grace Émile,gh@x.edu\n"
      "b,<img src=x onerror=run=1>,b@x.edu\n"
      "c,Łucja O’Brien,c@x.edu\n"
      "d,Søren Đặng,a.very.long.address.that.has.no.place.to.break@students.x.edu\n"
      "e,Ed D'Arcy,e@x.edu\n";
  for (int i = 0; i < 60; ++i) course.roster += fmt::format("{0},Absent,{0}@y.edu\n", 100 + i);
  for (const char* id : {"a", "c", "d", "e"}) course.add(fmt::format("{}/1.cu", id), first());
  course.add("b/<img src=y>.cu", first("</script><!--<script>run=1</script>"));
  course.add("a/2.cu", second());
  course.add("c/2.cu", second("slow"));
  course.add("d/2.cu", second(std::string(300, 'x')));
  course.add("e/2.cu", second("lost"));
  course.add("e/notes.txt", "no kernel");
  course.run();
  return course.output("report.html");
}

std::string shown_ids(Browser& browser) {
  return browser.value_of(
      "[...document.querySelectorAll('#students tbody button')].filter(id => id.offsetHeight)"
      ".map(id => id.textContent).join('').replace(/\\d/g, '')");
}

int top_of(Browser& browser, const std::string& selector) {
  return std::stoi(browser.value_of(fmt::format(
      "Math.round(document.querySelector('{}').getBoundingClientRect().top)", selector)));
}

bool is_open_at(Browser& browser, const std::string& lab) {
  return browser.value_of(kIsOpen) == "true" &&
         std::abs(top_of(browser, fmt::format("[id=\"{}\"]", lab)) - top_of(browser, "#opened")) <=
             1;
}

std::string focused(Browser& browser) {
  return browser.value_of("document.activeElement.textContent");
}

}  // namespace

TEST_CASE("in Chromium, the report finds students by name, id, mistake and status" *
          doctest::skip(!clinic::testing::has_chromium())) {
  Browser browser(report_of_a_class());
  browser.click("#find");
  for (const auto& [typed, found] : std::map<std::string, std::string>{{"emile, grace", "a"},
                                                                       {"o'brien", "c"},
                                                                       {"d’arcy", "e"},
                                                                       {"lucja", "c"},
                                                                       {"soren", "d"},
                                                                       {"dang", "d"},
                                                                       {"ĐẶNG", "d"},
                                                                       {"gh@x.edu", "a"}}) {
    browser.type(typed);
    CHECK(typed + ": " + shown_ids(browser) == typed + ": " + found);
  }

  browser.click("#mistakes [value=race]");
  CHECK(shown_ids(browser) == "bd");  // and not Grace
  CHECK(std::abs(top_of(browser, "#list")) <= 1);
  CHECK(browser.value_of("[...document.querySelectorAll('.found')].map(cell => cell.cellIndex)") ==
        "3,4");
  browser.click("#mistakes [value='race in 02-second']");
  CHECK(shown_ids(browser) == "d");
  browser.click("#students tbody tr:not([hidden]) button");
  CHECK(is_open_at(browser, "02-second"));

  browser.value_of("location.hash = 'status=not-graded'");
  browser.wait_until(kIsClosed);
  CHECK(shown_ids(browser) == "e");

  browser.value_of("location.hash = 'student=b'");
  browser.wait_until(kIsOpen);
  CHECK(has(browser.value_of("document.querySelector('.blamed').textContent"), "<script>run=1"));
  CHECK(browser.value_of("[document.images.length, window.run]") == "0,");
}

TEST_CASE("in Chromium, Back closes a student, and a reload keeps the place" *
          doctest::skip(!clinic::testing::has_chromium())) {
  Browser browser(report_of_a_class());
  browser.click("#review summary");
  browser.click("#search");
  browser.type("x.edu");
  browser.click("#students th:nth-child(3)");
  CHECK(shown_ids(browser) == "ebdca");
  browser.click("#students th:nth-child(3)");
  browser.click("#students tbody tr:not([hidden]) td:nth-child(5)");
  const int place = top_of(browser, "#list");

  browser.reload();
  CHECK(is_open_at(browser, "02-second"));
  CHECK(browser.value_of("document.querySelector('#who').textContent") == "a (Grace Émile)");
  CHECK(top_of(browser, "#list") == place);
  browser.value_of("history.back()");
  browser.wait_until(kIsClosed);
  CHECK(shown_ids(browser) == "acdbe");
  CHECK(browser.value_of("document.querySelector('#search').value") == "x.edu");
  CHECK(browser.value_of("document.querySelector('#review details').open") == "true");
  CHECK(focused(browser) == "a");
  browser.value_of("history.forward()");
  browser.wait_until(kIsOpen);
  browser.click("dialog button");
  browser.wait_until(kIsClosed);

  // On a phone the rows are taller than the browser guesses for those that it has not laid out.
  browser.resize(360, 640);
  browser.click("#clear");
  const std::string row = "document.querySelector('#students tbody tr:nth-child(50)')";
  browser.value_of(row + ".scrollIntoView({block: 'center'})");
  const std::string is_central =
      fmt::format("Math.abs({}.getBoundingClientRect().top - 300) < 100", row);
  browser.wait_until(row + ".offsetHeight > 40 && " + is_central);
  browser.reload();
  browser.wait_until(is_central);
}

TEST_CASE("in Chromium, keys alone open an entry to review at its lab, with its remedy" *
          doctest::skip(!clinic::testing::has_chromium())) {
  Browser browser(report_of_a_class());
  browser.press("Tab");
  browser.press("Tab");
  browser.press("Enter");
  CHECK(is_open_at(browser, "02-second"));
  CHECK(has(browser.value_of("document.querySelector('[id=\"02-second\"] .flag').textContent"),
            "scores: {02-second: N}"));
  browser.press("Escape");
  browser.wait_until(kIsClosed);
  CHECK(focused(browser) == "e (Ed D'Arcy)");

  browser.click("#find");
  for (int i = 0; i < 4; ++i) browser.press("Tab");
  browser.press("Enter");
  CHECK(browser.value_of("location.hash") == "#sort=name");
  for (int i = 0; i < 5; ++i) browser.press("Tab");
  browser.press("Enter");
  browser.press("End");
  browser.wait_until("document.querySelector('#opened').scrollTop > 0");
  browser.press("Escape");
  browser.wait_until(kIsClosed);
  CHECK(focused(browser) == "b");
}

TEST_CASE("in Chromium, the report fits a phone, keeps its headings in view and prints its bars" *
          doctest::skip(!clinic::testing::has_chromium())) {
  Browser browser(report_of_a_class());
  for (const int width : {1280, 360}) {
    CAPTURE(width);
    browser.resize(width, 640);
    browser.value_of("scrollTo(0, document.body.scrollHeight)");
    CHECK(!browser.scrolls_sideways());
    CHECK(top_of(browser, "#students") < 0);
    CHECK(top_of(browser, "#students thead") == 0);
    CHECK(browser.value_of("!!document.elementFromPoint(100, 9).closest('thead')") == "true");
  }
  browser.click("#students tbody tr:nth-child(4) button");
  CHECK(!browser.scrolls_sideways("#opened"));

  browser.print_from_dark_mode();
  CHECK(browser.value_of("getComputedStyle(document.body).backgroundColor") ==
        "rgb(255, 255, 255)");
  CHECK(browser.value_of("document.querySelector('main').offsetHeight") == "0");
  browser.press("Escape");
  browser.wait_until(kIsClosed);
  CHECK(browser.value_of(
            "[...document.querySelectorAll('.histogram i, .rate')].every(bar => "
            "bar.offsetHeight && getComputedStyle(bar).webkitPrintColorAdjust == 'exact')") ==
        "true");
}

TEST_CASE("in Chromium, a name in a ranking opens that student's work, and it fits a phone" *
          doctest::skip(!clinic::testing::has_chromium())) {
  SampleCourse course;
  course.roster = "id,name\na,Ada\nb,Bo Wolfeschlegelsteinhausenbergerdorff\n";
  course.add("a/k.cu", first("slow, but nearly, and timed"));
  course.add("b/k.cu", first("right, and timed"));
  course.run();
  Browser browser(course.output("report.html"));
  browser.resize(360, 800);
  browser.click("#fastest summary");
  CHECK(!browser.scrolls_sideways());
  browser.click("#fastest tr:last-child button");
  browser.wait_until(kIsOpen);
  CHECK(browser.value_of("document.getElementById('who').textContent") == "a (Ada)");
}
