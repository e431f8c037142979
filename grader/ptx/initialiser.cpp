// What follows the `=` of a variable's declaration.
#include <algorithm>
#include <bit>

#include "ptx/constant.hpp"
#include "ptx/declarations.hpp"
#include "ptx/limits.hpp"

namespace clinic::ptx {
namespace {

class InitialiserParser {
 public:
  InitialiserParser(Lexer& lexer, const Scopes& scopes, const DeclaredType& type,
                    Declarator& declarator)
      : lexer_(lexer),
        scopes_(scopes),
        type_(type),
        name_(declarator.name),
        extents_(declarator.extents),
        variable_(declarator.variable) {
    if (type.components > 1) extents_.push_back(type.components);
    strides_.resize(extents_.size(), type.scalar_size);
    for (std::size_t i = extents_.size(); i > 1; --i) {
      strides_[i - 2] = strides_[i - 1] * extents_[i - 1];
    }
  }

  void parse() {
    if (extents_.empty()) return parse_scalar(0);
    const bool unsized = extents_[0] == 0;
    const std::uint64_t end = parse_list(0, 0, unsized ? kLargestVariable : variable_.size);
    if (unsized) variable_.size = (end + strides_[0] - 1) / strides_[0] * strides_[0];
  }

 private:
  // Returns the offset after the last item. Inner braces may be left out, as in C.
  std::uint64_t parse_list(std::size_t level, std::uint64_t offset, std::uint64_t end) {
    lexer_.expect("{");
    if (lexer_.accept("}")) return offset;
    do {
      const bool is_row = lexer_.at("{") && level + 1 < extents_.size();
      const std::uint64_t size = is_row ? strides_[level] : type_.scalar_size;
      if (size > end - offset) lexer_.reject(name_, "has more initial values than elements");
      if (is_row) {
        parse_list(level + 1, offset, offset + size);
      } else {
        parse_scalar(offset);
      }
      offset += size;
    } while (lexer_.accept(","));
    lexer_.expect("}");
    return offset;
  }

  void parse_scalar(std::uint64_t offset) {
    if (lexer_.at_name()) return parse_address(offset, std::min(type_.scalar_size, 8U), 0);
    const std::string_view start = lexer_.peek().text;
    const Constant value = parse_constant(lexer_);
    if (!lexer_.accept("(")) return store(offset, bits_of(value));

    // `0xFF00(x)` is one byte of x.
    const int shift = std::countr_zero(value.bits) % 64;
    if (shift % 8 != 0 || value.bits >> shift != 0xFF) lexer_.reject(start, "is not a byte mask");
    if (lexer_.at_name()) {
      parse_address(offset, 1, shift);
    } else {
      store(offset, (parse_integer(lexer_) & value.bits) >> shift);
    }
    lexer_.expect(")");
  }

  void parse_address(std::uint64_t offset, std::uint32_t size, int shift) {
    std::string_view name = lexer_.take();
    std::uint64_t addend = 0;
    if (name == "generic" && lexer_.accept("(")) {
      name = lexer_.expect(Token::Kind::word, "a variable");
      addend = parse_offset(lexer_);
      lexer_.expect(")");
    }
    addend += parse_offset(lexer_);
    const auto symbol = scopes_.find(name);
    if (!symbol || (symbol->kind != Operand::Kind::module_variable &&
                    symbol->kind != Operand::Kind::function)) {
      lexer_.reject(name, "is not a declared variable or function of the module");
    }
    variable_.relocations.push_back(
        {.offset = offset,
         .size = static_cast<int>(size),
         .shift = shift,
         .target = {.kind = symbol->kind, .index = symbol->index, .bits = addend}});
  }

  [[nodiscard]] std::uint64_t bits_of(Constant value) const {
    if (value.is_integer() && !type_.is_float) return value.bits;
    return value.real_bits(type_.scalar_size == 4);
  }

  void store(std::uint64_t offset, std::uint64_t bits) {
    std::vector<std::uint8_t>& bytes = variable_.initial;
    lexer_.charge(offset - bytes.size());
    bytes.resize(offset);
    for (std::uint32_t i = 0; i < type_.scalar_size; ++i, bits >>= 8) {
      bytes.push_back(static_cast<std::uint8_t>(bits));
    }
  }

  Lexer& lexer_;
  const Scopes& scopes_;
  const DeclaredType& type_;
  std::string_view name_;
  std::vector<std::uint64_t> extents_;
  std::vector<std::uint64_t> strides_;
  Variable& variable_;
};

}  // namespace

void parse_initialiser(Lexer& lexer, const Scopes& scopes, const DeclaredType& type,
                       Declarator& declarator) {
  InitialiserParser(lexer, scopes, type, declarator).parse();
}

}  // namespace clinic::ptx
