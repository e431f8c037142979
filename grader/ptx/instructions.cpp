#include "ptx/instructions.hpp"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>

#include "ptx/constant.hpp"

namespace clinic::ptx {
namespace {

using Kind = Operand::Kind;

bool is_variable(Kind kind) {
  return kind == Kind::local_variable || kind == Kind::module_variable;
}

Operand address_of(Operand base, std::uint64_t offset) {
  Operand address{.kind = Kind::address, .bits = offset};
  address.items.push_back(std::move(base));
  return address;
}

Operand constant_operand(Constant value) {
  if (value.is_integer()) return {.kind = Kind::integer, .bits = value.bits};
  return {.kind = value.type == Constant::Type::f32 ? Kind::float32 : Kind::float64,
          .bits = value.bits};
}

// "%v.x" gives "%v" and ".x".
std::pair<std::string_view, std::string_view> split_suffix(std::string_view word) {
  const auto dot = static_cast<std::size_t>(std::ranges::find(word, '.') - word.begin());
  return {word.substr(0, dot), word.substr(dot)};
}

}  // namespace

Operand InstructionParser::parse_guard() {
  const bool negated = lexer_.accept("!");
  const std::string_view name = lexer_.expect(Token::Kind::word, "a predicate");
  const auto symbol = scopes_.find(name);
  if (!symbol || symbol->kind != Kind::reg) lexer_.reject(name, "is not a declared register");
  return {.kind = Kind::reg, .negated = negated, .index = scopes_.register_number(*symbol, 0)};
}

std::vector<Operand> InstructionParser::parse_operands(std::string_view opcode) {
  mnemonic_ = split_suffix(opcode).first;
  operands_.clear();
  if (!lexer_.at(";")) {
    do {
      operands_.push_back(parse_operand(0));
    } while (lexer_.accept(","));
  }
  lexer_.expect(";");
  // Gathered apart so that each instruction allocates once.
  return {std::make_move_iterator(operands_.begin()), std::make_move_iterator(operands_.end())};
}

bool InstructionParser::name_follows() const {
  Lexer ahead = lexer_;
  ahead.take();
  return ahead.at_name();
}

Operand InstructionParser::parse_operand(std::size_t depth) {
  lexer_.check_depth(depth);
  Operand operand = parse_primary(depth);
  if (lexer_.accept("|")) {
    Operand pair{.kind = Kind::pair};
    pair.items.push_back(std::move(operand));
    pair.items.push_back(parse_primary(depth));
    return pair;
  }
  // Such as `%r1+4` and `[%rd1].unified`.
  if (lexer_.at("+") || lexer_.at("-") || lexer_.at(".unified")) return skip_rest();
  return operand;
}

Operand InstructionParser::parse_primary(std::size_t depth) {
  if (lexer_.at_name()) return parse_name();
  if (lexer_.accept("[")) return parse_address();
  if (lexer_.accept("{")) return parse_items(Kind::vector, "}", depth);
  if (mnemonic_ == "call" && lexer_.accept("(")) return parse_items(Kind::list, ")", depth);
  if ((lexer_.at("!") || lexer_.at("-")) && name_follows()) {
    const bool logical = lexer_.take() == "!";
    Operand operand = parse_name();
    if (!logical || operand.kind != Kind::reg) return {};
    operand.negated = true;
    return operand;
  }
  if (lexer_.at(",") || lexer_.at(";") || lexer_.at("}") || lexer_.at(Token::Kind::end)) {
    lexer_.expected("an operand");
  }
  return constant_operand(parse_constant(lexer_));
}

Operand InstructionParser::parse_items(Kind kind, std::string_view close, std::size_t depth) {
  Operand group{.kind = kind};
  if (lexer_.accept(close)) return group;
  do {
    group.items.push_back(parse_operand(depth + 1));
  } while (lexer_.accept(","));
  lexer_.expect(close);
  return group;
}

Operand InstructionParser::parse_address() {
  Operand base;
  if (lexer_.at_name()) {
    const std::string_view word = lexer_.take();
    const auto [name, suffix] = split_suffix(word);
    const auto symbol = scopes_.find(name);
    if (!symbol) lexer_.reject(word, "is not declared");
    base = symbol->kind == Kind::reg ? register_operand(*symbol, suffix)
                                     : Operand{.kind = symbol->kind, .index = symbol->index};
  } else {
    base = {.kind = Kind::integer, .bits = parse_integer(lexer_)};
  }
  const std::uint64_t offset = parse_offset(lexer_);
  if (lexer_.at(",")) {  // a texture or a tensor, and its coordinates
    while (!lexer_.accept("]")) lexer_.skip_group();
    return {};
  }
  lexer_.expect("]");
  if (base.kind != Kind::reg && base.kind != Kind::integer && !is_variable(base.kind)) return {};
  return address_of(std::move(base), offset);
}

Operand InstructionParser::parse_name() {
  const std::string_view word = lexer_.take();
  if (word == "_") return {.kind = Kind::sink};
  // A label may share its name with a kernel or a variable.
  if (mnemonic_ == "bra") return labels_.use(word);
  const auto [name, suffix] = split_suffix(word);
  const auto symbol = scopes_.find(name);
  if (!symbol) {
    if (name.starts_with('%') && scopes_.is_past_range(name)) {
      lexer_.reject(name, "is not declared");
    }
    return labels_.use(word);
  }
  if (symbol->kind == Kind::reg) return register_operand(*symbol, suffix);
  if (!suffix.empty() || symbol->kind == Kind::other) return {.name = std::string(word)};
  if (is_variable(symbol->kind)) return parse_variable(*symbol);
  return {.kind = Kind::function, .index = symbol->index};
}

Operand InstructionParser::parse_variable(const Symbol& symbol) {
  Operand variable{.kind = symbol.kind, .index = symbol.index};
  if (!lexer_.at("[")) {
    variable.bits = parse_offset(lexer_);
    return variable;
  }
  if (name_follows()) return skip_rest();
  // `a[2]` is an element's address to `mov` and `cvta`, and the element itself to the others.
  lexer_.take();
  const std::uint64_t offset = parse_integer(lexer_) * symbol.element_size;
  lexer_.expect("]");
  if (mnemonic_ != "mov" && mnemonic_ != "cvta") return address_of(std::move(variable), offset);
  variable.bits = offset;
  return variable;
}

Operand InstructionParser::register_operand(const Symbol& symbol, std::string_view suffix) {
  const auto component = [&](std::size_t i) {
    return Operand{.kind = Kind::reg,
                   .index = scopes_.register_number(symbol, static_cast<std::uint32_t>(i))};
  };
  if (symbol.components == 1) return suffix.empty() ? component(0) : Operand{};
  if (suffix.empty()) {
    Operand vector{.kind = Kind::vector};
    for (std::size_t i = 0; i < symbol.components; ++i) vector.items.push_back(component(i));
    return vector;
  }
  const std::size_t place = std::string_view("xyzwrgba").find(suffix[1]);
  const bool known = suffix.size() == 2 && place != std::string_view::npos;
  return known && place % 4 < symbol.components ? component(place % 4) : Operand{};
}

Operand InstructionParser::skip_rest() {
  while (!lexer_.at(",") && !lexer_.at(";") && !lexer_.at("}") && !lexer_.at(")")) {
    lexer_.skip_group();
  }
  return {};
}

}  // namespace clinic::ptx
