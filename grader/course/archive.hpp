// Zips and tarballs, through libarchive. Nothing is ever unpacked to disk, so no entry's name can
// reach a file.
#pragma once

#include <cstdint>
#include <ctime>
#include <filesystem>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>

namespace clinic::course {

// False in a program built without libarchive, where every function below throws.
extern const bool kHasArchives;

class ArchiveError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Member {
  enum class Type { file, folder, link, special };
  std::string name;  // empty for the one entry of a compressed file
  Type type = Type::file;
  std::uint64_t size = 0;  // 0 for that entry, which does not say
  std::time_t modified = 0;
  bool skips_free = false;                             // passing over it does not unpack it
  std::function<std::string(std::size_t limit)> read;  // once; throws `ArchiveError`
};

// A file, or its bytes.
using ArchiveSource = std::variant<std::filesystem::path, std::string_view>;

// Stops when `visit` returns false. Throws `ArchiveError`.
void read_archive(const ArchiveSource& packed, const std::function<bool(const Member&)>& visit);

struct NamedBytes {
  std::string name;
  std::string bytes;
  bool executable = false;
};

// An archive of the kind that `name` ends in.
std::string pack(const std::string& name, std::span<const NamedBytes> files);

}  // namespace clinic::course
