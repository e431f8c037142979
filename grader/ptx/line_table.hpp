// The directives that tie PTX to its source.
#pragma once

#include <array>
#include <map>

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"

namespace clinic::ptx {

// What follows `.file`.
void parse_file(Lexer& lexer, Module& module);

// Follows the `.loc` directives of one function.
class LineTable {
 public:
  // What follows `.loc`.
  void parse_loc(Lexer& lexer, Module& module);

  [[nodiscard]] Location current() const { return current_; }

 private:
  using Position = std::array<int, 3>;  // file, line and column

  Location current_;
  // `inlined_at` names only the position of an earlier `.loc`, which may be inlined in its turn.
  std::map<Position, std::uint32_t> inlined_at_;
};

}  // namespace clinic::ptx
