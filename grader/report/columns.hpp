// Measuring and cutting printable UTF-8 as a terminal shows it: a wide character takes two columns,
// and a combining mark none.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace clinic::report {

std::size_t columns_of(std::string_view text);

// As much of its start as fits.
std::string_view first_columns(std::string_view text, std::size_t columns);

// Printable, with no newline and with tabs as spaces.
std::string one_line(std::string_view text);

std::string padded(std::string_view text, std::size_t columns);

// Each row as one line. The first column is set to the left and the others to the right.
std::vector<std::string> tabulate(const std::vector<std::vector<std::string>>& rows);

}  // namespace clinic::report
