// What ptxas does to PTX that changes its costs. The rules are from the machine code of CUDA 13.0.
#pragma once

#include <vector>

#include "cost/known_bits.hpp"
#include "cost/prices.hpp"

namespace clinic::cost {

// Each takes a price for every instruction of the function, and changes some.
void join_accesses(const ptx::Function& function, const KnownBits& known,
                   std::vector<Price>& prices);
void mark_spins(const ptx::Function& function, std::vector<Price>& prices);
void unroll_loops(const ptx::Function& function, std::vector<Price>& prices);

}  // namespace clinic::cost
