// The stages of one grade, in their order. Each has a source file of its own.
#pragma once

#include <functional>
#include <span>

#include "grade/case_cache.hpp"
#include "grade/result.hpp"
#include "grade/trial.hpp"

namespace clinic::grade {

// One of those in judging.hpp and speed.hpp.
using TryCase = std::function<Trial(std::size_t index, const std::function<bool()>& is_needless)>;

// `chosen` are indices of cases, in order.
void simulate(const TryCase& try_case, CaseCache& cache, std::span<const std::size_t> chosen,
              unsigned threads, Records& records);

void run_on_gpu(const engine::GpuKernel& kernel, CaseCache& cache,
                std::span<const std::size_t> chosen, Records& records);

// Of a case that has been profiled. The simulator has judged it, so a wrong run is only not timed.
void time_on_gpu(const engine::GpuKernel& kernel, CaseCache& cache, std::size_t index,
                 Records& records);

// Why the GPU could not do its part, where that is no fault of the kernel's; or else nothing.
std::string machine_fault_in(CaseCache& cache, const Records& records);

// For a recursive kernel: what failed on the GPU alone becomes unjudged. CUDA 13.0 can build code
// that reaches a barrier with its warp still split by the recursion, and the stack is small.
void excuse_gpu_failures(Records& records);

// Fills the checks, the counts of cases, the verdict, the score and, if it is empty, the problem.
// It reads the result's speed.
void score(std::span<const lab::Case> cases, const Records& records, const lab::Weights& weights,
           Result& result);

// Fills the findings, the evidence and the printing, and adds notes.
void diagnose(const lab::Lab& lab, CaseCache& cache, const Records& records, Result& result);

}  // namespace clinic::grade
