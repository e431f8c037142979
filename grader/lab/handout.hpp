// What the program reads from a lab's handout. docs/handouts.md gives the form.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace clinic::lab {

// How many a finished handout has.
constexpr std::size_t kHintsPerLab = 3;

struct Hint {
  std::string title;  // "Hint 1: where to look"
  std::string text;   // Markdown, with no blank line at either end
};

// The folded parts whose summary starts with "Hint", in order. One that is empty, or is never
// closed, does not count.
std::vector<Hint> hints_in(std::string_view handout);

// Without the last hint, which is nearly the answer, and without "Going further", whose questions
// take the answer as known.
std::string without_giveaways(std::string_view handout);

}  // namespace clinic::lab
