#include "compile/toolkit.hpp"

#include <cstdlib>
#include <initializer_list>

#include "compile/toolkit_paths.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace clinic::compile {
namespace {

namespace fs = std::filesystem;

fs::path first_present(std::initializer_list<fs::path> candidates) {
  std::error_code ignored;
  for (const fs::path& path : candidates) {
    if (exists(path, ignored)) return path;
  }
  return {};
}

// Empty unless it is set to a full path.
fs::path folder_in(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value == '/' ? value : "";
}

// Where tools/start installs for a program that it does not build. It is never sought from the
// current folder, which may be a student's.
fs::path installed_toolchain() {
  if (const fs::path named = folder_in("CLINIC_TOOLCHAIN"); !named.empty()) return named / "env";
  fs::path data = folder_in("XDG_DATA_HOME");
  if (data.empty()) data = "/" / folder_in("HOME") / ".local/share";
  return data / "kernel-clinic/toolchain/env";
}

std::vector<fs::path> on_the_path(const char* program) {
  std::vector<fs::path> found;
  const char* path = std::getenv("PATH");
  for (const fs::path folder : support::split(path != nullptr ? path : "", ':')) {
    if (folder.is_absolute() && !first_present({folder / program}).empty()) {
      found.push_back(folder / program);
    }
  }
  return found;
}

}  // namespace

std::string Toolkit::binutil(const std::string& name) const {
  const std::string compiler = host_compiler;
  const std::string beside = compiler.substr(0, compiler.find_last_of("-/") + 1) + name;
  return !compiler.empty() && fs::exists(beside) ? beside : name;
}

Toolkit toolkit_in(const fs::path& folder) {
  Toolkit toolkit{.folder = folder, .nvcc = first_present({folder / "bin/nvcc"})};
  const fs::path target = folder / CLINIC_TOOLKIT_TARGET;
  if (const fs::path include = first_present({target / "include", folder / "include"});
      !include.empty()) {
    toolkit.headers.push_back(canonical(include));
    // CUDA 13 moved CUB and libcu++ here.
    if (exists(include / "cccl")) toolkit.headers.push_back(canonical(include / "cccl"));
  }
  for (const fs::path& libraries :
       {target / "lib", folder / "lib64", folder / "lib", folder / "lib" / CLINIC_MULTIARCH}) {
    if (!toolkit.nvrtc.empty()) break;
    toolkit.nvrtc = first_present(
        {libraries / "libnvrtc.so", libraries / "libnvrtc.so.13", libraries / "libnvrtc.so.12"});
  }
  // Debian's nvcc picks a g++ that it supports, which may be older than the one that built us.
  if (folder != "/usr") toolkit.host_compiler = find_host_compiler();
  return toolkit;
}

Toolkit find_toolkit() {
  const char* chosen = std::getenv("CLINIC_CUDA_HOME");
  if (chosen != nullptr && *chosen != '\0') return toolkit_in(fs::absolute(chosen));

  const fs::path built_with = support::is_packaged ? "" : CLINIC_TOOLKIT;
  std::vector<fs::path> folders{built_with, installed_toolchain()};
  for (const fs::path& nvcc : on_the_path("nvcc")) {
    folders.push_back(canonical(nvcc).parent_path().parent_path());
    folders.push_back(nvcc.parent_path().parent_path());
  }
  folders.insert(folders.end(), {folder_in("CUDA_HOME"), folder_in("CUDA_PATH"), "/usr/local/cuda",
                                 "/opt/cuda", "/usr"});
  for (const fs::path& folder : folders) {
    if (folder.empty()) continue;
    if (Toolkit toolkit = toolkit_in(folder); !toolkit.nvrtc.empty()) return toolkit;
  }
  return toolkit_in(built_with.empty() ? "/usr/local/cuda" : built_with);
}

fs::path find_host_compiler() {
  std::vector<fs::path> compilers = on_the_path("g++");
  compilers.insert(compilers.begin(), {support::is_packaged ? "" : CLINIC_HOST_COMPILER,
                                       installed_toolchain() / "bin/g++"});
  compilers.emplace_back("/usr/bin/g++");
  for (const fs::path& compiler : compilers) {
    if (!first_present({compiler}).empty() && canonical(compiler).filename() != "ccache") {
      return compiler;
    }
  }
  return {};
}

support::Access nvcc_access(const Toolkit& toolkit) {
  support::Access access{.readable = toolkit.headers};
  access.readable.insert(access.readable.end(), {"/usr/include", "/usr/lib/gcc"});
  access.runnable = {"/bin",
                     "/usr/bin",
                     "/lib64",
                     "/usr/lib64",
                     fs::path("/lib") / CLINIC_MULTIARCH,
                     fs::path("/usr/lib") / CLINIC_MULTIARCH,
                     "/usr/lib/gcc",
                     "/usr/libexec/gcc",
                     "/usr/lib/cuda",
                     "/usr/lib/nvidia-cuda-toolkit",
                     "/etc/nvcc.profile"};
  // An installation such as a conda environment holds nothing but tools. /usr holds much else.
  for (const fs::path& prefix :
       {toolkit.folder, toolkit.host_compiler.parent_path().parent_path()}) {
    if (prefix.empty() || prefix == "/usr" || prefix == "/") continue;
    for (const char* part :
         {"include", "targets", "lib/gcc", "x86_64-conda-linux-gnu", "aarch64-conda-linux-gnu"}) {
      access.readable.push_back(prefix / part);
    }
    for (const char* part : {"bin", "lib", "lib64", "libexec", "nvvm"}) {
      access.runnable.push_back(prefix / part);
    }
  }
  return access;
}

}  // namespace clinic::compile
