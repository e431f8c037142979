#include "compile/cache.hpp"

#include <cstdlib>

#include "support/files.hpp"
#include "support/message.hpp"

namespace clinic::compile {

CacheEntry::CacheEntry(const std::string& inputs) : inputs_(support::packed(inputs)) {
  const char* folder = std::getenv("CLINIC_COMPILE_CACHE");
  if (folder == nullptr || *folder == '\0') return;
  file_ = std::filesystem::path(folder) / std::to_string(std::hash<std::string>()(inputs));
}

std::optional<std::string> CacheEntry::read() const {
  const std::string kept = exists(file_) ? support::read_file(file_) : "";
  return kept.starts_with(inputs_) ? std::optional(kept.substr(inputs_.size())) : std::nullopt;
}

void CacheEntry::write(const std::string& bytes) const {
  if (!file_.empty()) support::write_file(file_, inputs_ + bytes);
}

}  // namespace clinic::compile
