#include "compile/resources.hpp"

#include <fmt/core.h>

#include <charconv>

namespace clinic::compile {
namespace {

std::uint64_t number_before(std::string_view text, std::string_view words) {
  const std::size_t end = text.find(words);
  std::uint64_t number = 0;
  if (end == std::string_view::npos) return 0;
  std::from_chars(&text[text.rfind(' ', end - 1) + 1], &text[end], number);
  return number;
}

}  // namespace

//   ptxas info    : Compiling entry function '_Z1kPi' for 'sm_80'
//   ptxas info    : Function properties for _Z1kPi
//       16 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
//   ptxas info    : Used 10 registers, used 1 barriers, 512 bytes smem, 368 bytes cmem[0]
Resources resources_in(std::string_view log, std::string_view ptx_name, int arch) {
  const std::size_t start = log.find(fmt::format("function '{}' for 'sm_{}'", ptx_name, arch));
  if (start == std::string_view::npos) return {};
  log.remove_prefix(start);
  log = log.substr(0, log.find('\n', log.find(": Used ")));
  return {number_before(log, " registers"), number_before(log, " bytes stack frame"),
          number_before(log, " bytes smem")};
}

}  // namespace clinic::compile
