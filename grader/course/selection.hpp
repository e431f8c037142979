// Which of one student's files is graded for each lab, and what became of the others.
#pragma once

#include <map>
#include <span>
#include <string>

#include "course/cohort.hpp"
#include "course/layout.hpp"
#include "lab/workbook.hpp"

namespace clinic::course {

// Whether it is the workbook's file `original`, whatever its contract and line endings. False if
// there is none.
bool is_copy_of(const std::filesystem::path& original, const Text& text);

struct Candidate {
  std::string path;
  const File* file = nullptr;
  const Upload* upload = nullptr;
  bool is_starter = false;
  bool in_place = false;  // it is the lab's kernel.cu in a copy of the workbook
};

// By lab id, with the file to grade first.
using Candidates = std::map<std::string, std::vector<Candidate>>;

// Every file that is no candidate is flagged or counted in `student`.
Candidates choose_candidates(std::span<const Layout::Placed* const> uploads,
                             std::span<const std::string> ignored, Labs labs,
                             const lab::Workbook& workbook, Student& student);

}  // namespace clinic::course
