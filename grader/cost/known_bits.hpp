// What the assembler can tell of a register's value before the kernel runs. It decides which
// accesses to shared memory become one, and which atomics a warp sums up first.
#pragma once

#include <cstdint>
#include <vector>

#include "ptx/module.hpp"

namespace clinic::cost {

struct Known {
  static constexpr int kMostBits = 4;

  int bits = 0;  // so many of the lowest are those of `value`
  std::uint64_t value = 0;
  bool is_uniform = false;  // all lanes have the same

  bool operator==(const Known&) const = default;
};

class KnownBits {
 public:
  explicit KnownBits(const ptx::Function& function);

  // Of an address too, with its offset.
  [[nodiscard]] Known of(const ptx::Operand& operand) const;

 private:
  [[nodiscard]] Known result_of(const ptx::Instruction& instruction) const;

  std::vector<Known> registers_;
};

}  // namespace clinic::cost
