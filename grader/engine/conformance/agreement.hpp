#pragma once

#include <span>
#include <string>

#include "engine/conformance/probe.hpp"

namespace clinic::engine::conformance {

// A result is one number, or one half of a pair.
struct Agreement {
  std::size_t results = 0;
  std::size_t identical = 0;  // counting any two NaNs, where the rule allows that
  std::size_t wrong = 0;
  std::string objection;  // the first wrong result, or why a device has none
};

// Over the threads that `gpu` has, which may be only the first few.
Agreement compare(const Probe& probe, const Answer& simulated, const Answer& gpu);

// The same for two answers to an exact probe if they agree.
Word digest(const Probe& probe, std::span<const Word> answer);

}  // namespace clinic::engine::conformance
