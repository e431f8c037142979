// A lab.cpp runs unconfined, and a submission can be a whole workbook. So a workbook's own labs are
// built only where this user has vouched for the folder.
#pragma once

#include "lab/workbook.hpp"

namespace clinic::lab {

// Throws `support::UserError` if the workbook cannot be written to.
void trust(const Workbook& workbook);

// The workbook that this program came with always is. A copy of a trusted one is not.
bool is_trusted(const Workbook& workbook);

}  // namespace clinic::lab
