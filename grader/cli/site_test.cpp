// The site that tools/site builds, as a reader meets it in Chromium.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "testing/environment.hpp"
#include "testing/scratch_workbook.hpp"
#include "testing/site_visit.hpp"

using namespace clinic;
using namespace clinic::testing;
namespace fs = std::filesystem;

namespace {

constexpr auto kPhone = SiteVisit::Screen::phone;
constexpr auto kFirstLab = "handouts/01-first.html";
constexpr auto kLastLab = "handouts/02-last.html";
constexpr auto kContentsButton = "#mdbook-sidebar-toggle";
constexpr auto kCurrentEntry = "#mdbook-sidebar a.active";

bool has_mdbook() { return run_shell("command -v mdbook").status == 0; }
bool can_visit() { return has_mdbook() && has_chromium(); }

fs::path build_site(const ScratchWorkbook& workbook, const std::string& options = "") {
  fs::create_directory(workbook.root() / "tools");
  for (const char* path : {"tools/site", "tools/lib"}) {
    fs::copy(source_root() / path, workbook.root() / path,
             fs::copy_options::recursive | fs::copy_options::skip_existing);
  }
  const Ran ran = workbook.run("tools/site " + options);
  REQUIRE_MESSAGE(ran.status == 0, ran.err);
  return workbook.root() / "build/site";
}

// Two labs in place of the real ones. Every word that must not get out starts with "secret".
struct SmallCourse : ScratchWorkbook {
  SmallCourse() {
    for (const char* path : {"handouts", "solutions", "labs"}) fs::remove_all(root() / path);
    write("handouts/primer.md", "# Primer\n\nA trace of `<img src=x onerror=alert(1)>` tags.\n");
    write("handouts/wide.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='600' height='80'/>");
    write("handouts/01-first.md", fmt::format(R"(# Lab 01: First

```cuda
__syncthreads(); x=__shfl_down_sync(~0U, x, 1); cudaMemcpyAsync(); // {0} {0} {0}
```

| wide |
| --- |
| {0} |

![A figure](wide.svg)

## Hints

<details>
<summary>Hint 1</summary>

secrethint

<details><summary>More</summary>secretinner</details>

### secretheading

```cuda
secretcode();
```

</details>

## Going further

Coalesced loads.
)",
                                              std::string(70, 'w')));
    write("handouts/02-last.md",
          "# Lab 02: Last\n\n<details>\n<summary>Answer</summary>\n\nsecretanswer\n\n</details>\n");
    write("solutions/01-first/README.md", "# Debrief 01\n\nsecretfix\n");
    write("solutions/02-last/README.md", "# Debrief 02\n\nsecretfix\n");
  }
};

int count_live_links(const fs::path& site) {
  int links = 0;
  for (const auto& entry : fs::recursive_directory_iterator(site)) {
    if (entry.path().extension() != ".html") continue;
    const std::string page = support::read_file(entry.path());
    for (const std::string_view attribute : {" href=\"", " src=\""}) {
      for (std::size_t at = 0; (at = page.find(attribute, at)) != std::string::npos; ++links) {
        at += attribute.size();
        const std::string target = page.substr(at, page.find_first_of("\"#", at) - at);
        if (attribute == " href=\"" && target.starts_with("http")) continue;
        CHECK_MESSAGE(fs::exists(entry.path().parent_path() / target), entry.path(), target);
      }
    }
  }
  return links;
}

}  // namespace

TEST_CASE("no link is dead, in the whole workbook's site or in a part's" *
          doctest::skip(!has_mdbook())) {
  const ScratchWorkbook workbook(100);
  CHECK(count_live_links(build_site(workbook)) > 1000);
  CHECK(workbook.run("rm -r solutions handouts/0[2-9]*.md handouts/[1-9]*.md").status == 0);
  CHECK(count_live_links(build_site(workbook)) > 50);
}

TEST_CASE("--no-solutions leaves nothing of an earlier build's debriefs" *
          doctest::skip(!has_mdbook())) {
  const SmallCourse course;
  build_site(course);
  CHECK(course.run("grep -rl secretfix build/site | sort").out ==
        "build/site/solutions/01-first/index.html\nbuild/site/solutions/02-last/index.html\n");
  build_site(course, "--no-solutions");
  CHECK(course.run("grep -rlE 'secretfix|After you pass|solutions/' build/site").out == "");
}

