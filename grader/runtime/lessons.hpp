// Which of the workbook's lessons a finding is a case of.
#pragma once

#include "report/program.hpp"

namespace clinic::runtime {

report::ProgramFinding with_labs(const check::Finding& finding);

}  // namespace clinic::runtime
