#include "course/unpack.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "course/archive.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::course {
namespace fs = std::filesystem;
namespace {

using Status = Entry::Status;

// What is left to one student's archive.
struct Allowance {
  std::uint64_t bytes = 0;
  int members = kMostMembers;
  int depth = 0;
};

bool is_clutter(std::string_view path) {
  return std::ranges::any_of(support::split(path, '/'), [](std::string_view part) {
    return part.starts_with('.') || part == "__MACOSX" || part == "Thumbs.db" ||
           part == "desktop.ini";
  });
}

// Windows writes backslashes, and tar a leading "./".
std::string tidied(std::string name) {
  std::ranges::replace(name, '\\', '/');
  while (name.starts_with("./")) name.erase(0, 2);
  return name;
}

bool climbs_out(std::string_view name) {
  const bool has_drive = name.size() > 2 && name.substr(1, 2) == ":/";
  return name.starts_with('/') || has_drive ||
         std::ranges::count(support::split(name, '/'), "..") > 0;
}

std::string megabytes(std::uint64_t bytes) { return fmt::format("{} MB", bytes >> 20); }

class Walk {
 public:
  Walk(const fs::path& results, const VisitEntry& visit) : results_(results), visit_(visit) {}

  void folder(const fs::path& place, const std::string& prefix) {
    for (const fs::directory_entry& item : fs::directory_iterator(place)) {
      const std::string name = item.path().filename().string();
      struct stat facts {};
      std::error_code absent;
      if (::lstat(item.path().c_str(), &facts) == 0 && S_ISDIR(facts.st_mode) &&
          !is_clutter(name)) {
        try {
          if (fs::equivalent(item, results_, absent)) continue;
          report(prefix + name + '/', Status::folder);
          folder(item, prefix + name + '/');
        } catch (const fs::filesystem_error& error) {
          report(prefix + name + '/', Status::unread, error.code().message());
        }
        continue;
      }
      const auto other = S_ISLNK(facts.st_mode) ? Member::Type::link : Member::Type::special;
      const auto read = [&](std::size_t limit) { return support::read_file(item, limit); };
      member(prefix,
             {.name = name,
              .type = S_ISREG(facts.st_mode) ? Member::Type::file : other,
              .size = static_cast<std::uint64_t>(facts.st_size),
              .modified = facts.st_mtime,
              .read = read},
             nullptr);
    }
  }

  // `allowance` is null for the download's own files.
  void member(const std::string& prefix, const Member& item, Allowance* allowance) {
    const std::string name = tidied(item.name);
    const std::string path = prefix + name;
    if (climbs_out(name)) return report(path, Status::refused, "its path climbs out of the folder");
    if (item.type == Member::Type::folder) {
      if (allowance != nullptr || name.empty() || is_clutter(name)) return;
      return report(path.ends_with('/') ? path : path + '/', Status::folder);
    }
    if (is_clutter(name)) return report(path, Status::clutter);
    if (item.type == Member::Type::link) return report(path, Status::refused, "it is a link");
    if (item.type == Member::Type::special) {
      return report(path, Status::refused, "it is no plain file");
    }
    if (item.size > kLargestArchive) {
      return report(path, is_archive(name) ? Status::unread : Status::refused,
                    fmt::format("it holds {}, and the limit is {}", megabytes(item.size),
                                megabytes(kLargestArchive)));
    }
    // A compressed file declares no size, so it is charged for what is read.
    const auto read = [&](std::size_t limit) {
      if (allowance == nullptr) return item.read(limit);
      std::string bytes = item.read(std::min(limit, item.size + allowance->bytes));
      if (bytes.size() > item.size) allowance->bytes -= bytes.size() - item.size;
      return bytes;
    };
    try {
      if (is_archive(name)) return archive(path, read(kLargestArchive), allowance);
      visit_({.path = path, .modified = item.modified}, read);
    } catch (const ArchiveError& error) {
      report(path, Status::unread, error.what());
    } catch (const support::UserError& error) {
      report(path, Status::unread, error.what());
    }
  }

 private:
  void archive(const std::string& path, std::string_view bytes, Allowance* outer) {
    Allowance own{std::clamp(bytes.size() * kHighestRatio, kAlwaysUnpacked, kMostUnpacked)};
    Allowance& allowance = outer != nullptr ? *outer : own;
    if (allowance.depth == kDeepestNesting) {
      return report(path, Status::refused,
                    fmt::format("archives are nested more than {} deep", kDeepestNesting));
    }
    bool is_empty = true;
    read_archive(bytes, [&](Member item) {
      is_empty &= item.type == Member::Type::folder;
      if (item.name.empty()) item.name = fs::path(path).stem().string();
      if (--allowance.members < 0) {
        report(path, Status::unread, fmt::format("it has more than {} entries", kMostMembers));
        return false;
      }
      if (item.skips_free && is_clutter(tidied(item.name))) item.size = 0;
      if (item.size > allowance.bytes || allowance.bytes == 0) {
        report(path + '/' + item.name, Status::refused,
               fmt::format("it unpacks to {}, like an archive bomb", megabytes(item.size)));
        return item.skips_free;
      }
      allowance.bytes -= item.size;
      ++allowance.depth;
      member(path + '/', item, &allowance);
      --allowance.depth;
      return true;
    });
    if (is_empty) report(path, Status::refused, "it is an empty archive");
  }

  void report(const std::string& path, Status status, const std::string& problem = "") {
    visit_({.path = path, .status = status, .problem = problem}, nullptr);
  }

  const fs::path& results_;
  const VisitEntry& visit_;
};

}  // namespace

void unpack(const fs::path& download, const fs::path& results, const VisitEntry& visit) {
  Walk walk(results, visit);
  try {
    if (!fs::is_regular_file(download)) return walk.folder(download, "");
    read_archive(download, [&](const Member& item) {
      walk.member("", item, nullptr);
      return true;
    });
  } catch (const fs::filesystem_error& error) {
    throw support::UserError(fmt::format("cannot read {}: {}. Give the download's zip or folder.",
                                         support::display_path(download), error.code().message()));
  } catch (const ArchiveError& error) {
    throw support::UserError(fmt::format("cannot open {}: {}. {}", support::display_path(download),
                                         error.what(),
                                         kHasArchives ? "Download it again, or give a folder."
                                                      : "Or unpack it, and give the folder."));
  }
}

bool is_archive(std::string_view name) {
  constexpr std::array kEndings{".zip", ".tar", ".tgz", ".gz", ".bz2",
                                ".xz",  ".zst", ".7z",  ".rar"};
  const std::string lower = support::lower_case(name);
  return std::ranges::any_of(kEndings, [&](const char* end) { return lower.ends_with(end); });
}

}  // namespace clinic::course
