#include "compile/source.hpp"

#include <algorithm>
#include <cctype>

#include "compile/compiler.hpp"
#include "support/text.hpp"

namespace clinic::compile {
namespace {

using support::between;
using support::contains;

std::string_view without_bom(std::string_view bytes) {
  constexpr std::string_view kBom = "\xEF\xBB\xBF";
  while (bytes.starts_with(kBom)) bytes.remove_prefix(kBom.size());
  return bytes;
}

// With no byte order mark, ASCII saved as UTF-16 shows as a zero in every other byte.
bool is_utf16(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return true;
  const std::string_view start = bytes.substr(0, 16);
  return start.size() >= 4 && std::ranges::adjacent_find(start, [](char a, char b) {
                                return (a == '\0') == (b == '\0');
                              }) == start.end();
}

std::string with_unix_lines(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size() + 1);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] != '\r') {
      text += bytes[i];
      continue;
    }
    // A file converted twice ends its lines in CR CR LF.
    const std::size_t end = std::min(bytes.find_first_not_of('\r', i), bytes.size());
    if (!bytes.substr(end).starts_with('\n')) text.append(end - i, '\n');
    i = end - 1;
  }
  if (!text.ends_with('\n')) text += '\n';
  return text;
}

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

// Just past the comment or literal that starts at `at`; `at` itself if none does.
std::size_t end_of_non_code(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("//")) return text.find('\n', at);
  if (rest.starts_with("/*")) return std::min(text.find("*/", at + 2), text.size() - 2) + 2;
  const bool is_digit_separator = at > 0 && is_word_character(text[at - 1]);
  if (rest[0] != '"' && (rest[0] != '\'' || is_digit_separator)) return at;
  for (std::size_t i = at + 1; i < text.size(); ++i) {
    if (text[i] == rest[0] || text[i] == '\n') return i + 1;
    if (text[i] == '\\') ++i;
  }
  return text.size();
}

std::string code_of(std::string_view text) {
  std::string code(text);
  for (std::size_t i = 0; i < text.size();) {
    const std::size_t end = end_of_non_code(text, i);
    if (end == i) ++i;
    for (; i < end; ++i) code[i] = text[i] == '\n' ? '\n' : ' ';
  }
  return code;
}

std::vector<std::string_view> words_of(std::string_view code) {
  std::vector<std::string_view> words;
  for (const auto* start = code.begin(); start != code.end();) {
    const auto* end = std::find_if_not(start, code.end(), is_word_character);
    if (end != start) words.emplace_back(start, end);
    start = std::find_if(end, code.end(), is_word_character);
  }
  return words;
}

std::vector<Include> includes_of(std::string_view text, std::string_view code) {
  std::vector<Include> includes;
  int number = 0;
  for (const std::string_view line : support::split_lines(code)) {
    ++number;
    const std::string_view directive = support::trim(line);
    if (!directive.starts_with('#')) continue;
    if (!support::trim(directive.substr(1)).starts_with("include")) continue;
    const std::string_view written = text.substr(line.data() - code.data(), line.size());
    const bool angled = contains(line, "<");
    const std::string_view name =
        angled ? between(written, "<", ">") : between(written, "\"", "\"");
    includes.push_back({std::string(name), number, angled});
  }
  return includes;
}

}  // namespace

std::optional<check::Finding> refusal_of(std::string_view bytes) {
  const auto refuse = [](const char* title, const char* explanation) {
    return check::quoted(check::Kind::compile_error, title, explanation);
  };
  if (bytes.size() > kLargestSource) {
    return refuse("the file is larger than 1 MB",
                  "A kernel takes a few kilobytes. Check that this is the right file, and remove "
                  "any data pasted into it.");
  }
  if (is_utf16(bytes)) {
    return refuse("the file is saved as UTF-16",
                  "The compiler reads UTF-8. Choose that encoding under Save As in your editor.");
  }
  if (bytes.starts_with("{\\rtf") || bytes.starts_with("%PDF-")) {
    return refuse("the file is a formatted document, not source text",
                  "Save the code as plain text, in a file that ends in .cu.");
  }
  if (bytes.find('\0') != kNowhere) {
    return refuse("the file is binary, not source text",
                  "It may be a program, an archive or a document. Give the .cu file that you "
                  "edited, saved as plain text.");
  }
  if (without_bom(bytes).find_first_not_of(" \t\r\n") == kNowhere) {
    return refuse("the file is empty", "Check that you saved it, and that it is the right file.");
  }
  return std::nullopt;
}

SourceText::SourceText(std::string_view bytes)
    : text_(with_unix_lines(without_bom(bytes))),
      code_(code_of(text_)),
      words_(words_of(code_)),
      includes_(includes_of(text_, code_)) {}

bool SourceText::mentions(std::string_view word) const {
  return std::ranges::find(words_, word) != words_.end();
}

std::optional<int> SourceText::first_line_with(std::string_view word,
                                               std::string_view after) const {
  const auto start = std::ranges::find(words_, after);
  const auto found = std::find(start == words_.end() ? words_.begin() : start, words_.end(), word);
  if (found == words_.end()) return std::nullopt;
  return line_at(found->data() - code_.data());
}

int SourceText::line_at(std::size_t offset) const {
  return 1 + static_cast<int>(std::ranges::count(std::string_view(text_).substr(0, offset), '\n'));
}

}  // namespace clinic::compile
