// Probes as the devices see them: a source, which is compiled as a submission is, and launches.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "compile/compiler.hpp"
#include "engine/conformance/probe.hpp"
#include "engine/outcome.hpp"

namespace clinic::engine::conformance {

struct Batch {
  const Suite* suite = nullptr;
  std::span<const Probe> probes;

  [[nodiscard]] std::string source() const;

  // Throws `std::runtime_error` with the compiler's messages.
  [[nodiscard]] compile::Build build(compile::Compiler& compiler, compile::Form form,
                                     int arch) const;

  // Every probe is a right program, so any finding is a problem.
  [[nodiscard]] Answer run(std::size_t probe,
                           const std::function<Outcome(const Launch&)>& on_device) const;
};

std::vector<Batch> batches_of(const Suite& suite);

}  // namespace clinic::engine::conformance