TEST_CASE("a bad address or list of parts is named" * doctest::skip(!has_mdbook())) {
  const SmallCourse course;
  build_site(course);
  const auto complaint = [&](const std::string& options) {
    const Ran ran = course.run("tools/site " + options);
    CHECK(ran.status != 0);
    return ran.err;
  };
  CHECK(has(complaint("--download-url 'javascript:alert(1)'"), "starts with https://"));
  CHECK(has(complaint("--download-url 'https://example.org/<b>'"), "--download-url: give"));
  CHECK(has(complaint("--clone-url 'two words'"), "an address that git can clone"));
  course.write("labs/parts.json", R"([{"first": 1}])");
  CHECK(has(complaint(""), "labs/parts.json is damaged"));
}

TEST_CASE("the first page says how to get the workbook, from the publisher's addresses alone" *
          doctest::skip(!can_visit())) {
  const SmallCourse course;
  SiteVisit reader(build_site(course), "index.html");
  for (const char* step : {"tar -xf", "bin/clinic init", "git clone ADDRESS", "tools/start"}) {
    CHECK_MESSAGE(has(reader.text_of("main"), step), step);
  }
  CHECK_FALSE(has(reader.value_of("document.querySelector('main').innerHTML"), "://"));

  build_site(course,
             "--clone-url 'git@example.org:a&b.git' --download-url 'https://example.org/?a&amp;b'");
  reader.visit("index.html");
  CHECK(has(reader.text_of("main"), "git clone 'git@example.org:a&b.git' "));
  CHECK_FALSE(has(reader.text_of("main"), "ADDRESS"));
  CHECK(reader.value_of("document.querySelector('main a[href^=http]').href") ==
        "https://example.org/?a&amp;b");
}

