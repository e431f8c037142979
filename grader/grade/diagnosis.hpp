// From the failing cases to what the student is told: each cause once, and what it led to.
#pragma once

#include "grade/case_cache.hpp"
#include "grade/result.hpp"
#include "grade/trial.hpp"

namespace clinic::grade {

// Fills the findings, the evidence and the printing, and adds notes.
void diagnose(const lab::Lab& lab, CaseCache& cache, const Records& records, Result& result);

}  // namespace clinic::grade
