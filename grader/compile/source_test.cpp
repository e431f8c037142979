#include "compile/source.hpp"

#include <doctest/doctest.h>

#include "compile/fixture.hpp"

using namespace clinic::compile;
using namespace clinic::compile::fixture;
using namespace std::string_literals;

namespace {

std::string with_each(const std::string& text, const std::string& before,
                      const std::string& after) {
  std::string result;
  for (const char c : text) result += before + c + after;
  return result;
}

std::string with_endings(const std::string& text, const std::string& ending) {
  std::string result;
  for (const char c : text) result += c == '\n' ? ending : std::string(1, c);
  return result;
}

}  // namespace

TEST_CASE("a BOM, other line endings or a Latin-1 comment change nothing") {
  const std::string clean = kernel("*out = TWICE(*in);", "#define TWICE(x) \\\n  (2 * (x))");
  const std::string image = build(clean).ptx;
  REQUIRE(!image.empty());
  for (const std::string& saved : {"\xEF\xBB\xBF" + clean, with_endings(clean, "\r\n"),
                                   with_endings(clean, "\r"), with_endings(clean, "\r\r\n"),
                                   clean + "// Andr\xE9 \xE0 l'\xE9"
                                           "cole",
                                   clean + "// C:\\labs\\", clean.substr(0, clean.size() - 1)}) {
    const Build other = build(saved);
    CHECK(other.ptx == image);
    CHECK(other.notes.empty());
  }
}

TEST_CASE("a file that is no source is refused by its cause") {
  const std::string clean = kernel("");
  CHECK_TOLD(build("\xFF\xFE" + with_each(clean, "", "\0"s)), "the file is saved as UTF-16");
  CHECK_TOLD(build(with_each(clean, "\0"s, "")), "the file is saved as UTF-16");
  CHECK_TOLD(build(""), "the file is empty");
  CHECK_TOLD(build("\xEF\xBB\xBF\r\n"), "the file is empty");
  CHECK_TOLD(build("\177ELF\2\1\1\0\0\0"s), "the file is binary");
  CHECK_TOLD(build("{\\rtf1 " + clean), "the file is a formatted document");
  const std::string largest = clean + std::string(kLargestSource - clean.size(), ' ');
  CHECK_TOLD(build(largest), "built");
  CHECK_TOLD(build(largest + " "), "the file is larger than 1 MB");
}

TEST_CASE("comments and literals are not code") {
  const SourceText source(
      "#include <a.h> // one\n/* two\n#include \"b\" */ f(\"three\\\"\", 1'000, '\"', x);");
  for (const char* word : {"one", "two", "three"}) CHECK(!source.mentions(word));
  CHECK(source.mentions("x"));
  REQUIRE(source.includes().size() == 1);
  CHECK(source.includes()[0].name == "a.h");
  CHECK(source.line_count() == 3);
}