TEST_CASE("the contents have the syllabus and the course's parts, where the workbook does" *
          doctest::skip(!can_visit())) {
  const SmallCourse course;
  SiteVisit reader(build_site(course), "debriefs.html");
  const std::string entries =
      "[...document.querySelectorAll('.part-title, .chapter-item > span > a')]"
      ".map(entry => entry.textContent).join('|')";
  CHECK(reader.value_of(entries) == "Start here|Primer|Lab 01: First|Lab 02: Last|After you pass");

  course.write("handouts/syllabus.md", "# Syllabus\n");
  course.write("labs/parts.json", R"([{"first": 1, "last": 1, "title": "<b>It's</b> *easy*"}])");
  build_site(course);
  reader.visit("index.html");
  CHECK(reader.value_of(entries) ==
        "Start here|Syllabus|Primer|<b>It's</b> *easy*|Lab 01: First|More labs|Lab 02: Last|"
        "After you pass");
  reader.click("main a[href*=syllabus]");
  reader.arrive_at("syllabus.html");
}

TEST_CASE("search finds parts of names, and nothing that is folded or in a debrief" *
          doctest::skip(!can_visit())) {
  const SmallCourse course;
  SiteVisit reader(build_site(course), "solutions/01-first/index.html");
  reader.strike("s");
  for (const char* query : {"syncthreads", "__syncthreads()", "shfl", "down_sync", "MEMCPY", "~0U",
                            "coalescing", "first loads"}) {
    CHECK_MESSAGE(has(reader.search(query), "Lab 01: First"), query);
  }
  for (const char* query : {"secret", "race", "shfl tags", ".*", "["}) {
    CHECK_MESSAGE(reader.search(query) == "", query);
  }
  CHECK(has(reader.search("<img"), "<img src=x onerror=alert(1)>"));
  CHECK(reader.holds("!document.querySelector('#mdbook-search-wrapper img')"));
  CHECK_FALSE(has(course.read("build/site/searchindex.js"), "secret"));
}

TEST_CASE("the browser's own search for text unfolds no hint" * doctest::skip(!can_visit())) {
  const SmallCourse course;
  SiteVisit reader(build_site(course), "index.html", kPhone);
  reader.resize(360, 300);
  // It looks for both, as Find would, and scrolls to the first that it finds.
  reader.visit(std::string(kFirstLab) + "#:~:text=secrethint&text=Coalesced");
  reader.wait_until("scrollY > 0");
  CHECK_FALSE(has(reader.text_of("main"), "secret"));
}

TEST_CASE("search works by keyboard, and Back returns to its results" *
          doctest::skip(!can_visit())) {
  const SmallCourse course;
  SiteVisit reader(build_site(course), kLastLab);
  reader.strike("/");
  reader.search("loads");
  reader.strike("ArrowLeft");
  reader.strike("ArrowDown");
  CHECK(reader.is_focused("#mdbook-searchresults a"));
  reader.press("Enter");
  reader.arrive_at(kFirstLab);
  CHECK(reader.value_of("location.hash") == "#going-further");
  CHECK(reader.value_of("CSS.highlights.get('found').size") == "1");

  reader.value_of("setTimeout(() => history.back())");
  reader.arrive_at(kLastLab);
  reader.wait_until("document.querySelector('#mdbook-searchresults a')");
  reader.press("Escape");
  CHECK_FALSE(reader.is_on_screen("#mdbook-searchbar"));
  CHECK(reader.is_focused("#mdbook-search-toggle"));
}

TEST_CASE("search, hints and the contents work by touch" * doctest::skip(!can_visit())) {
  const SmallCourse course;
  SiteVisit reader(build_site(course), "index.html", kPhone);
  reader.touch("#mdbook-search-toggle");
  reader.wait_until("document.activeElement.type == 'search'");
  reader.search("shfl");
  CHECK_FALSE(reader.scrolls_sideways());
  reader.touch("#mdbook-searchresults a");
  reader.arrive_at(kFirstLab);

  CHECK_FALSE(has(reader.text_of("main"), "secret"));
  reader.touch("summary");
  reader.wait_until("document.querySelector('main').innerText.includes('secrethint')");

  reader.touch(kContentsButton);
  reader.wait_until("document.querySelector('#mdbook-sidebar').ariaHidden == 'false'");
  CHECK(reader.is_on_screen(kCurrentEntry));
  reader.touch("#mdbook-sidebar a[href*='02-last']");
  reader.arrive_at(kLastLab);
}

TEST_CASE("print has every handout, no solution, and only the hints that are unfolded" *
          doctest::skip(!can_visit())) {
  const SmallCourse course;
  SiteVisit reader(build_site(course), "solutions/02-last/index.html");
  reader.click("#print-button");
  reader.arrive_at("print.html");
  reader.click("summary");
  reader.print_from_dark_mode();
  const std::string paper = reader.text_of("body");
  for (const char* text : {"__syncthreads", "Lab 02: Last", "secrethint"}) {
    CHECK_MESSAGE(has(paper, text), text);
  }
  for (const char* text : {"secretfix", "secretanswer", "secretinner", "Skip to"}) {
    CHECK_MESSAGE(!has(paper, text), text);
  }
  CHECK_FALSE(reader.scrolls_sideways("pre > code"));
  CHECK_FALSE(reader.scrolls_sideways(".table-wrapper"));
}

TEST_CASE("Previous and Next never lead into a solution" * doctest::skip(!can_visit())) {
  const SmallCourse course;
  const fs::path site = build_site(course);
  SiteVisit reader(site, kLastLab, kPhone);
  reader.strike("ArrowRight");
  reader.arrive_at("debriefs.html");
  CHECK_FALSE(has(reader.text_of("body"), "secret"));
  CHECK(reader.holds("!document.querySelector('a[rel~=next], nav a[href*=solutions]')"));

  reader.touch("main li a");
  reader.arrive_at("solutions/01-first/index.html");
  CHECK(has(reader.text_of("main"), "secretfix"));
  reader.touch(".mobile-nav-chapters.next");
  reader.arrive_at(kLastLab);

  reader.visit("solutions/02-last/index.html");
  CHECK(reader.holds("!document.querySelector('nav a[href*=solutions]')"));
  reader.strike("ArrowLeft");
  reader.arrive_at(kLastLab);
}

TEST_CASE("what is cut off scrolls by keyboard and by touch, and the page does not turn" *
          doctest::skip(!can_visit())) {
  const SmallCourse course;
  SiteVisit reader(build_site(course), kFirstLab, kPhone);
  CHECK(reader.holds("!!document.querySelector('pre > code.hljs.language-cpp span')"));
  for (const std::string box : {"pre > code", ".table-wrapper", ".figure"}) {
    CAPTURE(box);
    const std::string offset = SiteVisit::element(box) + ".scrollLeft";
    reader.visit(kFirstLab);
    REQUIRE(reader.tab_to(box));
    reader.strike("ArrowRight");
    reader.wait_until(offset + " > 0");

    reader.visit(kFirstLab);
    reader.click(box);
    reader.strike("ArrowLeft");  // It is at its left end already.
    reader.strike("ArrowRight");
    reader.wait_until(offset + " > 0");

    reader.visit(kFirstLab);
    reader.touch(box, -200);
    reader.wait_until(offset + " > 0");
    reader.touch(box, 240);
    CHECK(reader.value_of(SiteVisit::element(kContentsButton) + ".ariaExpanded") == "false");
    CHECK(has(reader.value_of("location.pathname"), kFirstLab));
  }
}

TEST_CASE("in a narrow window, the keyboard opens, uses and closes the contents" *
          doctest::skip(!can_visit())) {
  const SmallCourse course;
  SiteVisit reader(build_site(course), kLastLab, kPhone);
  CHECK_FALSE(reader.is_on_screen(kCurrentEntry));
  REQUIRE(reader.tab_to(kContentsButton));
  reader.press("Enter");
  CHECK(reader.is_on_screen(kCurrentEntry));
  CHECK(reader.is_focused(kCurrentEntry));
  reader.press("Escape");
  CHECK_FALSE(reader.is_on_screen(kCurrentEntry));
  CHECK(reader.is_focused(kContentsButton));

  reader.strike(" ");
  CHECK(reader.is_on_screen(kCurrentEntry));
  reader.press("Tab");
  reader.press("Enter");
  reader.arrive_at("debriefs.html");
}

TEST_CASE("the first Tab shows a link that skips to the text" * doctest::skip(!can_visit())) {
  const ScratchWorkbook workbook;
  const fs::path site = build_site(workbook);
  for (const auto screen : {SiteVisit::Screen::desktop, kPhone}) {
    SiteVisit reader(site, "handouts/" + workbook.lab() + ".html", screen);
    CHECK_FALSE(reader.is_on_screen(".skip-link"));
    reader.press("Tab");
    CHECK(reader.is_focused(".skip-link"));
    CHECK(reader.is_on_screen(".skip-link"));
    reader.press("Enter");
    reader.press("Tab");
    CHECK(reader.is_focused("main *"));
  }
}

TEST_CASE("the real handouts fit a phone and paper, and nothing folded in them can be searched" *
          doctest::skip(!can_visit())) {
  const ScratchWorkbook workbook;
  SiteVisit reader(build_site(workbook), "print.html", kPhone);  // It has them all.
  CHECK_FALSE(reader.scrolls_sideways());
  CHECK_FALSE(reader.scrolls_sideways("#mdbook-content"));
  reader.strike("s");
  CHECK(has(reader.search("syncthreads"), "__syncthreads"));
  CHECK(has(reader.search("shfl"), "__shfl"));
  CHECK(reader.holds("document.querySelectorAll('details p').length > 10"));
  CHECK(reader.value_of(R"js((() => {
    const plain = text => text.trim().replace(/\s+/g, ' ');
    const shown = plain(document.querySelector('main').innerText);
    return [...document.querySelectorAll('details p')].map(p => plain(p.textContent)).filter(
        folded => !shown.includes(folded) && search.sections.some(s => s.text.includes(folded)));
  })())js") == "");

  reader.resize(700, 1000);  // A4, less its margins
  reader.print_from_dark_mode();
  CHECK(reader.value_of("[...document.querySelectorAll('pre > code, .table-wrapper, .figure')]"
                        ".filter(box => box.scrollWidth > box.clientWidth).length") == "0");
}
