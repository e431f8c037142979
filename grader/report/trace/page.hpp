#pragma once

#include "grade/result.hpp"
#include "report/terminal.hpp"
#include "report/trace/figures.hpp"

namespace clinic::report::trace {

struct PageSetting {
  std::string_view source;  // the traced file's bytes
  Filter filter;
  std::vector<report::NextStep> commands;  // that draw other cases, or repeat the grade
};

// One page that loads nothing. With no script, and in print, its steps stand one under another.
std::string to_page(const grade::Result& result, const Trace& trace, const PageSetting& setting);

}  // namespace clinic::report::trace
