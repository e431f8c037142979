#include "ptx/lexer.hpp"

#include <algorithm>
#include <array>

#include "ptx/limits.hpp"
#include "ptx/parser.hpp"
#include "support/text.hpp"

namespace clinic::ptx {
namespace {

constexpr auto kNameCharacters = [] {
  std::array<bool, 256> table{};
  for (int c = 'a'; c <= 'z'; ++c) table[c] = table[c - 'a' + 'A'] = true;
  for (int c = '0'; c <= '9'; ++c) table[c] = true;
  table['_'] = table['$'] = true;
  return table;
}();

bool in_name(char c) { return kNameCharacters[static_cast<unsigned char>(c)]; }

bool is_double_symbol(char first, char second) {
  if (second == '=') return first == '<' || first == '>' || first == '=' || first == '!';
  return second == first && (first == '<' || first == '>' || first == '&' || first == '|');
}

std::string in_backticks(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  return "`" + support::printable(text.substr(0, kLongest)) +
         (text.size() > kLongest ? "...`" : "`");
}

}  // namespace

Lexer::Lexer(std::string_view text)
    : text_(text), allowance_(kFreeExpansion + kExpansionPerByte * text.size()) {
  if (text.size() > kLargestText) {
    fail(text, "the text is longer than " + std::to_string(kLargestText >> 20) + " MB");
  }
  // NVRTC counts the terminator in the size that it reports.
  if (text_.ends_with('\0')) text_.remove_suffix(1);
  advance();
}

std::string_view Lexer::take() {
  const std::string_view taken = token_.text;
  advance();
  return taken;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) expected(in_backticks(text));
}

std::string_view Lexer::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind)) expected(what);
  return take();
}

void Lexer::skip_group() {
  std::size_t open = 0;
  do {
    if (at(Token::Kind::end)) expected(open > 0 ? "a closing bracket" : "`;`");
    if (at("(") || at("[") || at("{")) {
      ++open;
    } else if (at(")") || at("]") || at("}")) {
      if (open == 0) expected("`;`");
      --open;
    }
    advance();
  } while (open > 0);
}

void Lexer::skip_statement(std::string_view first) {
  std::size_t from = offset_of(first);
  while (!at(Token::Kind::end) && !at("}") && !accept(";")) {
    const std::size_t here = offset_of(token_.text);
    if (text_.substr(from, here - from).find('\n') != std::string_view::npos) return;
    from = here;
    skip_group();
  }
}

std::string_view Lexer::take_section(std::string_view first) {
  if (!at("{")) expected("`{`");
  while (true) {
    const std::size_t brace = text_.find('}', next_);
    if (brace == std::string_view::npos) fail(first, "expected a `}` to close this section");
    std::string_view line = text_.substr(next_, brace - next_);
    line.remove_prefix(line.rfind('\n') + 1);
    next_ = brace + 1;
    if (line.find("//") == std::string_view::npos) break;
    next_ = text_.find('\n', next_);
  }
  const std::string_view section = text_.substr(offset_of(first), next_ - offset_of(first));
  advance();
  return section;
}

void Lexer::charge(std::uint64_t bytes) {
  if (bytes > allowance_) fail(token_.text, "initialisers and label tables expand too far");
  allowance_ -= bytes;
}

void Lexer::check_depth(std::size_t depth) const {
  if (depth <= kDeepestNesting) return;
  fail(token_.text, "nesting is deeper than " + std::to_string(kDeepestNesting) + " levels");
}

void Lexer::expected(std::string_view what) const {
  const std::string found = at(Token::Kind::end) ? "the end" : in_backticks(token_.text);
  fail(token_.text, "expected " + std::string(what) + ", found " + found);
}

void Lexer::fail(std::string_view place, std::string_view message) const {
  const auto line = 1 + std::ranges::count(text_.substr(0, offset_of(place)), '\n');
  throw ParseError("PTX line " + std::to_string(line) + ": " + std::string(message));
}

void Lexer::reject(std::string_view name, std::string_view complaint) const {
  fail(name, in_backticks(name).append(" ").append(complaint));
}

std::size_t Lexer::offset_of(std::string_view part) const {
  return static_cast<std::size_t>(part.data() - text_.data());
}

std::size_t Lexer::end_of_name(std::size_t i, bool with_suffixes) const {
  while (true) {
    while (in_name(char_at(i))) ++i;
    if (with_suffixes && char_at(i) == '.' && in_name(char_at(i + 1))) {
      i += 1;
    } else if (char_at(i) == ':' && char_at(i + 1) == ':' && in_name(char_at(i + 2))) {
      i += 2;
    } else {
      return i;
    }
  }
}

std::size_t Lexer::end_of_number(std::size_t start) const {
  std::size_t i = start;
  while (is_digit(char_at(i)) || char_at(i) == '.') ++i;
  const bool exponent = char_at(i) == 'e' || char_at(i) == 'E';
  if (exponent && (char_at(i + 1) == '-' || char_at(i + 1) == '+')) i += 2;
  while (in_name(char_at(i))) ++i;
  return i;
}

std::size_t Lexer::end_of_string(std::size_t start) const {
  for (std::size_t i = start + 1; i < text_.size() && text_[i] != '\n'; ++i) {
    if (text_[i] == '"') return i + 1;
    if (text_[i] == '\\') ++i;
  }
  fail(text_.substr(start), "expected a `\"` to close this string");
}

void Lexer::skip_blanks() {
  while (true) {
    const char c = char_at(next_);
    if (c == ' ' || (c >= '\t' && c <= '\r')) {
      ++next_;
    } else if (c == '/' && char_at(next_ + 1) == '/') {
      next_ = std::min(text_.find('\n', next_), text_.size());
    } else if (c == '/' && char_at(next_ + 1) == '*') {
      const std::size_t close = text_.find("*/", next_ + 2);
      if (close == std::string_view::npos) {
        fail(text_.substr(next_), "expected a `*/` to close this comment");
      }
      next_ = close + 2;
    } else {
      return;
    }
  }
}

void Lexer::advance() {
  skip_blanks();
  const std::size_t start = next_;
  const char first = char_at(start);
  const char second = char_at(start + 1);
  if (start == text_.size()) {
    token_.kind = Token::Kind::end;
  } else if (is_digit(first) || (first == '.' && is_digit(second))) {
    token_.kind = Token::Kind::number;
    next_ = end_of_number(start);
  } else if (in_name(first) || (first == '%' && in_name(second))) {
    token_.kind = Token::Kind::word;
    next_ = end_of_name(start + 1, true);
  } else if (first == '.' && in_name(second)) {
    token_.kind = Token::Kind::directive;
    next_ = end_of_name(start + 1, false);
  } else if (first == '"') {
    token_.kind = Token::Kind::string;
    next_ = end_of_string(start);
  } else {
    token_.kind = Token::Kind::symbol;
    next_ += is_double_symbol(first, second) ? 2 : 1;
  }
  token_.text = {text_.data() + start, next_ - start};
}

std::string unquote(std::string_view token) {
  const std::string_view text = token.substr(1, token.size() - 2);
  const auto is_octal = [&](std::size_t i) {
    return i < text.size() && text[i] >= '0' && text[i] <= '7';
  };
  std::string value;
  for (std::size_t i = 0; i < text.size();) {
    if (text[i] == '\\' && is_octal(++i)) {
      int code = 0;
      for (const std::size_t end = i + 3; i < end && is_octal(i); ++i) {
        code = code * 8 + (text[i] - '0');
      }
      value += static_cast<char>(code);
    } else {
      value += text[i++];
    }
  }
  return value;
}

}  // namespace clinic::ptx
