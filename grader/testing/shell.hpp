// Runs a command line as a person would type it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include "support/process.hpp"
#include "support/text.hpp"

namespace clinic::testing {

using Ran = support::Finished;

// With /bin/sh, in `folder`, with nothing on standard input.
Ran run_shell(const std::string& command, const std::filesystem::path& folder = ".");

inline bool has(std::string_view text, std::string_view part) {
  return support::contains(text, part);
}

}  // namespace clinic::testing
