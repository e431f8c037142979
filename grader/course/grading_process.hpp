// A batch's grader, in a process of its own. If that crashes or outgrows its memory, the files that
// it was grading are tried again one at a time, so only the one at fault goes without a grade.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <string>
#include <tuple>
#include <vector>

#include "grade/grader.hpp"

namespace clinic::course {

// How many files can be graded at once within so much memory and so many descriptors.
unsigned jobs_that_fit(std::uint64_t memory, std::uint64_t descriptors);

// Safe to use from many threads at once.
class GradingProcess {
 public:
  struct Machine {
    std::vector<std::string> gpus;
    std::string compiler_problem;
    bool confined = false;

    static auto fields(auto& self) {
      return std::tie(self.gpus, self.compiler_problem, self.confined);
    }
  };

  // `memory` is for the process and its compilers together. Throws `support::UserError` if the
  // backend cannot be had.
  GradingProcess(lab::Workbook workbook, grade::Backend backend, std::uint64_t memory);
  ~GradingProcess();

  [[nodiscard]] const Machine& machine() const { return machine_; }

  // Findings come back in words, as a `Record` keeps them.
  grade::Result grade(const grade::Request& request);

 private:
  class Life;

  lab::Workbook workbook_;
  grade::Backend backend_;
  std::uint64_t memory_;
  Machine machine_;
  std::mutex queue_;        // held while waiting for `turn_`, so that nobody waits for ever
  std::shared_mutex turn_;  // a file that is tried again has it alone
  std::unique_ptr<Life> life_;
};

}  // namespace clinic::course
