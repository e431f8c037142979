// What the assembler can tell of a register's value before the kernel runs. It decides which
// accesses become one, and which atomics a warp sums up first.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "ptx/module.hpp"

namespace clinic::cost {

// "ld" for "ld.global.f32"
inline std::string_view name_in(std::string_view opcode) {
  return opcode.substr(0, opcode.find('.'));
}

struct Known {
  static constexpr int kMostBits = 4;

  int bits = 0;  // so many of the lowest are those of `value`
  std::uint64_t value = 0;
  bool is_uniform = false;  // all lanes have the same

  bool operator==(const Known&) const = default;
};

// An address, as a constant away from a register or variable that is no such sum itself.
struct Place {
  ptx::Operand::Kind kind = ptx::Operand::Kind::other;
  std::uint32_t index = 0;
  std::uint64_t offset = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): the 0 is in the compiler's own comparison.
  auto operator<=>(const Place&) const = default;
};

class KnownBits {
 public:
  explicit KnownBits(const ptx::Function& function);

  // Of an address too, with its offset.
  [[nodiscard]] Known of(const ptx::Operand& operand) const;
  [[nodiscard]] Place place_of(const ptx::Operand& address) const;

 private:
  [[nodiscard]] Known result_of(const ptx::Instruction& instruction) const;

  std::vector<Known> registers_;
  std::vector<const ptx::Instruction*> sums_;  // by register, if that is all that sets it
  std::vector<std::uint64_t> shared_offsets_;  // by the function's variable
};

}  // namespace clinic::cost
