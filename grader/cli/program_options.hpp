// The options of the commands that build a whole program.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "runtime/build.hpp"

namespace clinic::cli {

struct ProgramOptions {
  std::vector<std::string> folders;
  std::vector<std::string> macros;

  // They follow the sources, which each command describes in its own words.
  std::vector<Option> options(runtime::Settings& settings) {
    return {
        {"ARGUMENTS", &settings.arguments, "After --, for the program"},
        {"-I", &folders, "A folder of headers", "FOLDER"},
        {"-D", &macros, "A macro", "NAME[=VALUE]"},
        {"--nvcc", &settings.nvcc_options, "Any other option of nvcc's: --nvcc=-std=c++20",
         "OPTION"},
        {"--limit", &settings.limit,
         "The warp instructions that one block may run before it is taken not to end. By default " +
             std::to_string(runtime::kDefaultLimit) + "; 0 for no limit",
         "N"}};
  }

  void apply_to(runtime::Settings& settings) const {
    for (const std::string& folder : folders) settings.nvcc_options.push_back("-I" + folder);
    for (const std::string& macro : macros) settings.nvcc_options.push_back("-D" + macro);
  }
};

}  // namespace clinic::cli
