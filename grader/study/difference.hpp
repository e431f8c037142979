#pragma once

#include <string>
#include <string_view>

#include "compile/compiler.hpp"
#include "report/style.hpp"

namespace clinic::study {

// A unified diff, by the system's `diff`. Empty if they differ only in line endings or a byte order
// mark. Throws `support::UserError`.
std::string difference(const compile::Source& from, const compile::Source& to,
                       const report::Style& style);

// One line of a diff, printable, and coloured by its first character.
std::string diff_line(std::string_view line, const report::Style& style);

// The same for two sources that differ only in comments, spacing and the text of literals.
std::string bare_code(std::string_view source);

}  // namespace clinic::study
