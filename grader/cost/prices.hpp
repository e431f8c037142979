// What each instruction of a kernel costs once the assembler has made machine code of its PTX.
#pragma once

#include <cstdint>
#include <vector>

#include "cost/profile.hpp"
#include "sim/program.hpp"

namespace clinic::cost {

struct Price {
  float issue = 0;    // instructions of the GPU's
  float latency = 0;  // cycles; that of an access to memory comes with the access
  Unit unit = Unit::issue;
  float cycles = 0;    // for which it takes that unit, beside the issue
  float flops = 0;     // of each lane
  float occupies = 0;  // cycles before its warp can issue the next

  // The assembler joins neighbouring accesses. The first is then of `joined_size`
  // bytes, and starts `joined_skip` before its own address. The others cost nothing.
  std::uint8_t joined_size = 0;
  std::uint8_t joined_skip = 0;
  bool is_joined_to_earlier = false;

  bool has_branch = false;  // round a routine for rare operands, or a fence: nothing moves past it
  bool watches_clock = false;  // if it reads the clock at all, that decides a branch
  bool is_unrolled =
      false;  // the branch of a loop that runs four turns at once, then two, then one
  bool is_predicate = false;  // a branch so short that the assembler makes none

  // Of an access.
  bool is_uniform = false;  // the assembler can see that all lanes have one address
  bool skips_l1 = false;
  bool may_spin = false;  // its value decides a branch, as in a loop that waits
  bool is_atomic = false;
  bool is_summed_in_warp = false;  // only one lane makes it, for all
  bool is_swap_loop = false;       // in shared memory, which has no instruction for its type
};

// By function and instruction, as `sim::Code` has them.
using Prices = std::vector<std::vector<Price>>;

Prices prices_of(const sim::Program& program);

}  // namespace clinic::cost
