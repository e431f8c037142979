// From a download and a roster to a class.
#pragma once

#include <vector>

#include "course/cohort.hpp"
#include "course/layout.hpp"
#include "course/policy.hpp"
#include "course/roster.hpp"
#include "lab/workbook.hpp"

namespace clinic::course {

// With no `labs`, the assignment is the labs that anyone handed in. A roster of nobody stands for
// none. Throws `support::UserError` if the policy names a stranger.
Cohort build_cohort(const Layout& layout, const Roster& roster, const Policy& policy,
                    const lab::Workbook& workbook, std::vector<const lab::Lab*> labs = {});

}  // namespace clinic::course
