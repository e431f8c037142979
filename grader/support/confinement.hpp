// What a process gives up before it reads a stranger's file. None of it can be undone, and the
// process's descendants inherit all of it, so call these only in a child.
#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <vector>

namespace clinic::support {

// Folders (with all beneath them) or single files. A path that does not exist is skipped.
struct Access {
  std::vector<std::filesystem::path> readable;
  std::vector<std::filesystem::path> runnable;  // these can be read too
  std::vector<std::filesystem::path> writable;  // these can be read too
};

// Each limit applies to every process on its own.
struct ResourceLimits {
  std::chrono::seconds cpu_time;  // past it, SIGXCPU
  std::size_t memory;             // of address space
  std::size_t file_size;          // past it, SIGXFSZ
};

// False where the kernel lacks Landlock. CLINIC_NO_LANDLOCK=1 makes any machine seem like that.
bool can_confine();

// Leaves the calling thread no other file and no new socket. Throws if that cannot be done.
void confine(const Access& access);

// Also turns core dumps off. A limit that is already lower stays.
void limit_resources(const ResourceLimits& limits);

// Whether none of this process's own limits is lower.
bool can_grant(const ResourceLimits& limits);

}  // namespace clinic::support
