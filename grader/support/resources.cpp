#include "support/resources.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "support/text.hpp"

namespace clinic::support {
namespace {

std::uint64_t bytes_in_pages(std::uint64_t pages) { return pages * ::sysconf(_SC_PAGESIZE); }

// The name in the second field of `stat` may hold anything, brackets too.
std::multimap<pid_t, pid_t> children_by_parent() {
  std::multimap<pid_t, pid_t> children;
  std::error_code gone;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", gone)) {
    const std::string id = entry.path().filename();
    std::string stat;
    if (!is_digits(id) || !std::getline(std::ifstream(entry.path() / "stat"), stat)) continue;
    char state = 0;
    pid_t parent = 0;
    std::istringstream(stat.substr(stat.rfind(')') + 1)) >> state >> parent;
    children.emplace(parent, std::stoi(id));
  }
  return children;
}

}  // namespace

// Each line is "id:controllers:path". Version 2 of cgroups names no controller.
std::uint64_t usable_memory(const std::filesystem::path& root) {
  std::uint64_t least = bytes_in_pages(::sysconf(_SC_PHYS_PAGES));
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::string_view controllers = between(line, ":", ":");
    if (!controllers.empty() && !contains(controllers, "memory")) continue;
    std::filesystem::path folder = root / "sys/fs/cgroup" / controllers;
    const char* file = controllers.empty() ? "memory.max" : "memory.limit_in_bytes";
    for (const std::string_view name :
         split(std::string_view(line).substr(line.find(":/") + 1), '/')) {
      folder /= name;
      if (std::uint64_t limit = 0; std::ifstream(folder / file) >> limit)
        least = std::min(least, limit);
    }
  }
  return least;
}

std::vector<Descendant> family_of(pid_t process) {
  const std::multimap<pid_t, pid_t> children = children_by_parent();
  std::vector<Descendant> family{{process}};
  // Ids are used again, so a list that was read bit by bit could hold a ring.
  for (std::size_t i = 0; i < family.size() && i <= children.size(); ++i) {
    for (auto [child, end] = children.equal_range(family[i].id); child != end; ++child) {
      family.push_back({child->second, family[i].depth + 1});
    }
  }
  return family;
}

std::uint64_t memory_held_by(pid_t process) {
  std::uint64_t pages = 0;
  for (const Descendant& member : family_of(process)) {
    std::uint64_t all = 0;
    std::uint64_t resident = 0;
    std::uint64_t of_files = 0;
    std::ifstream("/proc/" + std::to_string(member.id) + "/statm") >> all >> resident >> of_files;
    pages += resident - std::min(of_files, resident);
  }
  return bytes_in_pages(pages);
}

std::uint64_t raise_descriptor_limit() {
  constexpr rlim_t kPlenty = 1 << 16;
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::max(limit.rlim_cur, std::min(limit.rlim_max, kPlenty));
  ::setrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

}  // namespace clinic::support
