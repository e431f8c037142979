// The parts of the course, which labs/parts.json gives as titles for ranges of lab numbers.
#pragma once

#include <string>
#include <vector>

#include "lab/workbook.hpp"

namespace clinic::study {

struct Part {
  std::string title;  // empty in a workbook that has no parts.json
  std::vector<const lab::Lab*> labs;
};

// All the workbook's labs, in order. Those in no range, as an instructor's own are at first, come
// under "More labs". Throws `support::UserError` if the file is damaged.
std::vector<Part> parts_of(const lab::Workbook& workbook);

}  // namespace clinic::study
