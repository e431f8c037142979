#include "ptx/constant.hpp"

#include <bit>
#include <charconv>
#include <limits>
#include <optional>
#include <string>

namespace clinic::ptx {
namespace {

using Type = Constant::Type;

constexpr std::uint64_t kWarpSize = 32;

Constant truth(bool value) { return {Type::s64, value ? 1U : 0U}; }
Constant real(double value) { return {Type::f64, std::bit_cast<std::uint64_t>(value)}; }
std::int64_t as_signed(Constant value) { return static_cast<std::int64_t>(value.bits); }

template <class T, class... Base>
std::optional<T> whole_number(std::string_view text, Base... base) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<Constant> literal_value(std::string_view text) {
  const int prefix = text.size() > 2 && text[0] == '0' ? text[1] | 0x20 : 0;
  if (prefix == 'f' || prefix == 'd') {
    const auto bits = whole_number<std::uint64_t>(text.substr(2), 16);
    if (!bits || text.size() != (prefix == 'f' ? 10U : 18U)) return std::nullopt;
    return Constant{prefix == 'f' ? Type::f32 : Type::f64, *bits};
  }
  int base = text[0] == '0' ? 8 : 10;
  if (prefix == 'x' || prefix == 'b') {
    base = prefix == 'x' ? 16 : 2;
    text.remove_prefix(2);
  } else if (text.find_first_of(".eE") != std::string_view::npos) {
    const auto value = whole_number<double>(text);
    return value ? std::optional(real(*value)) : std::nullopt;
  }
  const bool marked = text.ends_with('U') || text.ends_with('u');
  if (marked) text.remove_suffix(1);
  const auto bits = whole_number<std::uint64_t>(text, base);
  if (!bits) return std::nullopt;
  return Constant{marked || *bits >> 63 != 0 ? Type::u64 : Type::s64, *bits};
}

Constant parse_literal(Lexer& lexer) {
  const std::string_view text = lexer.expect(Token::Kind::number, "a number");
  const auto value = literal_value(text);
  if (!value) lexer.reject(text, "is not a number that fits 64 bits");
  return *value;
}

// As in C; 0 for what is not a binary operator.
int precedence(const Token& token) {
  if (token.kind != Token::Kind::symbol) return 0;
  static constexpr std::pair<std::string_view, int> kLevels[] = {
      {"*", 10}, {"/", 10}, {"%", 10}, {"+", 9},  {"-", 9},  {"<<", 8},
      {">>", 8}, {"<", 7},  {">", 7},  {"<=", 7}, {">=", 7}, {"==", 6},
      {"!=", 6}, {"&", 5},  {"^", 4},  {"|", 3},  {"&&", 2}, {"||", 1}};
  for (const auto& [symbol, level] : kLevels) {
    if (symbol == token.text) return level;
  }
  return 0;
}

template <class T>
std::optional<Constant> compare(std::string_view op, T a, T b) {
  if (op == "<") return truth(a < b);
  if (op == ">") return truth(a > b);
  if (op == "<=") return truth(a <= b);
  if (op == ">=") return truth(a >= b);
  if (op == "==") return truth(a == b);
  if (op == "!=") return truth(a != b);
  return std::nullopt;
}

std::optional<Constant> apply_to_reals(std::string_view op, double a, double b) {
  if (op == "+") return real(a + b);
  if (op == "-") return real(a - b);
  if (op == "*") return real(a * b);
  if (op == "/" && b != 0) return real(a / b);
  return compare(op, a, b);
}

std::optional<Constant> divide(Type type, Constant a, Constant b) {
  if (b.bits == 0) return std::nullopt;
  if (type == Type::u64) return Constant{type, a.bits / b.bits};
  if (as_signed(b) == -1) return Constant{type, 0 - a.bits};
  return Constant{type, static_cast<std::uint64_t>(as_signed(a) / as_signed(b))};
}

std::optional<Constant> apply(std::string_view op, Constant a, Constant b) {
  if (!a.is_integer() || !b.is_integer()) return apply_to_reals(op, a.as_double(), b.as_double());
  const Type type = a.type == Type::u64 ? a.type : b.type;
  if (op == "+") return Constant{type, a.bits + b.bits};
  if (op == "-") return Constant{type, a.bits - b.bits};
  if (op == "*") return Constant{type, a.bits * b.bits};
  if (op == "/") return divide(type, a, b);
  // Unlike C's, PTX's remainder takes both operands as unsigned.
  if (op == "%" && b.bits != 0) return Constant{Type::s64, a.bits % b.bits};
  if (op == "&") return Constant{type, a.bits & b.bits};
  if (op == "|") return Constant{type, a.bits | b.bits};
  if (op == "^") return Constant{type, a.bits ^ b.bits};
  if (op == "&&") return truth(a.bits != 0 && b.bits != 0);
  if (op == "||") return truth(a.bits != 0 || b.bits != 0);
  const std::uint64_t shift = b.bits % 64;
  if (op == "<<") return Constant{a.type, a.bits << shift};
  if (op == ">>" && a.type == Type::u64) return Constant{a.type, a.bits >> shift};
  if (op == ">>") return Constant{a.type, static_cast<std::uint64_t>(as_signed(a) >> shift)};
  return type == Type::u64 ? compare(op, a.bits, b.bits) : compare(op, as_signed(a), as_signed(b));
}

Constant negate(Constant value) {
  if (value.is_integer()) return {value.type, 0 - value.bits};
  return {value.type, value.bits ^ (std::uint64_t{1} << (value.type == Type::f32 ? 31 : 63))};
}

Constant parse_conditional(Lexer& lexer, std::size_t depth);

std::uint64_t parse_integer_with(Constant (*parse)(Lexer&, std::size_t), Lexer& lexer,
                                 std::size_t depth) {
  const std::string_view start = lexer.peek().text;
  const Constant value = parse(lexer, depth);
  if (!value.is_integer()) lexer.fail(start, "expected an integer");
  return value.bits;
}

Constant parse_unary(Lexer& lexer, std::size_t depth) {
  lexer.check_depth(++depth);
  if (lexer.accept(kWarpSizeName)) return {Type::s64, kWarpSize};
  if (lexer.accept("+")) return parse_unary(lexer, depth);
  if (lexer.accept("-")) return negate(parse_unary(lexer, depth));
  if (lexer.accept("!")) return truth(parse_integer_with(parse_unary, lexer, depth) == 0);
  if (lexer.accept("~")) return {Type::u64, ~parse_integer_with(parse_unary, lexer, depth)};
  if (!lexer.accept("(")) return parse_literal(lexer);
  if (lexer.at(".s64") || lexer.at(".u64")) {
    const Type type = lexer.take() == ".s64" ? Type::s64 : Type::u64;
    lexer.expect(")");
    return {type, parse_integer_with(parse_unary, lexer, depth)};
  }
  const Constant value = parse_conditional(lexer, depth);
  lexer.expect(")");
  return value;
}

Constant parse_binary(Lexer& lexer, int above, std::size_t depth) {
  Constant left = parse_unary(lexer, depth);
  while (precedence(lexer.peek()) > above) {
    const int level = precedence(lexer.peek());
    const std::string_view op = lexer.take();
    const auto result = apply(op, left, parse_binary(lexer, level, depth + 1));
    if (!result) lexer.reject(op, "has no value for these operands");
    left = *result;
  }
  return left;
}

Constant parse_conditional(Lexer& lexer, std::size_t depth) {
  const Constant condition = parse_binary(lexer, 0, depth);
  if (!lexer.accept("?")) return condition;
  const Constant if_true = parse_conditional(lexer, depth + 1);
  lexer.expect(":");
  const Constant if_false = parse_conditional(lexer, depth + 1);
  return condition.bits != 0 ? if_true : if_false;
}

}  // namespace

double Constant::as_double() const {
  switch (type) {
    case Type::s64: return static_cast<double>(as_signed(*this));
    case Type::u64: return static_cast<double>(bits);
    case Type::f32: return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case Type::f64: break;
  }
  return std::bit_cast<double>(bits);
}

std::uint64_t Constant::real_bits(bool single) const {
  // A literal of the right width keeps its bits, a signalling NaN's too.
  if (type == (single ? Type::f32 : Type::f64)) return bits;
  if (single) return std::bit_cast<std::uint32_t>(static_cast<float>(as_double()));
  return std::bit_cast<std::uint64_t>(as_double());
}

Constant parse_constant(Lexer& lexer) { return parse_conditional(lexer, 0); }

std::uint64_t parse_integer(Lexer& lexer) {
  return parse_integer_with(parse_conditional, lexer, 0);
}

std::uint64_t parse_offset(Lexer& lexer) {
  return lexer.at("+") || lexer.at("-") ? parse_integer(lexer) : 0;
}

std::uint64_t parse_count(Lexer& lexer, std::uint64_t largest) {
  const std::string_view text = lexer.peek().text;
  const Constant value = parse_literal(lexer);
  if (!value.is_integer() || value.bits > largest) {
    lexer.reject(text, "is not an integer from 0 to " + std::to_string(largest));
  }
  return value.bits;
}

int parse_int(Lexer& lexer) {
  return static_cast<int>(parse_count(lexer, std::numeric_limits<int>::max()));
}

}  // namespace clinic::ptx
