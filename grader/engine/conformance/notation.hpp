// The shorthand in which the tables of probes are written.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/conformance/probe.hpp"

namespace clinic::engine::conformance {

// As a shell expands braces: "a{,b}{c,d}" is ac, ad, abc and abd. Braces may nest.
std::vector<std::string> expand(std::string_view pattern);

inline constexpr Rule kExact;
inline constexpr Rule kAnyNan{.any_nan = true};

// A row of a table, which stands for one probe for each expansion of `names`.
struct Family {
  std::string_view names;
  // Results, "=", then operands: "b64 = T T b64". `T` and `U` are the first and second types in the
  // name; `count` is a small u32; a `~` before a type draws it in clusters.
  std::string_view types;
  // `$` is the name, and `#` the width of the first operand. If empty, the name is applied plainly
  // to the operands.
  std::string_view code = {};
  Rule rule = kExact;
  std::string_view variant = {};  // tells apart families with the same names
};

// `code` is PTX, over operand registers a, b, c and d and result registers r and s. Spare are the
// predicates p and q and the b32 registers m and n. Each thread has 16 bytes at each of the
// addresses in_global, in_shared and in_local, whose generic forms are at_global, at_shared and
// at_local.
Suite instruction_suite(std::string name, std::span<const Family> families);

// `code` is a C++ expression over the operands x, y, z and w. It may set `second`, the second
// result.
Suite call_suite(std::string name, std::string prelude, std::span<const Family> families);

}  // namespace clinic::engine::conformance
