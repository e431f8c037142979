// Where the parts of the CUDA Toolkit lie.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/confinement.hpp"

namespace clinic::compile {

struct Toolkit {
  std::filesystem::path folder;
  std::vector<std::filesystem::path> headers;
  std::filesystem::path nvrtc;          // the library; empty if there is none
  std::filesystem::path nvcc;           // empty if there is none
  std::filesystem::path host_compiler;  // empty where nvcc should choose

  // "addr2line", or conda-forge's, which has the same prefix as its compiler.
  [[nodiscard]] std::string binutil(const std::string& name) const;
};

// Reads NVIDIA's, conda-forge's and Debian's layouts.
Toolkit toolkit_in(const std::filesystem::path& folder);

// In the folder that CLINIC_CUDA_HOME names. Or else the first with NVRTC of: the one that Meson
// found, unless the program is packaged; that of tools/start; those that the environment names; and
// the usual folders.
Toolkit find_toolkit();

// The C++ compiler that built this program, or else g++. Empty if there is none.
std::filesystem::path find_host_compiler();

inline constexpr const char* kNoHostCompiler =
    "this machine has no g++. Run tools/start, or install g++ 11 or newer.";

// What nvcc and the host's preprocessor need: the toolkit's and the system's headers, and their own
// programs and libraries.
support::Access nvcc_access(const Toolkit& toolkit);

}  // namespace clinic::compile
