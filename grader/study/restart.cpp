#include "study/restart.hpp"

#include <string>

#include "support/files.hpp"

namespace clinic::study {
namespace {
namespace fs = std::filesystem;

constexpr const char* kSaved = ".saved-";

// Not in .progress/, which may be thrown away, and not a .cu, which a batch would take for an
// answer.
fs::path keep(const fs::path& kernel, const std::string& work) {
  for (int number = 1;; ++number) {
    fs::path copy = kernel.string() + kSaved + std::to_string(number);
    const fs::file_status status = fs::symlink_status(copy);
    if (fs::is_regular_file(status) && support::read_file(copy) == work) return copy;
    if (fs::exists(status)) continue;
    support::write_file(copy, work);
    return copy;
  }
}

}  // namespace

std::optional<fs::path> restart(const fs::path& kernel, std::string_view fresh,
                                std::string_view other_start) {
  std::optional<fs::path> copy;
  if (fs::exists(kernel)) {
    const std::string work = support::read_file(kernel);
    if (work == fresh) return std::nullopt;
    if (work != other_start) copy = keep(kernel, work);
  }
  // What a link leads to lies outside the lab, and is not ours to overwrite.
  if (fs::is_symlink(kernel)) fs::remove(kernel);
  support::write_file(kernel, fresh);
  return copy;
}

std::vector<fs::path> saved_copies(const fs::path& kernel) {
  std::vector<fs::path> copies;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(kernel.parent_path(), unreadable)) {
    if (entry.path().string().starts_with(kernel.string() + kSaved)) copies.push_back(entry.path());
  }
  return copies;
}

}  // namespace clinic::study
