// Labs that live in a workbook and are not built into this program. Each one's lab.cpp is built
// into a library, which is kept in the user's cache, and is loaded into this process.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "lab/workbook.hpp"

namespace clinic::lab {

struct OwnLab {
  std::string id;
  std::string workbook;  // its root
  std::string source;    // lab.cpp, as it was built
  std::string library;

  static auto fields(auto& self) {
    return std::tie(self.id, self.workbook, self.source, self.library);
  }
};

// Adds the workbook's own labs to `all_labs()`, so call it before any of those is referred to. One
// that cannot be had goes to `missing_labs()`.
void load_own_labs(const Workbook& workbook);

// Adds a lab that another process of this program has built. Throws `support::UserError`.
void load(const OwnLab& lab);

const std::vector<OwnLab>& own_labs();

// Null for a lab that is built in.
const OwnLab* find_own_lab(std::string_view id);

}  // namespace clinic::lab
