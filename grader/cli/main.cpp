#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cstdio>

#include "cli/command.hpp"
#include "lab/own_labs.hpp"
#include "support/error.hpp"
#include "support/role.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

using Words = std::vector<std::string>;

bool is_positional(const Option& option) { return !option.names.starts_with('-'); }

// CLI11 would take "-1" and "010" for numbers that the user did not mean.
std::uint64_t whole_number(const std::string& name, const std::string& text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc{} && end == text.data() + text.size()) return number;
  throw CLI::ValidationError(
      fmt::format("{} takes a whole number from 0 to 2^64 - 1, not '{}'", name, text));
}

// Adds an option of each type of value.
struct Binder {
  CLI::App& app;
  const Option& option;

  CLI::Option* operator()(bool* flag) const { return app.add_flag(option.names, *flag); }

  CLI::Option* operator()(Words* words) const {
    return app.add_option(option.names, *words)->allow_extra_args(is_positional(option));
  }

  template <class Value>
  CLI::Option* operator()(Value* value) const {
    return app.add_option_function<std::string>(
        option.names, [value, name = option.names](const std::string& text) {
          if constexpr (std::is_assignable_v<Value&, std::string>) {
            *value = text;
          } else {
            *value = whole_number(name, text);
          }
        });
  }
};

void add_option(CLI::App& app, const Option& option) {
  CLI::Option* added = std::visit(Binder{app, option}, option.value);
  // CLI11 starts a description at column 30, and does not wrap it.
  const std::string help(support::trim(report::Style{.width = 70}.paragraph("", option.help)));
  const bool required = option.required || (is_positional(option) &&
                                            std::holds_alternative<std::string*>(option.value));
  added->description(help)->required(required)->type_name(option.value_name);
  if (option.choices.empty()) return;
  added->type_name(CLI::detail::join(option.choices, "|"));
  added->check([choices = option.choices](const std::string& text) {
    if (std::ranges::find(choices, text) != choices.end()) return std::string();
    return fmt::format("'{}' is not one of {}", text, support::listed(choices));
  });
}

// A command whose last positional argument is a list gets what follows `--` there, untouched.
Words* list_for_rest(const std::vector<Option>& options) {
  const auto last = std::find_if(options.rbegin(), options.rend(), is_positional);
  if (last == options.rend() || last->required) return nullptr;
  Words* const* list = std::get_if<Words*>(&last->value);
  return list == nullptr ? nullptr : *list;
}

void refuse_extras(const CLI::App& app) {
  for (const std::string& word : app.remaining()) {
    if (word == "--") continue;
    if (!word.starts_with('-')) {
      throw CLI::ValidationError(fmt::format("'{}' is one argument too many", word));
    }
    Words names;
    for (const CLI::Option* option : app.get_options()) {
      for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    }
    const std::string typed = word.substr(0, word.find('='));
    const auto near = support::nearest(typed, names);
    throw CLI::ValidationError(fmt::format("there is no option {}{}", typed,
                                           near ? fmt::format(" (did you mean {}?)", *near) : ""));
  }
}

void parse(CLI::App& app, const Words& words, const std::vector<Option>& options) {
  app.allow_extras();
  for (const Option& option : options) add_option(app, option);
  Words* const list = list_for_rest(options);
  const auto dashes = list == nullptr ? words.end() : std::ranges::find(words, "--");
  app.parse(Words(std::make_reverse_iterator(dashes), words.rend()));
  refuse_extras(app);
  if (dashes != words.end()) list->insert(list->end(), dashes + 1, words.end());
}

void mention_missing_labs() {
  std::fflush(stdout);
  for (const lab::MissingLab& lab : lab::missing_labs()) {
    fmt::print(stderr, "clinic: {} is left out. To see why, run: {} grade {}\n", lab.id,
               program_word(), lab.id);
  }
}

Exit run_command(const Registration& command, const Words& words) {
  CLI::App app(command.summary, fmt::format("{} {}", program_word(), command.name));
  try {
    const Exit status = command.run([&](const std::vector<Option>& options) {
      parse(app, words, options);
      if (const auto workbook = lab::Workbook::find_nearest()) lab::load_own_labs(*workbook);
    });
    if (command.group == Registration::Group::students) mention_missing_labs();
    return status;
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}", app.help());
    return Exit::pass;
  } catch (const CLI::ParseError& error) {
    throw support::UserError(
        fmt::format("{}. For the usage, run: {} --help", error.what(), app.get_name()));
  }
}

Exit dispatch(const Words& words) {
  if (words.empty()) {
    fmt::print(stderr, "{}", overview(report::Style::for_stream(STDERR_FILENO)));
    return Exit::usage;
  }
  if (words[0] == "--version") {
    fmt::print("Kernel Clinic {}\n", CLINIC_VERSION);
    return Exit::pass;
  }
  if (words[0] != "--help" && words[0] != "-h" && words[0] != "help") {
    return run_command(find_command(words[0]), {words.begin() + 1, words.end()});
  }
  if (words.size() > 1) return run_command(find_command(words[1]), {"--help"});
  fmt::print("{}", overview(report::Style::for_stream(STDOUT_FILENO)));
  return Exit::pass;
}

Exit complain(Exit status, std::string_view message) {
  std::fflush(stdout);
  std::fprintf(stderr, "clinic: %s\n", support::printable(message).c_str());
  return status;
}

Exit run(const Words& words) {
  constexpr const char* kLostOutput = "cannot write to standard output. Check the free space.";
  try {
    const Exit status = dispatch(words);
    std::fflush(stdout);
    return std::ferror(stdout) != 0 ? complain(Exit::usage, kLostOutput) : status;
  } catch (const support::UserError& error) {
    return complain(Exit::usage, error.what());
  } catch (const std::exception& error) {
    if (std::ferror(stdout) != 0) return complain(Exit::usage, kLostOutput);
    return complain(Exit::not_graded,
                    fmt::format("stopped by a fault that is not your kernel's: {}\n"
                                "To check this machine, run: {} doctor",
                                error.what(), program_word()));
  }
}

}  // namespace
}  // namespace clinic::cli

int main(int argc, char** argv) {
  clinic::support::Role::serve_if_asked(argc, argv);
  return static_cast<int>(clinic::cli::run({argv + std::min(argc, 1), argv + argc}));
}
