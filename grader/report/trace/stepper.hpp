// The part of the page that goes through a launch step by step, which trace.js brings to life.
#pragma once

#include "report/trace/figures.hpp"

namespace clinic::report::trace {

// Empty if the trace has no steps.
std::string stepper_html(const Trace& trace, const Filter& filter);

}  // namespace clinic::report::trace
