// Compiled work that is kept in a folder, by all of its inputs.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace clinic::compile {

// A folder of ours in the user's cache. Empty if there is no home.
std::filesystem::path users_cache(const char* name);

class CacheEntry {
 public:
  // What test programs share, in the folder that CLINIC_COMPILE_CACHE names. Without that variable
  // nothing is kept. Whoever sets it must name another folder when the compilers change.
  explicit CacheEntry(const std::string& inputs);

  // Nothing is kept if `folder` is empty.
  CacheEntry(const std::string& inputs, const std::filesystem::path& folder);

  [[nodiscard]] std::optional<std::string> read() const;
  void write(const std::string& bytes) const;

 private:
  std::string inputs_;  // the file starts with them, so two with one hash are told apart
  std::filesystem::path file_;
};

}  // namespace clinic::compile
