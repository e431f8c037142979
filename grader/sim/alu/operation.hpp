// The instructions whose result depends on their operands alone: arithmetic, logic, comparison and
// conversion. Everything about memory, control or other lanes is the machine's.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/alu/modifiers.hpp"

namespace clinic::sim::alu {

// How unwritten bits in the inputs reach the result.
enum class Spread : std::uint8_t {
  everywhere,  // any unwritten bit spoils the whole result
  moved,     // `moved_inputs` are only moved about, so running on their unwritten bits moves those
  upward,    // add, sub, low multiply: a bit spoils itself and those above it
  bitwise,   // xor, not: a bit spoils its own place
  both_set,  // and: as `bitwise`, but a written 0 gives a written 0
  either_set,  // or: as `bitwise`, but a written 1 gives a written 1
  indexed,     // as `upward`, once the sum of two later inputs is extended and shifted by `choice`
};

struct Operation;
using Inputs = std::array<const Row*, 4>;

// Computes the lanes of `mask` and leaves the others alone. `out` may be one of the inputs. All
// four inputs point to a row, used or not. Any values are safe: nothing traps and nothing is
// undefined.
using Run = void (*)(const Operation& operation, Row& out, const Inputs& in, Mask mask);

struct Operation {
  Run run = nullptr;
  std::uint8_t input_count = 0;
  std::array<Scalar, 4> inputs{};
  Scalar output = Scalar::none;
  Spread spread = Spread::everywhere;
  std::uint8_t moved_inputs = 0;  // one bit an input

  // A second result, computed from the same inputs: the `q` of `setp p|q`, or the carry of `.cc`.
  Run run_second = nullptr;
  bool reads_carry = false;   // addc, subc, madc: the last input is the carry flag, not an operand
  bool writes_carry = false;  // `run_second` gives the new carry flag

  Modifiers modifiers{};  // private to `run`: rounding, ftz, sat and the like
};

// For an opcode with all its modifiers, such as "mad.wide.s32" or "cvt.rzi.ftz.s32.f32".
// `cvt` to an integer extends its result to 64 bits by the sign of that integer's type.
std::optional<Operation> find_operation(std::string_view opcode);

// What an `atom` or `red` stores, given what it found there and its one or two operands.
using Update = std::uint64_t (*)(std::uint64_t old, std::uint64_t b, std::uint64_t c);

// For an operation such as "add"; null if the type has none. Float addition differs between the two
// memories in how it treats subnormal numbers.
Update find_atomic(std::string_view operation, Scalar type, bool in_shared);

}  // namespace clinic::sim::alu
