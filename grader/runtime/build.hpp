// Builds the user's program with nvcc, against the stand-in runtime in place of libcudart.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "check/finding.hpp"
#include "compile/toolkit.hpp"
#include "runtime/progress.hpp"

namespace clinic::runtime {

class Profiling;

// Some ten seconds to a minute of the simulator's time.
inline constexpr std::uint64_t kDefaultLimit = 1'000'000'000;

// What `clinic check` or `clinic profile` is asked to do.
struct Settings {
  std::vector<std::string> sources;
  std::vector<std::string> nvcc_options;
  std::vector<std::string> arguments;

  std::uint64_t limit = kDefaultLimit;  // of warp instructions in one block; 0 for none
  std::uint64_t schedule = 0;           // as in `sim::Launch`
  bool check_races = true;
  bool output_to_stderr = false;
  Progress* progress = nullptr;
  Profiling* profiling = nullptr;
  int gpu_arch = 0;  // of a GPU that is to run its kernels too

  unsigned threads = 0;  // for a large launch; with 0, one machine runs all its blocks
  std::optional<std::chrono::duration<double>> sample_time;  // what `--sample` may take

  [[nodiscard]] bool may_sample() const { return !sample_time && profiling == nullptr; }
  [[nodiscard]] const char* advice_on_size() const {
    return may_sample() ? "Try --sample, or a smaller size." : "Try a smaller size.";
  }
};

// A .cu file's device code as a GPU would get it.
struct OptimisedFile {
  std::string fat_binary;  // empty if the file needs a newer GPU than the target
  std::string assembler_log;
  std::string cubin;  // for `Settings::gpu_arch`

  static auto fields(auto& self) {
    return std::tie(self.fat_binary, self.assembler_log, self.cubin);
  }
};

struct Built {
  std::filesystem::path executable;  // with the debug build of the device code
  std::vector<OptimisedFile> optimised;
  std::vector<check::Finding> errors;
};

// A C++ file of the stand-in's. Throws `std::runtime_error`.
void compile_ours(const compile::Toolkit& toolkit, const std::filesystem::path& source,
                  const std::filesystem::path& object);

// In `folder`. A function of CUDA's that the stand-in lacks links, and says so if it is called.
// Throws `support::UserError` if a source cannot be read, or there is no nvcc.
Built build(const Settings& settings, const compile::Toolkit& toolkit,
            const std::filesystem::path& folder);

}  // namespace clinic::runtime
