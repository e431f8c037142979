// A student's file as text. Scanning it serves only to word messages and to skip headers that it
// cannot need; whether it is right is for the compiler to say.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "check/finding.hpp"

namespace clinic::compile {

inline constexpr std::size_t kNowhere = std::string_view::npos;

// Why these bytes are no source file, if they are none.
std::optional<check::Finding> refusal_of(std::string_view bytes);

struct Include {
  std::string name;
  int line = 0;
  bool angled = false;
};

class SourceText {
 public:
  explicit SourceText(std::string_view bytes);

  // No byte order mark; every line ends in LF.
  [[nodiscard]] const std::string& text() const { return text_; }
  // The same, with comments and literals turned to spaces.
  [[nodiscard]] const std::string& code() const { return code_; }
  // The identifiers, in order, as views into `code()`.
  [[nodiscard]] const std::vector<std::string_view>& words() const { return words_; }
  [[nodiscard]] const std::vector<Include>& includes() const { return includes_; }

  // All that comes before the first code.
  [[nodiscard]] std::string_view opening_comment() const {
    return std::string_view(text_).substr(0, code_.find_first_not_of(" \t\n"));
  }

  [[nodiscard]] bool mentions(std::string_view word) const;
  [[nodiscard]] std::optional<int> first_line_with(std::string_view word,
                                                   std::string_view after = {}) const;
  [[nodiscard]] int line_at(std::size_t offset) const;
  [[nodiscard]] int line_count() const { return line_at(text_.size()) - 1; }

  SourceText(const SourceText&) = delete;
  SourceText& operator=(const SourceText&) = delete;

 private:
  std::string text_;
  std::string code_;
  std::vector<std::string_view> words_;
  std::vector<Include> includes_;
};

}  // namespace clinic::compile
