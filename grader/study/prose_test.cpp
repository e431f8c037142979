#include "study/prose.hpp"

#include <doctest/doctest.h>

using clinic::study::prose;

TEST_CASE("paragraphs and lists are filled, and code keeps its lines") {
  CHECK(prose("## Why\n\n**One.** Pass a\n`float** p` to it, and then wait for a while.\n\n"
              "- first\n  item\n  1. inner\n- second\n\n"
              "<!-- listing -->\n```cuda\n#include <x>\n\n  - y\n```\n<!-- end -->\n\n"
              "<!-- figure -->\n![A picture](a.svg)\n<!-- end -->\n\n| a |\n| b |\n\n",
              {.width = 40}) ==
        "## Why\n\nOne. Pass a `float** p` to it, and then\nwait for a while.\n\n"
        "- first item\n  1. inner\n- second\n\n    #include <x>\n\n      - y\n\n| a |\n| b |\n");
}

TEST_CASE("a page cannot steer the terminal") {
  CHECK(prose("# \x1b[2J\n\x1b[2J\n```\n\x1b[2J\n```\n", {}).find('\x1b') == std::string::npos);
}
