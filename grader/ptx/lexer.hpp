// PTX tokens, one at a time. Tokens are views of the text, and a line number is worked out only for
// an error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace clinic::ptx {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

// The one name that is a constant.
constexpr std::string_view kWarpSizeName = "WARP_SZ";

struct Token {
  enum class Kind {
    end,
    word,       // with any suffixes: "ld.shared::cta.u32", "%tid.x", "$L__BB0_1"
    directive,  // one at a time, so ".reg.b32" is two
    number,
    string,  // with its quotes
    symbol,
  };
  Kind kind = Kind::end;
  std::string_view text;
};

// Every failure is a `ParseError`.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  [[nodiscard]] const Token& peek() const { return token_; }
  [[nodiscard]] bool at(Token::Kind kind) const { return token_.kind == kind; }
  [[nodiscard]] bool at(std::string_view text) const { return token_.text == text; }
  [[nodiscard]] bool at_name() const { return at(Token::Kind::word) && !at(kWarpSizeName); }

  std::string_view take();
  bool accept(std::string_view text) {
    if (!at(text)) return false;
    take();
    return true;
  }
  void expect(std::string_view text);
  std::string_view expect(Token::Kind kind, std::string_view what);

  // Past the current token and, if it opens a bracket, all up to the one that closes it.
  void skip_group();
  // Past the rest of the statement that `first` began: up to its `;` or the end of its line.
  void skip_statement(std::string_view first);
  // From `first` to the `}` that closes the current `{`, without reading the tokens between.
  std::string_view take_section(std::string_view first);

  // Accounts for memory that is out of proportion to the text that asks for it.
  void charge(std::uint64_t bytes);
  void check_depth(std::size_t depth) const;

  [[noreturn]] void expected(std::string_view what) const;
  // `place` is a part of the text.
  [[noreturn]] void fail(std::string_view place, std::string_view message) const;
  // "`name` complaint"
  [[noreturn]] void reject(std::string_view name, std::string_view complaint) const;

 private:
  [[nodiscard]] char char_at(std::size_t i) const { return i < text_.size() ? text_[i] : '\0'; }
  [[nodiscard]] std::size_t offset_of(std::string_view part) const;
  [[nodiscard]] std::size_t end_of_name(std::size_t i, bool with_suffixes) const;
  [[nodiscard]] std::size_t end_of_number(std::size_t start) const;
  [[nodiscard]] std::size_t end_of_string(std::size_t start) const;
  void skip_blanks();
  void advance();

  std::string_view text_;
  std::size_t next_ = 0;
  Token token_;
  std::uint64_t allowance_;
};

// A string token's value.
std::string unquote(std::string_view token);

}  // namespace clinic::ptx
