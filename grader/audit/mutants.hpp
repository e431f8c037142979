// Copies of a solution with one slip each, of the kinds that people make. A lab's cases are good
// if they catch every one that changes what the kernel does.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compile/compiler.hpp"
#include "lab/range.hpp"

namespace clinic::audit {

// Names a mutant by its text and not by a line number, so that the name outlives other edits.
struct Change {
  std::string line;     // without its indentation
  std::string becomes;  // likewise
  int occurrence = 1;   // among the lines that read the same

  bool operator==(const Change&) const = default;
};

struct Mutant {
  Change change;
  int line_number = 0;
  std::string source;
};

// In the order of the file. Nothing is parsed, so some of them will not compile. The first
// read of each argument that has a range also gets the slips with values that its range allows.
std::vector<Mutant> mutants_of(std::string_view solution, const compile::Signature& kernel,
                               std::span<const lab::Range> ranges = {});

}  // namespace clinic::audit
