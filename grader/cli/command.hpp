// A command is one file that defines a function and its `Registration`. Only main.cpp includes
// CLI11, which takes longer to compile than most whole modules.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "report/style.hpp"

namespace clinic::cli {

enum class Exit { pass = 0, fail = 1, usage = 2, not_graded = 3, meson_skip = 77 };

struct Option {
  std::string names;  // "--seed", "-I", or "LAB" for a positional argument
  std::variant<bool*, std::string*, std::optional<std::string>*, std::uint64_t*,
               std::optional<std::uint64_t>*, std::vector<std::string>*>
      value;  // a `bool` is a flag
  std::string help;
  std::string value_name;  // "FILE"
  std::vector<std::string> choices;
  bool required = false;  // a positional `std::string` always is
};

// Every command first calls this, to have its variables filled in from the command line. For --help
// and for wrong usage it throws, so the command goes no further.
using Parse = std::function<void(const std::vector<Option>& options)>;

struct Registration {
  enum class Group { students, instructors, authors, machine };

  Registration(const char* name, Group group, const char* summary,
               Exit (*run)(const Parse&)) noexcept;

  const char* name;
  Group group;
  const char* summary;
  Exit (*run)(const Parse&);  // throws `support::UserError` for wrong usage or set-up
};

// Throws `support::UserError`, with a suggestion.
const Registration& find_command(std::string_view name);

// Every command, by who it is for.
std::string overview(const report::Style& style);

// How to type this program in the current folder, quoted for a shell: "build/clinic".
std::string program_word();

}  // namespace clinic::cli
