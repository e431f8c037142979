// An instruction and its operands. Only the shape is checked, so any opcode parses, and an operand
// that `Operand` cannot describe becomes `other`.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "ptx/labels.hpp"
#include "ptx/lexer.hpp"
#include "ptx/module.hpp"
#include "ptx/scopes.hpp"

namespace clinic::ptx {

class InstructionParser {
 public:
  InstructionParser(Lexer& lexer, Scopes& scopes, Labels& labels)
      : lexer_(lexer), scopes_(scopes), labels_(labels) {}

  // What follows `@`.
  Operand parse_guard();
  // What follows the opcode, with the `;`.
  std::vector<Operand> parse_operands(std::string_view opcode);

 private:
  [[nodiscard]] bool name_follows() const;
  Operand parse_operand(std::size_t depth);
  Operand parse_primary(std::size_t depth);
  Operand parse_items(Operand::Kind kind, std::string_view close, std::size_t depth);
  Operand parse_address();
  Operand parse_name();
  Operand parse_variable(const Symbol& symbol);
  Operand register_operand(const Symbol& symbol, std::string_view suffix);
  Operand skip_rest();

  Lexer& lexer_;
  Scopes& scopes_;
  Labels& labels_;
  std::string_view mnemonic_;  // the opcode without its modifiers
  std::vector<Operand> operands_;
};

// Reads a function's body, from its `{` to its `}`. Its parameters are already in scope.
void parse_body(Lexer& lexer, Scopes& scopes, Module& module, Function& function);

}  // namespace clinic::ptx
