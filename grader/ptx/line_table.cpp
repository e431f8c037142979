#include "ptx/line_table.hpp"

#include <limits>

#include "ptx/constant.hpp"

namespace clinic::ptx {
namespace {

int parse_number(Lexer& lexer) {
  return static_cast<int>(parse_count(lexer, std::numeric_limits<int>::max()));
}

std::array<int, 3> parse_position(Lexer& lexer) {
  const int file = parse_number(lexer);
  const int line = parse_number(lexer);
  return {file, line, lexer.at(Token::Kind::number) ? parse_number(lexer) : 0};
}

}  // namespace

void parse_file(Lexer& lexer, Module& module) {
  std::string& path = module.files[parse_number(lexer)];
  path = unquote(lexer.expect(Token::Kind::string, "a file's name in quotes"));
  while (lexer.accept(",")) lexer.expect(Token::Kind::number, "a timestamp or size");
}

void LineTable::parse_loc(Lexer& lexer, Module& module) {
  const Position position = parse_position(lexer);
  current_ = {.file = position[0], .line = position[1]};
  while (lexer.accept(",")) {
    if (lexer.accept("function_name")) {
      lexer.take();
      parse_offset(lexer);
      continue;
    }
    lexer.expect("inlined_at");
    const Position caller = parse_position(lexer);
    current_.inlined_at = module.call_sites.size();
    module.call_sites.push_back({caller[0], caller[1], inlined_at_[caller]});
  }
  inlined_at_[position] = current_.inlined_at;
}

}  // namespace clinic::ptx
