// The result of checking a whole program, which has no lab, cases or score.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grade/result.hpp"
#include "report/style.hpp"

namespace clinic::report {

struct ProgramFinding {
  struct Lab {
    std::string id;
    std::string title;
  };
  check::Finding finding;
  std::vector<Lab> labs;          // that teach it, the likeliest first
  std::uint64_t shown_count = 0;  // its count when it was shown during the run, if it was
};

struct ProgramResult {
  std::vector<ProgramFinding> findings;
  std::vector<std::string> notes;
  std::string problem;  // why some of the program was not judged
  std::uint64_t launches = 0;
  std::uint64_t blocks = 0;

  // What `--sample` left out, and in how many of the launches.
  std::uint64_t skipped_blocks = 0;
  std::uint64_t partial_launches = 0;

  // Neither, if it never ran or did not come to its own end.
  std::optional<int> exit_status;
  std::optional<int> signal;

  [[nodiscard]] grade::Verdict verdict() const {
    if (!findings.empty()) return grade::Verdict::fail;
    return problem.empty() ? grade::Verdict::pass : grade::Verdict::not_graded;
  }
};

// These read the files that the findings name, to quote them. `program` is its first source.
std::string to_text(const ProgramFinding& entry, const std::string& program, const Style& style);

// Findings that were shown during the run are listed by their titles: if the reader
// `may_have_missed` them, or they have been seen more often since.
std::string to_text(const ProgramResult& result, const std::string& program, const Style& style,
                    bool may_have_missed = false);

}  // namespace clinic::report
