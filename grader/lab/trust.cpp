#include "lab/trust.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/descriptor.hpp"
#include "support/files.hpp"

namespace clinic::lab {
namespace fs = std::filesystem;
namespace {

fs::path trust_mark(const Workbook& workbook) {
  return workbook.root() / ".progress" / fmt::format("trusted-{}", ::geteuid());
}

// What no archive or repository can carry or foresee: the inode that the folder got on this disk,
// and the nanosecond at which it did.
std::string identity_of(const fs::path& folder) {
  struct statx status {};
  support::checked(::statx(AT_FDCWD, folder.c_str(), 0, STATX_INO | STATX_BTIME, &status), "statx");
  return fmt::format("{} {} {}\n", status.stx_ino, status.stx_btime.tv_sec,
                     status.stx_btime.tv_nsec);
}

}  // namespace

void trust(const Workbook& workbook) {
  support::write_file(trust_mark(workbook), identity_of(workbook.root()));
}

bool is_trusted(const Workbook& workbook) {
  std::error_code absent;
  const std::optional<Workbook> bundled = Workbook::bundled();
  if (bundled && fs::equivalent(bundled->root(), workbook.root(), absent)) return true;
  // On a shared disk, others can make a mark in a folder of their own.
  struct stat mark {};
  return ::lstat(trust_mark(workbook).c_str(), &mark) == 0 && S_ISREG(mark.st_mode) &&
         mark.st_uid == ::geteuid() &&
         support::read_file(trust_mark(workbook), 100) == identity_of(workbook.root());
}

}  // namespace clinic::lab
