#include "compile/cache.hpp"

#include <cstdlib>

#include "support/files.hpp"
#include "support/message.hpp"

namespace clinic::compile {
namespace {

std::filesystem::path tests_folder() {
  const char* folder = std::getenv("CLINIC_COMPILE_CACHE");
  return folder == nullptr ? "" : folder;
}

}  // namespace

std::filesystem::path users_cache(const char* name) {
  using std::filesystem::path;
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache == '/') return path(cache) / "kernel-clinic" / name;
  const char* home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? path(home) / ".cache/kernel-clinic" / name : "";
}

CacheEntry::CacheEntry(const std::string& inputs) : CacheEntry(inputs, tests_folder()) {}

CacheEntry::CacheEntry(const std::string& inputs, const std::filesystem::path& folder)
    : inputs_(support::packed(inputs)) {
  if (!folder.empty()) file_ = folder / std::to_string(std::hash<std::string>()(inputs));
}

std::optional<std::string> CacheEntry::read() const {
  const std::string kept = exists(file_) ? support::read_file(file_) : "";
  return kept.starts_with(inputs_) ? std::optional(kept.substr(inputs_.size())) : std::nullopt;
}

void CacheEntry::write(const std::string& bytes) const {
  if (!file_.empty()) support::write_file(file_, inputs_ + bytes);
}

}  // namespace clinic::compile
