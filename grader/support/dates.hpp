#pragma once

#include <ctime>
#include <optional>
#include <string>
#include <string_view>

namespace clinic::support {

// Reads "2031-03-04 21:07", and the forms that LMS downloads use. A time without a zone is in this
// machine's.
std::optional<std::time_t> parse_time(std::string_view text);

// "2031-03-04 21:07:55 +0100"
std::string format_time(std::time_t time);

}  // namespace clinic::support
