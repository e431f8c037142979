// NVRTC, loaded at run time. Only a compile server may do so: the library is 100 MB, and it can
// spoil CUDA for the process that has used it.
#pragma once

#include <nvrtc.h>

#include <vector>

#include "compile/job.hpp"
#include "compile/toolkit.hpp"

namespace clinic::compile {

class Nvrtc {
 public:
  // Loads all that a compile will need but the headers. Throws with the cause if it cannot.
  explicit Nvrtc(const Toolkit& toolkit);

  [[nodiscard]] int cuda_version() const { return cuda_version_; }
  [[nodiscard]] std::vector<int> archs() const;
  [[nodiscard]] Outcome compile(const Job& job) const;

 private:
  [[nodiscard]] void* symbol(const char* name) const;
  [[nodiscard]] std::vector<std::string> options_for(const Job& job) const;

  void* library_;
#define CLINIC_BIND(name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>(symbol(#name))
  CLINIC_BIND(nvrtcVersion);
  CLINIC_BIND(nvrtcGetErrorString);
  CLINIC_BIND(nvrtcGetNumSupportedArchs);
  CLINIC_BIND(nvrtcGetSupportedArchs);
  CLINIC_BIND(nvrtcCreateProgram);
  CLINIC_BIND(nvrtcDestroyProgram);
  CLINIC_BIND(nvrtcCompileProgram);
  CLINIC_BIND(nvrtcGetProgramLogSize);
  CLINIC_BIND(nvrtcGetProgramLog);
  CLINIC_BIND(nvrtcGetPTXSize);
  CLINIC_BIND(nvrtcGetPTX);
  CLINIC_BIND(nvrtcGetCUBINSize);
  CLINIC_BIND(nvrtcGetCUBIN);
#undef CLINIC_BIND
  std::vector<std::filesystem::path> headers_;
  int cuda_version_ = 0;
};

}  // namespace clinic::compile
