// Linked only into the programs of tools/package.
#include <sys/random.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "support/installation.hpp"

namespace {

// The C library gives a constructor the arguments of `main`.
[[gnu::constructor]] void start_packaged(int /*argc*/, char** argv) {
  clinic::support::is_packaged = true;
#ifdef __x86_64__
  std::error_code unknown;
  const std::filesystem::path running = std::filesystem::read_symlink("/proc/self/exe", unknown);
  __builtin_cpu_init();
  if (running.filename() == "clinic" && __builtin_cpu_supports("avx2") &&
      __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) {
    // If that fails, this program does the same work more slowly.
    ::execv((running.string() + "-avx2").c_str(), argv);
  }
#endif
}

}  // namespace

// Debian's libarchive calls arc4random_buf, which came with glibc 2.36. Ubuntu 22.04 has 2.35.
extern "C" void __wrap_arc4random_buf(void* bytes, std::size_t size) {
  if (::getrandom(bytes, size, 0) != static_cast<ssize_t>(size)) std::abort();
}

// A table in libarchive names this format, which nothing here writes and which would need libxml2.
extern "C" int __wrap_archive_write_set_format_xar(void* /*archive*/) { std::abort(); }
