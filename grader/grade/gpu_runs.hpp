// The GPU's part in a grade. It comes after the simulator's, which keeps what would hang or crash
// the GPU away from it.
#pragma once

#include <span>

#include "grade/case_cache.hpp"
#include "grade/trial.hpp"

namespace clinic::grade {

void run_on_gpu(const engine::GpuKernel& kernel, CaseCache& cache,
                std::span<const std::size_t> chosen, Records& records);

// Why the GPU could not do its part, where that is no fault of the kernel's; or else nothing.
std::string machine_fault_in(CaseCache& cache, const Records& records);

// For a recursive kernel: what failed on the GPU alone becomes unjudged. CUDA 13.0 can build code
// that reaches a barrier with its warp still split by the recursion, and the stack is small.
void excuse_gpu_failures(Records& records);

}  // namespace clinic::grade
