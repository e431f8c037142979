#include "ptx/declarations.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <utility>

#include "ptx/constant.hpp"
#include "ptx/limits.hpp"

namespace clinic::ptx {
namespace {

using Kind = Operand::Kind;

// 0 for what is not a scalar type.
std::uint32_t scalar_size(std::string_view directive) {
  static constexpr std::array<std::pair<std::string_view, std::uint32_t>, 21> kSizes{{
      {".b32", 4}, {".b64", 8},  {".pred", 1}, {".b8", 1},    {".b16", 2},  {".b128", 16},
      {".u8", 1},  {".u16", 2},  {".u32", 4},  {".u64", 8},   {".s8", 1},   {".s16", 2},
      {".s32", 4}, {".s64", 8},  {".f16", 2},  {".f16x2", 4}, {".bf16", 2}, {".bf16x2", 4},
      {".f32", 4}, {".tf32", 4}, {".f64", 8},
  }};
  for (const auto& [name, size] : kSizes) {
    if (name == directive) return size;
  }
  return 0;
}

std::uint32_t parse_alignment(Lexer& lexer) {
  const std::string_view text = lexer.peek().text;
  const std::uint64_t alignment = parse_count(lexer, kLargestAlignment);
  if (!std::has_single_bit(alignment)) lexer.reject(text, "is not a power of two");
  return static_cast<std::uint32_t>(alignment);
}

// The variable's place in `variables`. An `.extern` declaration and its definition share one.
std::uint32_t declare_variable(Lexer& lexer, Scopes& scopes, const Declarator& declarator,
                               std::vector<Variable>& variables) {
  const Kind kind = scopes.depth() == 0 ? Kind::module_variable : Kind::local_variable;
  const auto index = static_cast<std::uint32_t>(variables.size());
  const Symbol symbol{.kind = kind, .index = index, .element_size = declarator.element_size};
  if (scopes.declare(declarator.name, symbol)) {
    variables.push_back(declarator.variable);
    return index;
  }
  const auto earlier = scopes.find(declarator.name);
  if (!earlier || earlier->kind != kind ||
      !(variables[earlier->index].is_extern || declarator.variable.is_extern)) {
    lexer.reject(declarator.name, "is already declared");
  }
  return earlier->index;
}

}  // namespace

std::optional<Space> space_named(std::string_view directive) {
  if (directive == ".param") return Space::param;
  if (directive == ".local") return Space::local;
  if (directive == ".shared" || directive == ".shared::cta") return Space::shared;
  if (directive == ".global") return Space::global;
  if (directive == ".const") return Space::constant;
  return std::nullopt;
}

DeclaredType parse_type(Lexer& lexer) {
  DeclaredType type;
  std::uint32_t alignment = 0;
  bool is_pointer = false;
  while (lexer.at(Token::Kind::directive)) {
    const std::string_view directive = lexer.take();
    if (const std::uint32_t size = scalar_size(directive); size != 0) {
      type.scalar_size = size;
      type.is_float = directive == ".f32" || directive == ".f64";
    } else if (directive == ".align") {
      // After `.ptr` it speaks of what the parameter points to.
      const std::uint32_t stated = parse_alignment(lexer);
      if (!is_pointer) alignment = stated;
    } else if (directive == ".v2" || directive == ".v4" || directive == ".v8") {
      type.components = static_cast<std::uint32_t>(directive[2] - '0');
    } else if (directive == ".texref" || directive == ".surfref" || directive == ".samplerref") {
      type.scalar_size = 8;
      type.is_opaque = true;
    } else if (directive == ".ptr") {
      is_pointer = true;
    } else if (lexer.at("(")) {
      lexer.skip_group();
    }
  }
  if (type.scalar_size == 0) lexer.expected("a type such as `.b32`");
  type.alignment = alignment != 0 ? alignment : type.scalar_size * type.components;
  return type;
}

Declarator parse_declarator(Lexer& lexer, Space space, const DeclaredType& type) {
  Declarator declarator{.name = lexer.expect(Token::Kind::word, "a name"),
                        .element_size = type.scalar_size * type.components};
  std::uint64_t size = declarator.element_size;
  while (lexer.accept("[")) {
    const std::uint64_t extent = lexer.at("]") ? 0 : parse_integer(lexer);
    if (extent == 0 && !declarator.extents.empty()) lexer.expected("an extent above 0");
    if (extent > kLargestVariable / size) lexer.reject(declarator.name, "is too large");
    size *= std::max<std::uint64_t>(extent, 1);
    declarator.extents.push_back(extent);
    lexer.check_depth(declarator.extents.size());
    lexer.expect("]");
  }
  const bool unsized = !declarator.extents.empty() && declarator.extents[0] == 0;
  declarator.variable = {.name = std::string(declarator.name),
                         .space = space,
                         .size = unsized ? 0 : size,
                         .alignment = type.alignment};
  return declarator;
}

void parse_file(Lexer& lexer, Module& module) {
  std::string& path = module.files[parse_int(lexer)];
  path = unquote(lexer.expect(Token::Kind::string, "a file's name in quotes"));
  while (lexer.accept(",")) lexer.expect(Token::Kind::number, "a timestamp or size");
}

void parse_registers(Lexer& lexer, Scopes& scopes) {
  const Symbol symbol{.kind = Kind::reg, .components = parse_type(lexer).components};
  do {
    const std::string_view name = lexer.expect(Token::Kind::word, "a register's name");
    bool is_new = false;
    if (lexer.accept("<")) {
      const auto count = static_cast<std::uint32_t>(parse_count(lexer, kLargestRange));
      lexer.expect(">");
      is_new = scopes.declare_range(name, count, symbol);
    } else {
      is_new = scopes.declare(name, symbol);
    }
    if (!is_new) lexer.reject(name, "is already declared");
  } while (lexer.accept(","));
  lexer.expect(";");
}

void parse_variables(Lexer& lexer, Scopes& scopes, Space space, bool is_extern,
                     std::vector<Variable>& variables) {
  const DeclaredType type = parse_type(lexer);
  do {
    Declarator declarator = parse_declarator(lexer, space, type);
    if (type.is_opaque) {
      scopes.declare(declarator.name, {.kind = Kind::other});
      if (lexer.accept("=")) lexer.skip_group();
      continue;
    }
    declarator.variable.is_extern = is_extern;
    // Declared first, because an initialiser may hold the variable's own address.
    const std::uint32_t index = declare_variable(lexer, scopes, declarator, variables);
    if (lexer.accept("=")) parse_initialiser(lexer, scopes, type, declarator);
    if (!is_extern) variables[index] = std::move(declarator.variable);
  } while (lexer.accept(","));
  lexer.expect(";");
}

}  // namespace clinic::ptx
