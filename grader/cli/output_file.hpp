// An option that names a file to write, where "-" is standard output.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/command.hpp"

namespace clinic::cli {

struct OutputFile {
  const char* option_name;
  const char* example;  // of a good name, for an error message
  std::optional<std::string> path;

  Option option(const char* help) { return {option_name, &path, help, "FILE"}; }

  // Call it before the work. `--json kernel.cu` is an easy slip, and would cost a student's file.
  void refuse_to_replace(const std::optional<std::string>& source) const;

  [[nodiscard]] bool takes_standard_output() const { return path == "-"; }

  // Does nothing if the option was not given.
  void write(std::string_view bytes) const;
};

struct JsonOutput : OutputFile {
  JsonOutput() : OutputFile{"--json", "result.json, or - for standard output"} {}

  Option option() {
    return OutputFile::option(
        "Also write the result as JSON; - writes it alone, to standard output");
  }
};

}  // namespace clinic::cli
