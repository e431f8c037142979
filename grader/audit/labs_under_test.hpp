#pragma once

#include <cstdlib>
#include <vector>

#include "lab/own_labs.hpp"

namespace clinic::audit {

// The labs that a per-lab suite must cover: all of them, or the one that CLINIC_TEST_LAB names.
// tools/check names each lab in turn, and leaves out those that are unchanged since they passed.
inline std::vector<const lab::Lab*> labs_under_test(const lab::Workbook& workbook) {
  lab::load_own_labs(workbook);
  lab::require_every_lab();
  const char* name = std::getenv("CLINIC_TEST_LAB");
  return name == nullptr ? workbook.labs() : std::vector{&lab::find_lab(name)};
}

}  // namespace clinic::audit
