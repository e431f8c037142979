#include "ptx/parser.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "ptx/constant.hpp"
#include "ptx/declarations.hpp"
#include "ptx/instructions.hpp"
#include "ptx/lexer.hpp"
#include "ptx/scopes.hpp"

namespace clinic::ptx {
namespace {

using Kind = Operand::Kind;

class ModuleParser {
 public:
  explicit ModuleParser(std::string_view text) : lexer_(text) {}

  Module parse() && {
    while (!lexer_.at(Token::Kind::end)) {
      if (!lexer_.accept(";")) parse_directive();
    }
    if (!aliases_.empty()) apply_aliases();
    return std::move(module_);
  }

 private:
  void parse_directive() {
    bool is_extern = false;
    while (lexer_.at(".visible") || lexer_.at(".weak") || lexer_.at(".common") ||
           lexer_.at(".extern")) {
      is_extern |= lexer_.take() == ".extern";
    }
    const std::string_view directive = lexer_.expect(Token::Kind::directive, "a directive");
    if (directive == ".entry" || directive == ".func") {
      parse_function(directive == ".entry");
    } else if (const auto space = space_named(directive)) {
      parse_variables(lexer_, scopes_, *space, is_extern, module_.variables);
    } else if (directive == ".version" || directive == ".address_size") {
      lexer_.expect(Token::Kind::number, "a number");
    } else if (directive == ".target") {
      do {
        lexer_.expect(Token::Kind::word, "a target");
      } while (lexer_.accept(","));
    } else if (directive == ".file") {
      parse_file(lexer_, module_);
    } else if (directive == ".section") {
      lexer_.take();
      module_.debug_sections.append(lexer_.take_section(directive)).push_back('\n');
    } else if (directive == ".alias") {
      parse_alias();
    } else {
      lexer_.skip_statement(directive);
    }
  }

  void parse_function(bool is_kernel) {
    Function function{.is_kernel = is_kernel};
    if (lexer_.accept(".attribute")) lexer_.skip_group();
    std::vector<Declarator> results = parse_parameters();
    const std::string_view name = lexer_.expect(Token::Kind::word, "a function's name");
    function.name = name;
    const std::uint32_t index = declare_function(name);

    scopes_.open();
    function.results = declare_parameters(std::move(results), function);
    function.parameters = declare_parameters(parse_parameters(), function);
    parse_tuning(function);
    if (!lexer_.accept(";")) parse_body(lexer_, scopes_, module_, function);
    scopes_.close();

    Function& entry = module_.functions[index];
    if (entry.has_body && function.has_body) lexer_.reject(name, "is already defined");
    if (!entry.has_body) entry = std::move(function);
  }

  std::uint32_t declare_function(std::string_view name) {
    const auto index = static_cast<std::uint32_t>(module_.functions.size());
    if (!scopes_.declare(name, {.kind = Kind::function, .index = index})) {
      return function_named(name);
    }
    module_.functions.emplace_back();
    return index;
  }

  [[nodiscard]] std::uint32_t function_named(std::string_view name) const {
    const auto symbol = scopes_.find(name);
    if (!symbol || symbol->kind != Kind::function) lexer_.reject(name, "is not a function");
    return symbol->index;
  }

  std::vector<Declarator> parse_parameters() {
    std::vector<Declarator> parameters;
    if (!lexer_.accept("(") || lexer_.accept(")")) return parameters;
    do {
      lexer_.expect(".param");
      parameters.push_back(parse_declarator(lexer_, Space::param, parse_type(lexer_)));
    } while (lexer_.accept(","));
    lexer_.expect(")");
    return parameters;
  }

  std::vector<std::uint32_t> declare_parameters(std::vector<Declarator> parameters,
                                                Function& function) {
    std::vector<std::uint32_t> indices;
    for (Declarator& parameter : parameters) {
      const auto index = static_cast<std::uint32_t>(function.variables.size());
      const Symbol symbol{
          .kind = Kind::local_variable, .index = index, .element_size = parameter.element_size};
      if (!scopes_.declare(parameter.name, symbol) && parameter.name != "_") {
        lexer_.reject(parameter.name, "is already declared");
      }
      function.variables.push_back(std::move(parameter.variable));
      indices.push_back(index);
    }
    return indices;
  }

  // The directives between a function's parameters and its body.
  void parse_tuning(Function& function) {
    while (lexer_.at(Token::Kind::directive)) {
      const std::string_view directive = lexer_.take();
      if (directive == ".maxntid" || directive == ".reqntid") {
        const std::uint64_t threads = parse_thread_count();
        function.max_threads = std::min(threads, function.max_threads.value_or(threads));
      } else if (directive == ".pragma") {
        lexer_.skip_statement(directive);
      } else {
        while (lexer_.at(Token::Kind::number) || lexer_.at(",")) lexer_.take();
      }
    }
  }

  std::uint64_t parse_thread_count() {
    constexpr std::uint64_t kMost = std::numeric_limits<std::uint32_t>::max();
    std::uint64_t threads = 1;
    do {
      threads = std::min(threads * parse_count(lexer_, kMost), kMost);
    } while (lexer_.accept(","));
    return threads;
  }

  void parse_alias() {
    const std::uint32_t alias = function_named(lexer_.expect(Token::Kind::word, "a function"));
    lexer_.expect(",");
    aliases_[alias] = function_named(lexer_.expect(Token::Kind::word, "a function"));
    lexer_.expect(";");
  }

  // Last of all, because an alias may be used before `.alias` says what it stands for.
  void apply_aliases() {
    for (Function& function : module_.functions) {
      apply_aliases(function.variables);
      for (Instruction& instruction : function.instructions) {
        for (Operand& operand : instruction.operands) apply_aliases(operand);
      }
    }
    apply_aliases(module_.variables);
  }

  void apply_aliases(std::vector<Variable>& variables) const {
    for (Variable& variable : variables) {
      for (Relocation& relocation : variable.relocations) apply_aliases(relocation.target);
    }
  }

  void apply_aliases(Operand& operand) const {
    for (Operand& item : operand.items) apply_aliases(item);
    if (operand.kind != Kind::function) return;
    const auto alias = aliases_.find(operand.index);
    if (alias != aliases_.end()) operand.index = alias->second;
  }

  Lexer lexer_;
  Scopes scopes_;
  Module module_;
  std::map<std::uint32_t, std::uint32_t> aliases_;
};

}  // namespace

Module parse(std::string_view text) { return ModuleParser(text).parse(); }

}  // namespace clinic::ptx
