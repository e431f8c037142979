#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/kernel.hpp"
#include "grade/result.hpp"
#include "lab/lab.hpp"
#include "lab/workbook.hpp"

namespace clinic::grade {

enum class Backend {
  automatic,  // the simulator and, where one can be used, a GPU
  gpu,        // the same, but there must be a GPU
  sim,
};

struct Settings {
  Backend backend = Backend::automatic;
  bool all_gpus = false;  // one worker on every visible GPU, rather than on the first
};

struct Request {
  const lab::Lab* lab = nullptr;
  compile::Source source;
  std::uint64_t seed = 1;
  std::optional<std::string> only_case;
  std::optional<lab::Weights> weights;  // in place of the lab's own
  unsigned threads = 0;                 // for this one submission's cases; 0 is every core
};

// Keeps what submissions share: the compiler, the GPU workers, and each lab's cases with the
// reference solution's answers. Safe to use from many threads at once.
class Grader {
 public:
  // Waits for nothing: the GPU opens while the first submission compiles.
  explicit Grader(lab::Workbook workbook, Settings settings = {});
  ~Grader();

  // Throws `support::UserError` for an unknown case, or if the backend cannot be had. Any fault of
  // ours gives `not_graded`.
  Result grade(const Request& request);

  // The same, with the kernel that the simulator ran, if any. That must not outlive this object.
  std::pair<Result, std::unique_ptr<engine::Kernel>> grade_and_keep(const Request& request);

  const compile::Toolchain& toolchain();

  // Throws `support::UserError` if the backend cannot be had.
  std::vector<std::string> gpu_names();

 private:
  struct Shared;
  std::unique_ptr<Shared> shared_;
};

}  // namespace clinic::grade
