#include "support/installation.hpp"

#include "support/files.hpp"

namespace clinic::support {

std::filesystem::path own_program() {
  std::filesystem::path running = std::filesystem::read_symlink("/proc/self/exe");
  return is_packaged && running.filename() == "clinic-avx2" ? running.replace_filename("clinic")
                                                            : running;
}

// The link in /proc still leads to a program that has been rebuilt since it started.
std::string own_program_bytes() {
  return read_file(is_packaged ? own_program() : "/proc/self/exe");
}

}  // namespace clinic::support
