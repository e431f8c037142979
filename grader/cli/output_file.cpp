#include "cli/output_file.hpp"

#include <fmt/core.h>

#include "support/error.hpp"
#include "support/files.hpp"

namespace clinic::cli {

void OutputFile::refuse_to_replace(const std::optional<std::string>& source) const {
  if (!path || takes_standard_output()) return;
  std::error_code absent;
  if (path->empty() || path->ends_with(".cu") || std::filesystem::is_directory(*path, absent) ||
      (source && std::filesystem::equivalent(*path, *source, absent))) {
    throw support::UserError(
        fmt::format("{} takes the file to write, and '{}' will not do. Give a name such as {}.",
                    option_name, *path, example));
  }
}

void OutputFile::write(std::string_view bytes) const {
  if (takes_standard_output()) return fmt::print("{}", bytes);
  if (path) support::write_file(*path, bytes);
}

}  // namespace clinic::cli
