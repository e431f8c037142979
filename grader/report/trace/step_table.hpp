// A step in words: what each thread does in it, with the values, and what goes wrong.
#pragma once

#include "report/trace/words.hpp"

namespace clinic::report::trace {

// Its body has a row for each of `Trace::threads`, and its caption has the faults.
std::string step_table(const Trace& trace, const Step& step, std::span<const std::string> faults);

}  // namespace clinic::report::trace
