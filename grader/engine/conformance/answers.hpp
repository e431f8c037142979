// Runs suites on the two devices, through the same compiler and engine as a submission.
#pragma once

#include <string>
#include <vector>

#include "compile/compiler.hpp"
#include "engine/conformance/probe.hpp"
#include "engine/gpu/gpu.hpp"

namespace clinic::engine::conformance {

// Why the GPU cannot run the probes, and what to do. Empty if it can.
std::string unfitness(compile::Compiler& compiler, Gpus& gpus);

// One for each probe of the suite, in order.
std::vector<Answer> ask_simulator(const Suite& suite, compile::Compiler& compiler,
                                  compile::Form form = compile::Form::debug_ptx);
std::vector<Answer> ask_gpu(const Suite& suite, compile::Compiler& compiler, Gpus& gpus);

}  // namespace clinic::engine::conformance
