// Which of one student's files is graded for each lab, and what became of the others.
#pragma once

#include <map>
#include <span>
#include <string>

#include "course/cohort.hpp"
#include "course/layout.hpp"
#include "lab/workbook.hpp"

namespace clinic::course {

// The workbook's starters and solutions, to know them again whatever ends their lines.
class Originals {
 public:
  explicit Originals(const lab::Workbook& workbook);

  [[nodiscard]] bool is_starter(const lab::Lab& lab, const Text& text) const;
  [[nodiscard]] bool is_solution(const lab::Lab& lab, const Text& text) const;

 private:
  std::map<std::string, std::string> starters_;
  std::map<std::string, std::string> solutions_;
};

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
                             const Originals& originals, Student& student);

}  // namespace clinic::course
