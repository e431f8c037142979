#include "compile/machine_fault.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "compile/toolkit.hpp"
#include "support/descriptor.hpp"
#include "support/text.hpp"

namespace clinic::compile {
namespace {

// Some twice what nvcc needs for a file with CUB. It removes its files as it fails, so a disk that
// it has filled is no longer full.
constexpr std::uintmax_t kFewestFreeBytes = 32 << 20;
constexpr std::size_t kFewestDescriptors = 16;

constexpr const char* kFullDisk =
    "the disk with the compiler's temporary files is full, or nearly. Free some room, or set "
    "TMPDIR to another folder.";
constexpr const char* kNoDescriptors =
    "the compiler could open no more files. Raise the limit with ulimit -n, and try again.";

}  // namespace

std::string machine_fault_in(std::string_view whole_log) {
  // Quoted source is indented, and a file can word these two errors itself.
  std::string log;
  for (const std::string_view line : support::split_lines(whole_log)) {
    if (line.starts_with(' ') || line.starts_with('\t') || support::contains(line, "#error") ||
        support::contains(line, "static assertion")) {
      continue;
    }
    log.append(line) += '\n';
  }
  const auto has_any = [&](std::initializer_list<const char*> phrases) {
    return std::ranges::any_of(phrases,
                               [&](auto phrase) { return support::contains(log, phrase); });
  };
  if (has_any({"No space left on device", "Disk quota exceeded"})) return kFullDisk;
  if (has_any({"nvcc fatal"}) && find_host_compiler().empty()) return kNoHostCompiler;
  if (has_any({"Too many open files", "cannot open shared object file", "could not be opened"}))
    return kNoDescriptors;
  if (has_any({"Resource temporarily unavailable", "Cannot fork"})) {
    return "the compiler could start no more processes. Try again when the machine is less busy.";
  }
  if (has_any({"Killed signal", "Terminated signal", "Hangup signal", "Interrupt signal",
               "signal 9 ", "signal 15 ", "signal 1 ", "signal 2 "})) {
    return "a step of the compiler was ended from outside; the machine may be short of memory.";
  }
  return "";
}

std::string shortage(const std::string& folder) {
  std::error_code unknown;
  if (!folder.empty() && std::filesystem::space(folder, unknown).available < kFewestFreeBytes) {
    return kFullDisk;
  }
  std::array<support::Descriptor, kFewestDescriptors> spare;
  for (support::Descriptor& copy : spare) {
    copy = support::Descriptor(::dup(STDIN_FILENO));
    if (copy.get() < 0) return kNoDescriptors;
  }
  return "";
}

}  // namespace clinic::compile
