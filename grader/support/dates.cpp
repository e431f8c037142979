#include "support/dates.hpp"

#include <array>
#include <cstring>

#include "support/text.hpp"

namespace clinic::support {
namespace {

constexpr std::array kTimeFormats{
    "%Y-%m-%d %H:%M:%S",       // Gradescope, and the course file
    "%Y-%m-%dT%H:%M:%S",       //
    "%Y-%m-%d %H:%M",          //
    "%Y-%m-%dT%H:%M",          //
    "%Y-%m-%d-%H-%M-%S",       // Blackboard
    "%b %d, %Y %I:%M %p",      // Brightspace
    "%A, %d %B %Y, %I:%M %p",  // Moodle
};

}  // namespace

std::optional<std::time_t> parse_time(std::string_view text) {
  const std::string whole(trim(text));
  for (const char* format : kTimeFormats) {
    std::tm fields{.tm_isdst = -1};
    const char* rest = ::strptime(whole.c_str(), format, &fields);
    if (rest == nullptr) continue;
    if (*rest == '.') rest += std::strspn(rest, ".0123456789");
    if (*rest == '\0') return std::mktime(&fields);
    std::tm zone{};
    rest = ::strptime(rest, "%z", &zone);
    if (rest != nullptr && *rest == '\0') return ::timegm(&fields) - zone.tm_gmtoff;
  }
  return std::nullopt;
}

std::string format_time(std::time_t time) {
  std::tm fields{};
  std::array<char, 40> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M:%S %z",
                                     ::localtime_r(&time, &fields))};
}

}  // namespace clinic::support
