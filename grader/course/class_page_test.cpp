#include "course/outputs.hpp"

#include <doctest/doctest.h>

#include "course/sample_course.hpp"
#include "testing/browser.hpp"

using namespace clinic::course;
using clinic::testing::has;

namespace {

// Works the page as a person would, and leaves what it saw in the title.
constexpr const char* kVisitor = R"(<script>
const shown = () => [...document.querySelectorAll('#students tbody tr:not([hidden])')];
const ids = () => shown().map((row) => row.cells[0].textContent).join('');
const type = (text) => { search.value = text; search.dispatchEvent(new Event('input')); };
const seen = [];
const total = document.querySelectorAll('#students th button')[3];
total.click(); seen.push(ids());
total.click(); seen.push(ids());
type('emile'); seen.push(ids());
document.querySelector('[data-search="budget"]').click(); seen.push(ids());
type('onerror'); shown()[0].click();
seen.push(dialog.open, opened.querySelector('.blamed').firstChild.data.trim().length);
seen.push(opened.querySelector('.blamed .finding').textContent, document.images.length, window.run);
document.title = seen.join('|');
</script>)";

void add_class(SampleCourse& course) {
  course.roster = "id,name\na,Émile\nb,<img src=x onerror=run=1>\nc,Cy\nd,Di\ne,Ed\n";
  course.add("a/k.cu", first());
  course.add("b/<img src=y>.cu", first("</template></script><script>run=1</script>"));
  course.add("c/k.cu", first("slow"));
  course.add("e/k.cu", first("lost"));
  course.run();
}

}  // namespace

TEST_CASE("the report counts the class, and keeps those with no score apart") {
  SampleCourse course;
  add_class(course);
  const std::string page = course.output("report.html");
  CHECK(has(page, "mean 56.7, median 70.0"));
  CHECK(has(page, "<tr><th>01-first<td>3<td>1<td>1<td>56.7"));
  CHECK(has(page, ">67%<td class=\"rate\" style=\"--size:33\">33%"));
  CHECK(has(page, "e (Ed)</button> 01-first: the GPU was lost"));
  CHECK(!has(page, "<img"));
}

TEST_CASE("in Chromium, the report sorts, searches and opens a student's source as text" *
          doctest::skip(!clinic::testing::has_chromium())) {
  SampleCourse course;
  add_class(course);
  const auto ran = clinic::testing::title_in_chromium(course.output("report.html") + kVisitor);
  INFO(ran.err);
  CHECK(ran.out == "<title>debca|acbed|a|c|true|43|a fault|0|</title>\n");
}
