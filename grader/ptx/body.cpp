#include <array>
#include <utility>

#include "ptx/constant.hpp"
#include "ptx/declarations.hpp"
#include "ptx/instructions.hpp"
#include "ptx/labels.hpp"

namespace clinic::ptx {
namespace {

using Position = std::array<int, 3>;  // file, line and column

Position parse_position(Lexer& lexer) {
  const int file = parse_int(lexer);
  const int line = parse_int(lexer);
  return {file, line, lexer.at(Token::Kind::number) ? parse_int(lexer) : 0};
}

class BodyParser {
 public:
  BodyParser(Lexer& lexer, Scopes& scopes, Module& module, Function& function)
      : lexer_(lexer), scopes_(scopes), module_(module), function_(function) {}

  void parse() {
    const std::size_t outside = scopes_.depth();
    if (!lexer_.at("{")) lexer_.expected("`{` or `;`");
    do {
      parse_statement();
    } while (scopes_.depth() > outside);
    for (Instruction& instruction : function_.instructions) labels_.resolve(instruction.operands);
    function_.register_count = scopes_.take_register_count();
    function_.has_body = true;
  }

 private:
  void parse_statement() {
    if (lexer_.at(Token::Kind::word)) {
      const std::string_view word = lexer_.take();
      if (lexer_.accept(":")) return parse_label(word);
      parse_instruction(word, std::nullopt);
    } else if (lexer_.at(Token::Kind::directive)) {
      parse_directive();
    } else if (lexer_.accept("@")) {
      Operand guard = instructions_.parse_guard();
      parse_instruction(lexer_.expect(Token::Kind::word, "an opcode"), std::move(guard));
    } else if (lexer_.accept("{")) {
      lexer_.check_depth(scopes_.depth());
      scopes_.open();
      labels_.open_scope();
    } else if (lexer_.accept("}")) {
      scopes_.close();
      labels_.close_scope();
    } else if (!lexer_.accept(";")) {
      lexer_.expected("an instruction or `}`");
    }
  }

  void parse_instruction(std::string_view opcode, std::optional<Operand> guard) {
    Instruction& instruction = function_.instructions.emplace_back();
    instruction.opcode = opcode;
    // ptxas allows blanks between an opcode's modifiers.
    while (lexer_.at(Token::Kind::directive)) instruction.opcode += lexer_.take();
    instruction.guard = std::move(guard);
    instruction.operands = instructions_.parse_operands(opcode);
    instruction.location = location_;
    instruction.follows_pragma = std::exchange(after_pragma_, false);
  }

  void parse_label(std::string_view name) {
    if (lexer_.accept(".branchtargets")) {
      labels_.parse_table(name);
    } else if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
      while (!lexer_.accept(";")) lexer_.skip_group();
      labels_.define_other(name);
    } else {
      labels_.define(name, static_cast<std::uint32_t>(function_.instructions.size()));
    }
  }

  void parse_directive() {
    const bool is_extern = lexer_.accept(".extern");
    const std::string_view directive = lexer_.expect(Token::Kind::directive, "a state space");
    if (directive == ".loc") {
      parse_loc();
    } else if (directive == ".reg") {
      parse_registers(lexer_, scopes_);
    } else if (const auto space = space_named(directive)) {
      parse_variables(lexer_, scopes_, *space, is_extern, function_.variables);
    } else if (directive == ".file") {
      parse_file(lexer_, module_);
    } else {
      after_pragma_ |= directive == ".pragma";
      lexer_.skip_statement(directive);
    }
  }

  void parse_loc() {
    const Position position = parse_position(lexer_);
    location_ = {.file = position[0], .line = position[1]};
    while (lexer_.accept(",")) {
      if (lexer_.accept("function_name")) {
        lexer_.take();
        parse_offset(lexer_);
        continue;
      }
      lexer_.expect("inlined_at");
      const Position caller = parse_position(lexer_);
      location_.inlined_at = module_.call_sites.size();
      module_.call_sites.push_back({caller[0], caller[1], inlined_at_[caller]});
    }
    inlined_at_[position] = location_.inlined_at;
  }

  Lexer& lexer_;
  Scopes& scopes_;
  Module& module_;
  Function& function_;
  Labels labels_{lexer_};
  InstructionParser instructions_{lexer_, scopes_, labels_};
  bool after_pragma_ = false;
  Location location_;  // of the last `.loc`
  // `inlined_at` names only the position of an earlier `.loc`, which may be inlined in its turn.
  std::map<Position, std::uint32_t> inlined_at_;
};

}  // namespace

void parse_body(Lexer& lexer, Scopes& scopes, Module& module, Function& function) {
  BodyParser(lexer, scopes, module, function).parse();
}

}  // namespace clinic::ptx
