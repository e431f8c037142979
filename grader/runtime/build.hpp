// Builds the user's program with nvcc, against the stand-in runtime in place of libcudart.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "check/finding.hpp"
#include "compile/toolkit.hpp"
#include "runtime/settings.hpp"

namespace clinic::runtime {

// A .cu file's device code as a GPU would get it.
struct OptimisedFile {
  std::string fat_binary;  // empty if the file needs a newer GPU than the target
  std::string assembler_log;
};

struct Built {
  std::filesystem::path executable;  // with the debug build of the device code
  std::vector<OptimisedFile> optimised;
  std::vector<check::Finding> errors;
};

// In `folder`. A function of CUDA's that the stand-in lacks links, and says so if it is called.
// Throws `support::UserError` if a source cannot be read, or there is no nvcc.
Built build(const Settings& settings, const compile::Toolkit& toolkit,
            const std::filesystem::path& folder);

}  // namespace clinic::runtime
