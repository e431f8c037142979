#include "support/sandbox.hpp"

#include <elf.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <memory>
#include <stdexcept>

namespace clinic::support {
namespace {

// Without `open`, the calls on descriptors reach only those that the program was given.
// Before glibc 2.36, a static program does not start unless `uname` answers.
constexpr std::array kAllowedCalls{
    "read",        "readv",        "write",           "writev",
    "recvfrom",    "sendto",       "close",           "brk",
    "mremap",      "mprotect",     "munmap",          "exit",
    "exit_group",  "rt_sigaction", "rt_sigreturn",    "rt_sigprocmask",
    "sigaltstack", "arch_prctl",   "set_tid_address", "getpid",
    "gettid",      "gettimeofday", "clock_gettime",   "uname"};

struct Filter {
  // The filter is in force before the program is loaded, so it must let one `execveat` through.
  // That call has this in an argument that the system ignores, and the program never learns it.
  std::uint64_t password = 0;
  std::vector<sock_filter> code;
};

// libseccomp's filter also kills a call of another architecture's, whose numbers differ.
Filter make_filter() {
  Filter filter;
  checked(::getrandom(&filter.password, sizeof filter.password, 0), "getrandom");
  const std::unique_ptr<void, void (*)(void*)> rules(::seccomp_init(SCMP_ACT_ERRNO(EPERM)),
                                                     ::seccomp_release);
  const auto require = [](int result) {
    if (result < 0) throw std::system_error(-result, std::generic_category(), "seccomp");
  };
  for (const char* call : kAllowedCalls) {
    require(
        ::seccomp_rule_add(rules.get(), SCMP_ACT_ALLOW, ::seccomp_syscall_resolve_name(call), 0));
  }
  // Memory that is both shared and anonymous stays when most of it is unmapped, past any limit.
  for (const scmp_datum_t flag : {MAP_SHARED, MAP_ANONYMOUS}) {
    const scmp_arg_cmp lacks_it{3, SCMP_CMP_MASKED_EQ, flag, 0};
    require(::seccomp_rule_add_array(rules.get(), SCMP_ACT_ALLOW, SCMP_SYS(mmap), 1, &lacks_it));
  }
  // The C library aborts if this fails. With one thread, there is nobody to wake or to wait for.
  require(::seccomp_rule_add(rules.get(), SCMP_ACT_ERRNO(0), SCMP_SYS(futex), 0));
  const scmp_arg_cmp has_password{5, SCMP_CMP_EQ, filter.password, 0};
  require(
      ::seccomp_rule_add_array(rules.get(), SCMP_ACT_ALLOW, SCMP_SYS(execveat), 1, &has_password));

  const Descriptor file(checked(::memfd_create("filter", MFD_CLOEXEC), "memfd_create"));
  require(::seccomp_export_bpf(rules.get(), file.get()));
  filter.code.resize(checked(::lseek(file.get(), 0, SEEK_END), "lseek") / sizeof(sock_filter));
  checked(::pread(file.get(), filter.code.data(), filter.code.size() * sizeof(sock_filter), 0),
          "pread");
  return filter;
}

template <class Header>
Header header_at(std::string_view bytes, std::uint64_t offset) {
  Header header{};
  if (offset > bytes.size() || bytes.size() - offset < sizeof header) {
    throw std::invalid_argument("it is no executable");
  }
  std::memcpy(&header, bytes.data() + offset, sizeof header);
  return header;
}

void require_static(std::string_view executable) {
  const auto elf = header_at<Elf64_Ehdr>(executable, 0);
  if (!executable.starts_with(ELFMAG) || elf.e_ident[EI_CLASS] != ELFCLASS64) {
    throw std::invalid_argument("it is no executable");
  }
  for (std::uint64_t i = 0; i < elf.e_phnum; ++i) {
    if (header_at<Elf64_Phdr>(executable, elf.e_phoff + i * sizeof(Elf64_Phdr)).p_type ==
        PT_INTERP) {
      throw std::invalid_argument("it names an interpreter");
    }
  }
}

struct Start {
  int file;
  const ResourceLimits& limits;
  const Filter& filter;
  char* const* words;
  char* const* environment;
  const std::vector<int>& descriptors;
  int error = 0;
};

bool set_limit(int resource, rlim_t soft, rlim_t hard) {
  rlimit limit{};
  if (::getrlimit(resource, &limit) != 0) return false;
  limit = {std::min(limit.rlim_max, soft), std::min(limit.rlim_max, hard)};
  return ::setrlimit(resource, &limit) == 0;
}

// Linux before 5.9 has no call for a range.
void close_from(int first) {
  constexpr long kCloseRange = 436;
  if (::syscall(kCloseRange, first, ~0U, 0) == 0) return;
  const long end = ::sysconf(_SC_OPEN_MAX);
  for (int fd = first; fd < end; ++fd) ::close(fd);
}

bool give_up_rights(const Start& start) {
  constexpr rlim_t kStack = 8 << 20;
  const int count = static_cast<int>(start.descriptors.size());
  for (int fd = 0; fd < count; ++fd) {
    if (::dup2(start.descriptors[fd], fd) < 0) return false;
  }
  if (::dup3(start.file, count, O_CLOEXEC) < 0) return false;
  close_from(count + 1);
  // No handler of ours may run in here, and no signal that we ignore may stay ignored.
  struct sigaction plain {};
  for (int signal = 1; signal < NSIG; ++signal) ::sigaction(signal, &plain, nullptr);
  sigset_t none;
  ::sigemptyset(&none);
  const auto seconds = static_cast<rlim_t>(start.limits.cpu_time.count());
  const sock_fprog program{static_cast<unsigned short>(start.filter.code.size()),
                           const_cast<sock_filter*>(start.filter.code.data())};
  return ::setsid() >= 0 && ::prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
         set_limit(RLIMIT_CPU, seconds, seconds + 1) && set_limit(RLIMIT_CORE, 0, 0) &&
         set_limit(RLIMIT_FSIZE, start.limits.file_size, start.limits.file_size) &&
         set_limit(RLIMIT_STACK, kStack, kStack) &&
         set_limit(RLIMIT_AS, start.limits.memory, start.limits.memory) &&
         ::sigprocmask(SIG_SETMASK, &none, nullptr) == 0 &&
         ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

// The child shares our memory until the program is loaded, so it makes system calls and no more.
// A copy of a batch's memory for each case would cost more than the case.
[[gnu::noinline]] pid_t start_child(Start& start) {
  // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork, clang-analyzer-unix.Vfork)
  const pid_t child = ::vfork();
  if (child != 0) return child;
  if (give_up_rights(start)) {
    ::syscall(SYS_execveat, start.descriptors.size(), "", start.words, start.environment,
              AT_EMPTY_PATH, start.filter.password);
  }
  start.error = errno;
  ::syscall(SYS_exit_group, 127);
  return 0;
  // NOLINTEND(clang-analyzer-security.insecureAPI.vfork, clang-analyzer-unix.Vfork)
}

}  // namespace

std::string sandbox_problem() {
  const char* pretend = std::getenv("CLINIC_NO_SECCOMP");
  // A system that has filters looks for this one, and does not find it.
  const bool has_filters =
      ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, nullptr) != 0 && errno == EFAULT;
  if (has_filters && (pretend == nullptr || std::string_view(pretend) != "1")) return "";
  return "this system has no seccomp filters, so host code cannot be confined and is not run. Use "
         "a Linux kernel with CONFIG_SECCOMP_FILTER, such as WSL 2's or any distribution's.";
}

Sandboxed::Sandboxed(std::string_view executable, const ResourceLimits& limits)
    : file_(checked(::memfd_create("program", MFD_CLOEXEC), "memfd_create")), limits_(limits) {
  require_static(executable);
  while (!executable.empty()) {
    executable.remove_prefix(
        checked(::write(file_.get(), executable.data(), executable.size()), "write"));
  }
}

pid_t Sandboxed::start(char* const* words, char* const* environment,
                       const std::vector<int>& descriptors) const {
  static const Filter filter = make_filter();
  const Descriptor file(
      checked(::fcntl(file_.get(), F_DUPFD_CLOEXEC, descriptors.size() + 1), "fcntl"));
  Start start{file.get(), limits_, filter, words, environment, descriptors};
  sigset_t all;
  sigset_t before;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t child = start_child(start);
  const int error = child < 0 ? errno : start.error;
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (error == 0) return child;
  if (child > 0) ::waitpid(child, nullptr, 0);
  throw std::system_error(error, std::generic_category(), "the sandbox");
}

}  // namespace clinic::support
