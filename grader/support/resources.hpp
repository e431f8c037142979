// What this process may take of the machine, and what it does take.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <vector>

namespace clinic::support {

// In bytes: the machine's memory, or less if our cgroup or one above it says so. `root` is where
// /proc and /sys are.
std::uint64_t usable_memory(const std::filesystem::path& root = "/");

struct Descendant {
  pid_t id = 0;
  int depth = 0;
};

// The process itself, at depth 0, and all that descend from it.
std::vector<Descendant> family_of(pid_t process);

// What that process and its descendants hold, in bytes, apart from files and shared libraries.
std::uint64_t memory_held_by(pid_t process);

// Raises the limit on open files as far as it may, for our children too, and returns it.
std::uint64_t raise_descriptor_limit();

}  // namespace clinic::support
