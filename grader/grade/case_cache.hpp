// One lab's cases for one seed, with the reference solution's part in them. Everything is made on
// first use and then kept, so a class or a watched file pays for it once.
#pragma once

#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "grade/kernel_builder.hpp"
#include "lab/plan.hpp"
#include "lab/workbook.hpp"

namespace clinic::grade {

// What the reference solution does in one case. With no solution in the workbook, it is empty.
struct Reference {
  std::string problem;  // why it is not to be trusted
  std::optional<check::Metrics> counts;
  std::optional<double> microseconds;
};

// Safe to use from many threads at once.
class CaseCache {
 public:
  // Starts to compile the solution, and does not wait for that.
  CaseCache(const lab::Lab& lab, std::uint64_t seed, const lab::Workbook& workbook,
            KernelBuilder& builder);

  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  [[nodiscard]] bool has_solution() const { return solution_.has_value(); }
  [[nodiscard]] const std::vector<lab::Case>& cases() const { return cases_; }

  // Throws `support::UserError`, with a suggestion.
  [[nodiscard]] std::size_t find(const std::string& id) const;

  const lab::CaseData& data(std::size_t index);

  // Makes a GPU's case ahead of its turn, if there is a GPU.
  void prepare_for_gpu(std::size_t index);

  // Runs the solution, and holds its output against the lab's oracle.
  const Reference& reference(std::size_t index);

  // Whether the GPU fails to finish this case for the solution too, or there is none to try.
  bool is_gpu_too_slow(std::size_t index);

 private:
  struct Entry {
    std::once_flag made;
    lab::CaseData data;
    std::once_flag checked;
    Reference reference;
  };

  Reference run_reference(std::size_t index);

  KernelBuilder& builder_;
  std::uint64_t seed_;
  std::vector<lab::Case> cases_;
  std::deque<Entry> entries_;
  std::string solution_name_;
  std::optional<Builds> solution_;
  std::shared_future<std::unique_ptr<engine::Kernel>> simulated_;  // null if it was not built
};

}  // namespace clinic::grade
