#include "compile/nvrtc.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <stdexcept>

namespace clinic::compile {
namespace {

// Passes on the result of `dlopen` or `dlsym`, or throws with the cause of its failure.
void* loaded(void* result) {
  if (result == nullptr) throw std::runtime_error(::dlerror());
  return result;
}

void* load(const std::filesystem::path& path) {
  if (path.empty()) throw std::runtime_error("libnvrtc.so is not there");
  return loaded(::dlopen(path.c_str(), RTLD_LAZY));
}

std::string fetch(nvrtcProgram program, decltype(nvrtcGetPTXSize)* get_size,
                  decltype(nvrtcGetPTX)* get) {
  std::size_t size = 0;
  if (get_size(program, &size) != NVRTC_SUCCESS || size == 0) return {};
  std::string bytes(size, '\0');
  return get(program, bytes.data()) == NVRTC_SUCCESS ? bytes : std::string();
}

// Under `ptxas -v`, the log has one after each of its parts and not only at its end.
std::string without_terminators(std::string text) {
  std::erase(text, '\0');
  return text;
}

}  // namespace

Nvrtc::Nvrtc(const Toolkit& toolkit) : library_(load(toolkit.nvrtc)), headers_(toolkit.headers) {
  int major = 0;
  int minor = 0;
  nvrtcVersion(&major, &minor);
  cuda_version_ = major * 1000 + minor * 10;
  if (major < 12) throw std::runtime_error(fmt::format("it is version {}.{}", major, minor));
  // NVRTC would open this during a compile, when no library can be read any more.
  load(toolkit.nvrtc.parent_path() / fmt::format("libnvrtc-builtins.so.{}.{}", major, minor));
}

void* Nvrtc::symbol(const char* name) const { return loaded(::dlsym(library_, name)); }

std::vector<int> Nvrtc::archs() const {
  int count = 0;
  nvrtcGetNumSupportedArchs(&count);
  std::vector<int> archs(count);
  nvrtcGetSupportedArchs(archs.data());
  return archs;
}

std::vector<std::string> Nvrtc::options_for(const Job& job) const {
  // Not --no-source-include: the headers of cooperative groups include their neighbours.
  std::vector<std::string> options{"-std=c++20"};
  for (const auto& folder : headers_) options.push_back("-I" + folder.string());
  // The cache, which came with 12.9, starts the GPU driver and writes to the home folder.
  if (cuda_version_ >= 12090) options.emplace_back("--no-cache");
  if (cuda_version_ >= 12040 && job.minimal) options.emplace_back("--minimal");
  if (job.form == Form::debug_ptx) {
    options.emplace_back("-G");
    options.push_back(fmt::format("-arch=compute_{}", virtual_arch(job)));
    return options;
  }
  options.insert(options.end(), {"-lineinfo", "--ptxas-options=-v"});
  // Like nvcc's `-gencode arch=compute_80,code=sm_90`. Only the assembler learns of the real GPU,
  // so no macro or built-in declaration can give it away.
  options.push_back(fmt::format("-arch=sm_{}", virtual_arch(job)));
  if (job.arch != virtual_arch(job)) {
    options.push_back(fmt::format("--ptxas-options=-arch=sm_{}", job.arch));
  }
  return options;
}

Outcome Nvrtc::compile(const Job& job) const {
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const File& header : job.headers) {
    names.push_back(header.name.c_str());
    texts.push_back(header.text.c_str());
  }
  const std::vector<std::string> options = options_for(job);
  std::vector<const char*> arguments;
  arguments.reserve(options.size());
  for (const std::string& option : options) arguments.push_back(option.c_str());

  nvrtcProgram program = nullptr;
  nvrtcResult result =
      nvrtcCreateProgram(&program, job.main.c_str(), std::string(kMainFile).c_str(),
                         static_cast<int>(names.size()), texts.data(), names.data());
  if (result != NVRTC_SUCCESS) return {.log = nvrtcGetErrorString(result)};
  result = nvrtcCompileProgram(program, static_cast<int>(arguments.size()), arguments.data());
  Outcome outcome{
      .log = without_terminators(fetch(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog)),
      .ptx = without_terminators(fetch(program, nvrtcGetPTXSize, nvrtcGetPTX)),
      .cubin = fetch(program, nvrtcGetCUBINSize, nvrtcGetCUBIN)};
  nvrtcDestroyProgram(&program);

  switch (result) {
    case NVRTC_SUCCESS: outcome.ending = Outcome::Ending::built; break;
    case NVRTC_ERROR_COMPILATION: outcome.ending = Outcome::Ending::failed; break;
    case NVRTC_ERROR_OUT_OF_MEMORY: outcome.ending = Outcome::Ending::out_of_memory; break;
    default: outcome.log = fmt::format("{}\n{}", nvrtcGetErrorString(result), outcome.log);
  }
  return outcome;
}

}  // namespace clinic::compile
