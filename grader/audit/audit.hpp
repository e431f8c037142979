// Proof that a lab is sound: its starter fails, its solution passes, and its cases tell right
// answers from wrong ones. It reads starter.cu, so a student's edits to kernel.cu change nothing.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grade/grader.hpp"
#include "report/style.hpp"

namespace clinic::audit {

// The starter and the solution are graded with each seed, and everything else with the first.
struct Seeds {
  std::uint64_t first = 1;
  std::uint64_t count = 20;
};

struct Remark {
  std::string text;
  std::string listing;  // lines to show as they are
};

struct Part {
  std::string name;  // "mutants"
  std::string summary;
  std::vector<Remark> faults;
  std::vector<Remark> notes;
  bool unjudged = false;  // a fault may be the machine's, and not the lab's
};

struct Audit {
  std::string lab;
  std::vector<Part> parts;

  [[nodiscard]] grade::Verdict verdict() const;
};

// `grader` must be of the same workbook.
Audit audit(const lab::Lab& lab, const lab::Workbook& workbook, grade::Grader& grader, Seeds seeds);

std::string to_text(const Audit& audit, const report::Style& style);

}  // namespace clinic::audit
