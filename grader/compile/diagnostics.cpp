#include "compile/diagnostics.hpp"

#include <cxxabi.h>
#include <fmt/core.h>

#include <cstdlib>
#include <memory>
#include <optional>
#include <utility>

#include "compile/source.hpp"
#include "support/text.hpp"

namespace clinic::compile {
namespace {

using support::between;
using support::contains;
using support::leading_number;
using support::trim;

constexpr std::size_t kLongestLine = 600;
constexpr std::size_t kMostLines = 2000;

std::uint64_t number_before(std::string_view text, std::string_view words) {
  const std::size_t end = text.find(words);
  return end == kNowhere ? 0 : leading_number(text.substr(text.rfind(' ', end - 1) + 1));
}

// "kernel.cu(7)", or the preprocessor's "kernel.cu:7:10"
Place place_of(std::string_view text) {
  const std::size_t end = text.ends_with(')') ? text.rfind('(') : text.find(':');
  if (end == kNowhere) return {};
  return {std::string(text.substr(0, end)), leading_number(text.substr(end + 1))};
}

// "ptxas error   : ...", "ptxas application ptx input, line 28; error   : ..."
std::optional<Diagnostic> assembler_error(std::string_view line) {
  const std::size_t colon = line.find(" : ");
  if (colon == kNowhere) return std::nullopt;
  const std::string_view head = trim(line.substr(0, colon));
  if (!head.ends_with("error") && !head.ends_with("fatal")) return std::nullopt;
  if (contains(line, "aborted due to errors")) return std::nullopt;
  return Diagnostic{.from_assembler = true,
                    .place = {.line = leading_number(between(head, ", line ", ";"))},
                    .message = std::string(line.substr(colon + 3))};
}

// "PLACE: error: ...", "PLACE: warning #177-D: ...", "Error: ..."
std::optional<Diagnostic> headline(std::string_view line) {
  if (line.starts_with("ptxas")) return assembler_error(line);
  for (const std::string_view bare : {"error: ", "Error: "}) {
    if (line.starts_with(bare)) return Diagnostic{.message = std::string(line.substr(bare.size()))};
  }
  const std::size_t first = line.find(": ");
  const std::size_t second = first == kNowhere ? kNowhere : line.find(": ", first + 2);
  if (second == kNowhere) return std::nullopt;
  const std::string_view severity = line.substr(first + 2, second - first - 2);
  const bool is_error = contains(severity, "error") || severity == "Error";
  if (!is_error && !severity.starts_with("warning")) return std::nullopt;
  return Diagnostic{.is_error = is_error,
                    .number = leading_number(between(severity, "#", "-")),
                    .place = place_of(line.substr(0, first)),
                    .message = std::string(line.substr(second + 2))};
}

// `instantiation of "void f(T) [with T=int]" at line 5 of kernel.cu`. With no file named, it is
// the file of the error.
void add_detail(Diagnostic& diagnostic, std::string_view line) {
  constexpr std::string_view kAtLine = "\" at line ";
  if (const std::size_t at = line.rfind(kAtLine); at != kNowhere) {
    const std::string_view where = line.substr(at + kAtLine.size());
    const std::size_t of = where.find(" of ");
    diagnostic.context.push_back(
        {of == kNowhere ? diagnostic.place.file : std::string(where.substr(of + 4)),
         leading_number(where)});
  }
  diagnostic.details.emplace_back(line);
}

// Keeps both ends, because a long instantiation ends with its place.
std::string shortened(std::string_view line) {
  if (line.size() <= kLongestLine) return std::string(line);
  constexpr std::size_t kKept = kLongestLine / 2;
  return std::string(line.substr(0, kKept))
      .append(" ... ")
      .append(line.substr(line.size() - kKept));
}

}  // namespace

std::string demangled(std::string_view symbol) {
  const std::string text(symbol);
  const std::unique_ptr<char, void (*)(void*)> name(
      text.starts_with("_Z") ? abi::__cxa_demangle(text.c_str(), nullptr, nullptr, nullptr)
                             : nullptr,
      std::free);
  return name ? name.get() : text;
}

std::string condensed(std::string_view log) {
  const std::vector<std::string_view> lines = support::split_lines(log);
  const auto is_caret = [&](std::size_t i) { return i < lines.size() && trim(lines[i]) == "^"; };
  std::string kept;
  std::size_t count = 0;
  bool in_warning = false;
  for (std::size_t i = 0; i < lines.size() && count < kMostLines; ++i) {
    const std::string_view line = lines[i];
    const bool indented = line.starts_with(' ');
    if (line.empty() || is_caret(i) || (indented && is_caret(i + 1))) continue;
    // The preprocessor quotes as "    3 | #include <x>".
    const std::size_t margin = line.find_first_not_of(" 0123456789");
    if (margin != kNowhere && line[margin] == '|') continue;
    if (!indented) in_warning = contains(line, ": warning") || contains(line, ": remark");
    if (in_warning && count > kMostLines / 2) continue;  // A flood must not crowd out an error.
    kept.append(shortened(line)).append("\n");
    ++count;
  }
  return kept;
}

std::vector<Diagnostic> parse_log(std::string_view log) {
  std::vector<Diagnostic> diagnostics;
  std::vector<Place> included_from;
  bool open = false;  // whether indented lines belong to the last diagnostic
  for (const std::string_view line : support::split_lines(log)) {
    const std::string_view text = trim(line);
    if (text.starts_with("In file included from ") || text.starts_with("from ")) {
      included_from.push_back(place_of(text.substr(text.find("from ") + 5)));
    } else if (line.starts_with(' ')) {
      if (open) add_detail(diagnostics.back(), text);
    } else if (contains(line, "): note #") && contains(line, "to match this")) {
      if (open) diagnostics.back().context.push_back(place_of(line.substr(0, line.find(": "))));
    } else if (std::optional<Diagnostic> diagnostic = headline(line)) {
      diagnostic->context = std::exchange(included_from, {});
      diagnostics.push_back(std::move(*diagnostic));
      open = true;
    } else if (!line.starts_with("Note #") && !contains(line, "): note #")) {
      open = false;
    }
  }
  return diagnostics;
}

//   ptxas info    : Compiling entry function '_Z1kPi' for 'sm_80'
//   ptxas info    : Function properties for _Z1kPi
//       16 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
//   ptxas info    : Used 10 registers, used 1 barriers, 512 bytes smem, 368 bytes cmem[0]
Resources resources_in(std::string_view log, std::string_view ptx_name) {
  const std::size_t start = log.find(fmt::format("function '{}' for 'sm_", ptx_name));
  if (start == kNowhere) return {};
  log.remove_prefix(start);
  log = log.substr(0, log.find('\n', log.find(": Used ")));
  return {number_before(log, " registers"), number_before(log, " bytes stack frame"),
          number_before(log, " bytes smem"), number_before(log, " bytes spill stores"),
          number_before(log, " bytes spill loads")};
}

}  // namespace clinic::compile
