// All that is said of a profile, in its words and its order, with no layout. The page prints all of
// it, and the terminal as much as fits one screen.
#pragma once

#include "cost/bottleneck.hpp"
#include "lab/lab.hpp"
#include "report/outline.hpp"
#include "report/profile/result.hpp"
#include "report/style.hpp"

namespace clinic::report {

// Null if no lab teaches it.
const lab::Lab* lab_for(cost::Cause cause);

// Kernels that share a name get their template arguments, or their parameters, or else a number.
void tell_apart(std::vector<cost::KernelProfile>& kernels);

// The dearest first, by the time of all their launches.
std::vector<const cost::KernelProfile*> kernels_by_cost(const ProfileResult& result);

// A row for each of those, and then for the host's calls and the sum if there are any.
Table overview_of(const ProfileResult& result);

// "32 registers", "100% occupancy" and so on.
std::vector<std::string> facts_of(const cost::KernelProfile& kernel);

// "why", "try" and, where a lab other than this one teaches it, "see".
std::vector<Note> diagnosis_of(const ProfileResult& result, const cost::Bottleneck& bottleneck);

// A sentence on what differs from the run before; empty if there was none.
std::string changes_of(const ProfileResult& result, const cost::KernelProfile& kernel);

// The same of a lab's whole call; empty too if that is one launch, and was before.
std::string changes_of(const ProfileResult& result);

// With what sampling could not see.
std::vector<std::string> notes_of(const ProfileResult& result);

// At most 24 rows where the width is 80 or more. It is about `kernel`, or else the dearest.
std::string to_text(const ProfileResult& result, const cost::KernelProfile* kernel,
                    const Style& style, const std::vector<NextStep>& steps);

// One file that needs nothing else.
std::string to_page(const ProfileResult& result);

}  // namespace clinic::report
