// A walk over an Itanium mangled name. `__cxa_demangle` would spell out every substitution, which
// takes exponential time on a name that a submission is free to choose.
#include <algorithm>
#include <array>
#include <string_view>

#include "ptx/debug_info.hpp"
#include "ptx/lexer.hpp"
#include "ptx/limits.hpp"

namespace clinic::ptx {
namespace {

bool is_lower(char c) { return c >= 'a' && c <= 'z'; }

// On anything unexpected it runs to the end of the text, and the name comes out empty.
class NameReader {
 public:
  explicit NameReader(std::string_view mangled) : rest_(mangled) {}

  std::string_view name(std::size_t depth = 0) {
    if (depth > kDeepestNesting) return give_up();
    if (accept("Z")) {  // local to a function
      name(depth + 1);
      skip_group();
      return name(depth + 1);
    }
    if (!accept("N")) {
      accept("St");
      return component({});
    }
    while (accept("r") || accept("V") || accept("K") || accept("R") || accept("O")) {
    }
    std::string_view last;
    while (!accept("E")) {
      if (rest_.empty()) return {};
      last = component(last);
    }
    return last;
  }

 private:
  [[nodiscard]] char peek() const { return rest_.empty() ? '\0' : rest_[0]; }

  bool accept(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  std::string_view give_up() { return rest_ = {}; }

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) return give_up();
    const std::string_view front = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return front;
  }

  void skip_past(char c) {
    take(rest_.find(c));
    take(1);
  }

  std::string_view identifier() {
    std::size_t length = 0;
    while (is_digit(peek()) && length <= rest_.size()) {
      length = length * 10 + static_cast<std::size_t>(take(1)[0] - '0');
    }
    return take(length);
  }

  void skip_substitution() {
    if (is_lower(peek())) {
      take(1);
    } else {
      skip_past('_');
    }
  }

  // One part of a qualified name. What has no name of its own goes by `last`, the part before it.
  std::string_view component(std::string_view last) {
    accept("L");
    if (is_digit(peek())) return identifier();
    if (accept("cl")) return last == "lambda" ? last : "operator()";
    if (accept("Ul")) {
      skip_group();
      skip_past('_');
      return "lambda";
    }
    if (accept("I")) {
      skip_group();
    } else if (accept("S")) {
      skip_substitution();
    } else if (accept("B")) {
      identifier();
    } else if (peek() == 'C' || peek() == 'D') {  // a constructor or destructor
      take(2);
    } else if (!accept("M")) {
      return is_lower(peek()) && !take(2).empty() ? "operator" : give_up();
    }
    return last;
  }

  // What an `E` will close.
  bool accept_opening() {
    constexpr std::array kOpenings{"N", "I", "J", "X", "F", "Z", "L_Z", "Ul", "DT", "Dt"};
    return std::ranges::any_of(kOpenings, [&](const char* text) { return accept(text); });
  }

  // Past the `E` that ends a list of types or of template arguments.
  void skip_group() {
    for (std::size_t open = 1; open > 0 && !rest_.empty();) {
      if (is_digit(peek())) {
        identifier();
      } else if (accept("E")) {
        --open;
      } else if (accept("S") || accept("T") || accept("A") || accept("Dv")) {
        skip_substitution();
      } else if (accept_opening()) {
        ++open;
      } else if (accept("L")) {
        skip_literal();
      } else {
        take(1);
      }
    }
  }

  // Its type and then its value, which may look like the length of an identifier.
  void skip_literal() {
    if (accept("N")) {
      if (++open_literals_ > kDeepestNesting) give_up();
      while (!rest_.empty() && !accept("E")) component({});
      --open_literals_;
    } else if (is_digit(peek())) {
      identifier();
    } else if (accept("S")) {
      skip_substitution();
    }
    skip_past('E');
  }

  std::string_view rest_;
  std::size_t open_literals_ = 0;
};

}  // namespace

std::string plain_name(const std::string& ptx_name) {
  if (!ptx_name.starts_with("_Z")) return ptx_name;
  const std::string_view name = NameReader(std::string_view(ptx_name).substr(2)).name();
  return name.empty() ? ptx_name : std::string(name);
}

}  // namespace clinic::ptx
