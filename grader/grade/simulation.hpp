// The simulator's part in a grade. Cases run on many cores, and the records come out as if they had
// run in order, each check stopping at its first failure.
#pragma once

#include <span>

#include "grade/case_cache.hpp"
#include "grade/trial.hpp"

namespace clinic::grade {

// `chosen` are indices of cases, in order.
void simulate(const engine::Kernel& kernel, CaseCache& cache, std::span<const std::size_t> chosen,
              unsigned threads, Records& records);

}  // namespace clinic::grade
