#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "grade/case_cache.hpp"
#include "grade/result.hpp"

namespace clinic::runtime {
class HostProgram;
}

namespace clinic::grade {

struct Request {
  const lab::Lab* lab = nullptr;
  compile::Source source;
  std::uint64_t seed = 1;
  std::optional<std::string> only_case;
  std::optional<lab::Weights> weights;  // in place of the lab's own
  unsigned threads = 0;                 // for this one submission's cases; 0 is every core
};

// What the simulator ran, if anything: the one or the other, by the kind of lab.
struct Runnable {
  std::unique_ptr<engine::Kernel> kernel;
  std::shared_ptr<const runtime::HostProgram> program;
};

// A lab's case for speed, or else its largest. Only `result` is set if the source does not build.
struct Profiled {
  Result result;  // It has no score, and never passes, since only one case is run.
  std::string launch;
  std::shared_ptr<const cost::Profile> profile;  // null if it did not run to its end
};

// Keeps what submissions share: the compiler, the GPU workers, and each lab's cases with the
// reference solution's answers. Safe to use from many threads at once.
class Grader {
 public:
  // Waits for nothing: the GPU opens while the first submission compiles.
  explicit Grader(lab::Workbook workbook, Settings settings = {})
      : workbook_(std::move(workbook)), builder_(settings) {}

  // Throws `support::UserError` for an unknown case, or if the backend cannot be had. Any fault of
  // ours gives `not_graded`.
  Result grade(const Request& request) { return grade_and_keep(request).first; }

  // The same, with what the simulator ran. That must not outlive this object.
  std::pair<Result, Runnable> grade_and_keep(const Request& request);

  Profiled profile(const Request& request);

  const compile::Toolchain& toolchain() { return builder_.compiler().toolchain(); }

  // Throws `support::UserError` if the backend cannot be had.
  std::vector<std::string> gpu_names();

 private:
  std::shared_ptr<CaseCache> cache(const lab::Lab& lab, std::uint64_t seed);
  void grade_into(const Request& request, Result& result, Runnable& kept);

  lab::Workbook workbook_;
  KernelBuilder builder_;
  std::mutex mutex_;
  std::map<const lab::Lab*, std::shared_ptr<CaseCache>> caches_;
};

}  // namespace clinic::grade
