#include "support/confinement.hpp"

#include <fcntl.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string_view>

#include "support/descriptor.hpp"
#include "support/files.hpp"

namespace clinic::support {
namespace {

// Landlock's interface is spelt out here because the headers at build time (conda's, above all)
// are often older than the kernel at run time.
constexpr long kCreateRuleset = 444;
constexpr long kAddRule = 445;
constexpr long kRestrictSelf = 446;
constexpr int kAskVersion = 1;
constexpr int kPathBeneath = 1;

constexpr std::uint64_t kExecute = 1 << 0;
constexpr std::uint64_t kWriteFile = 1 << 1;
constexpr std::uint64_t kReadFile = 1 << 2;
constexpr std::uint64_t kReadFolder = 1 << 3;
constexpr std::uint64_t kRemoveFile = 1 << 5;
constexpr std::uint64_t kMakeFile = 1 << 8;
constexpr std::uint64_t kTruncate = 1 << 14;
constexpr std::uint64_t kFileRights = kExecute | kWriteFile | kReadFile | kTruncate;

struct Ruleset {
  std::uint64_t files;
  std::uint64_t network;
  std::uint64_t scopes;
};

struct [[gnu::packed]] PathRule {
  std::uint64_t allowed;
  std::int32_t fd;
};

long landlock_version() { return ::syscall(kCreateRuleset, nullptr, 0, kAskVersion); }

// Everything that a kernel of this version can forbid.
Ruleset all_rights(long version) {
  const int file_rights = version >= 5 ? 16 : version >= 3 ? 15 : version == 2 ? 14 : 13;
  return {.files = (std::uint64_t{1} << file_rights) - 1,
          .network = version >= 4 ? 3U : 0U,  // TCP bind and connect
          .scopes = version >= 6 ? 3U : 0U};  // abstract sockets, and signals to outsiders
}

void allow(const Descriptor& ruleset, const std::vector<std::filesystem::path>& paths,
           std::uint64_t rights) {
  for (const std::filesystem::path& path : paths) {
    const Descriptor target(::open(path.c_str(), O_PATH | O_CLOEXEC));
    if (target.get() < 0) continue;
    const PathRule rule{is_directory(path) ? rights : rights & kFileRights, target.get()};
    checked(::syscall(kAddRule, ruleset.get(), kPathBeneath, &rule, 0), "landlock_add_rule");
  }
}

// Landlock covers no UDP, and TCP only since Linux 6.7. An io_uring can open sockets too.
void forbid_sockets() {
  const std::unique_ptr<void, void (*)(void*)> filter(::seccomp_init(SCMP_ACT_ALLOW),
                                                      ::seccomp_release);
  const auto require = [](int result) {
    if (result < 0) throw std::system_error(-result, std::generic_category(), "seccomp");
  };
  for (const char* call : {"socket", "io_uring_setup"}) {
    require(::seccomp_rule_add(filter.get(), SCMP_ACT_ERRNO(EACCES),
                               ::seccomp_syscall_resolve_name(call), 0));
  }
  require(::seccomp_load(filter.get()));
}

// AddressSanitizer reserves terabytes at start, which a limit on address space must leave out.
std::size_t reserved_memory() {
#ifdef __SANITIZE_ADDRESS__
  return std::stoull(read_file("/proc/self/statm")) * ::getpagesize();
#else
  return 0;
#endif
}

void lower_limit(decltype(RLIMIT_CPU) resource, rlim_t soft, rlim_t hard) {
  rlimit limit{};
  checked(::getrlimit(resource, &limit), "getrlimit");
  limit = {std::min(limit.rlim_cur, soft), std::min(limit.rlim_max, hard)};
  checked(::setrlimit(resource, &limit), "setrlimit");
}

}  // namespace

bool can_confine() {
  const char* pretend = std::getenv("CLINIC_NO_LANDLOCK");
  return (pretend == nullptr || std::string_view(pretend) != "1") && landlock_version() >= 1;
}

void confine(const Access& access) {
  const Ruleset handled = all_rights(checked(landlock_version(), "Landlock"));
  const Descriptor ruleset(static_cast<int>(
      checked(::syscall(kCreateRuleset, &handled, sizeof handled, 0), "landlock_create_ruleset")));
  constexpr std::uint64_t kRead = kReadFile | kReadFolder;
  allow(ruleset, access.readable, kRead);
  allow(ruleset, access.runnable, kRead | kExecute);
  allow(ruleset, access.writable,
        (kRead | kWriteFile | kMakeFile | kRemoveFile | kTruncate) & handled.files);
  checked(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "prctl");
  checked(::syscall(kRestrictSelf, ruleset.get(), 0), "landlock_restrict_self");
  forbid_sockets();
}

bool can_grant(const ResourceLimits& limits) {
  const auto allows = [](int resource, rlim_t wanted) {
    rlimit limit{};
    return ::getrlimit(resource, &limit) == 0 && limit.rlim_cur >= wanted;
  };
  return allows(RLIMIT_CPU, limits.cpu_time.count()) && allows(RLIMIT_AS, limits.memory) &&
         allows(RLIMIT_DATA, limits.memory) && allows(RLIMIT_FSIZE, limits.file_size);
}

void limit_resources(const ResourceLimits& limits) {
  const auto seconds = static_cast<rlim_t>(limits.cpu_time.count());
  lower_limit(RLIMIT_CPU, seconds, seconds + 1);
  const rlim_t memory = limits.memory + reserved_memory();
  lower_limit(RLIMIT_AS, memory, memory);
  lower_limit(RLIMIT_FSIZE, limits.file_size, limits.file_size);
  lower_limit(RLIMIT_CORE, 0, 0);
}

}  // namespace clinic::support
