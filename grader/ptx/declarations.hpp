// The parts of a declaration that are the same in a module, a parameter list and a body.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"
#include "ptx/scopes.hpp"

namespace clinic::ptx {

// What stands between the state space and the names: `.align 8 .v2 .f32`.
struct DeclaredType {
  std::uint32_t scalar_size = 0;
  std::uint32_t components = 1;
  std::uint32_t alignment = 1;
  bool is_float = false;
  bool is_opaque = false;  // a texture, surface or sampler
};

struct Declarator {
  std::string_view name;
  std::uint32_t element_size = 0;
  std::vector<std::uint64_t> extents;
  Variable variable;
};

std::optional<Space> space_named(std::string_view directive);

DeclaredType parse_type(Lexer& lexer);

// `name` or `name[2][3]`.
Declarator parse_declarator(Lexer& lexer, Space space, const DeclaredType& type);

// Reads what follows `=` into the variable's bytes and relocations, and gives `name[]` its size.
void parse_initialiser(Lexer& lexer, const Scopes& scopes, const DeclaredType& type,
                       Declarator& declarator);

// What follows `.file`.
void parse_file(Lexer& lexer, Module& module);

// What follows `.reg`, with the `;`.
void parse_registers(Lexer& lexer, Scopes& scopes);

// What follows the state space, with the `;`. `variables` are the module's if no scope is open, and
// else the function's.
void parse_variables(Lexer& lexer, Scopes& scopes, Space space, bool is_extern,
                     std::vector<Variable>& variables);

}  // namespace clinic::ptx
