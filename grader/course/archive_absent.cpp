// Stands in for archive.cpp where libarchive is not installed.
#include "course/archive.hpp"

namespace clinic::course {

constexpr const char* kAbsent =
    "this program was built without libarchive (install libarchive-dev and build again)";

const bool kHasArchives = false;

void read_archive(const ArchiveSource& /*packed*/,
                  const std::function<bool(const Member&)>& /*visit*/) {
  throw ArchiveError(kAbsent);
}

std::string pack(const std::string& /*name*/, std::span<const NamedBytes> /*files*/) {
  throw ArchiveError(kAbsent);
}

}  // namespace clinic::course
