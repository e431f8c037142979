#include "lab/handout.hpp"

#include <doctest/doctest.h>

namespace clinic::lab {
namespace {

TEST_CASE("hints are the folded parts that are named so") {
  const auto hints = hints_in(
      "<details>\n<summary>Answer</summary>\n\n13\n\n</details>\n"
      "<details>\n<summary>Hint 1: where</summary>\n\nLook.\n\n    here\n\n</details>\n"
      "Between.\n"
      "<details><summary>Hint 2</summary>\r\n\r\nThen `this`.\r\n\r\n</details>\r\n");
  REQUIRE(hints.size() == 2);
  CHECK(hints[0].title == "Hint 1: where");
  CHECK(hints[0].text == "Look.\n\n    here");
  CHECK(hints[1].title == "Hint 2");
  CHECK(hints[1].text == "Then `this`.");
}

TEST_CASE("a hint that is empty or never closed does not count") {
  CHECK(hints_in("<summary>Hint 1</summary>\n\n</details>\n").empty());
  CHECK(hints_in("<summary>Hint 1</summary>\nThe rest of the page.\n").empty());
}

TEST_CASE("what a listing shows is neither a hint nor a heading") {
  const std::string listing =
      "```\n<details>\n<summary>Hint 3</summary>\n\nShown.\n\n</details>\n\n## Going "
      "further\n```\n";
  CHECK(hints_in(listing).empty());
  CHECK(without_giveaways(listing +
                          "\n<details>\n<summary>Hint 3: all</summary>\n\nIt is "
                          "13.\n\n</details>\n\nKept.\n\n## Going further\n\nWhy 13?\n") ==
        listing + "\nKept.\n");
}

}  // namespace
}  // namespace clinic::lab
