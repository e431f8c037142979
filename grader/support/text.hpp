#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clinic::support {

// Valid UTF-8 that cannot steer a terminal: control characters (but for newline and tab),
// direction overrides and stray bytes become U+FFFD, and carriage returns are dropped.
std::string printable(std::string_view text);

// One word for a POSIX shell, quoted only if it needs to be.
std::string shell_quote(std::string_view word);

// The lines without their endings. A final newline does not start another line.
std::vector<std::string_view> split_lines(std::string_view text);

std::string_view trim(std::string_view text);

// Every part, empty ones too, so there is always at least one.
std::vector<std::string_view> split(std::string_view text, char separator);

bool is_digits(std::string_view text);

// A finite number, with a decimal point or a decimal comma.
std::optional<double> parse_number(std::string_view text);

// The digits that `text` starts with, as a number; 0 if there are none or too many.
int leading_number(std::string_view text);

std::string replaced(std::string_view text, std::string_view part, std::string_view with);

// Only ASCII letters change.
std::string lower_case(std::string_view text);

// What stands between the first `open` and the next `close`; empty if either is missing.
std::string_view between(std::string_view text, std::string_view open, std::string_view close);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// "1,048,576"
std::string with_commas(std::uint64_t number);

// "1 thread", "2,048 threads", "2 accesses"
std::string counted(std::uint64_t number, std::string_view noun);

// "a", "a and b", "a, b and c"
std::string listed(std::span<const std::string> items);

// The choice that `typed` is most likely a slip for, if any is near.
std::optional<std::string> nearest(std::string_view typed, std::span<const std::string> choices);

}  // namespace clinic::support
