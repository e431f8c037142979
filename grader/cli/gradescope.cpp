#include <fmt/core.h>

#include <random>

#include "cli/command.hpp"
#include "course/archive.hpp"
#include "course/autograder.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

using support::UserError;

constexpr std::uint64_t kMostPoints = 1'000'000;

Exit run_gradescope(const Parse& parse) {
  std::string zip;
  std::vector<std::string> lab_names;
  std::uint64_t points = 100;
  std::optional<std::string> course_file;
  std::optional<std::uint64_t> seed;
  parse({{"ZIP", &zip, "The new file to write"},
         {"--labs", &lab_names, "The assignment's labs, such as 1,2,5. By default, all", "LABS"},
         {"--points", &points, "What the labs are worth together. By default, 100", "N"},
         {"--course", &course_file, "Take the weights of labs and checks from this file", "FILE"},
         {"--seed", &seed, "For every submission. By default, one is drawn now", "N"}});

  if (!zip.ends_with(".zip")) {
    throw UserError(fmt::format("'{}' does not end in .zip. Try autograder.zip.", zip));
  }
  if (std::error_code ignored; std::filesystem::exists(zip, ignored)) {
    throw UserError(fmt::format("{} exists already. Remove it, or name a new file.", zip));
  }
  if (points == 0 || points > kMostPoints) {
    throw UserError(
        fmt::format("--points takes a number from 1 to {}.", support::with_commas(kMostPoints)));
  }

  const lab::Workbook source = lab::Workbook::original();
  const course::Policy policy =
      course_file ? course::parse_policy(support::read_file(*course_file), *course_file)
                  : course::Policy();
  const course::AutograderSettings assignment = course::autograder_settings(
      publish::chosen_labs(source, lab_names), policy, static_cast<double>(points),
      seed.value_or(std::random_device()() % 1'000'000));

  std::vector<course::NamedBytes> entries;
  for (const auto& [path, file] : course::autograder_files(source, assignment)) {
    entries.push_back({path, file.bytes, file.executable});
  }
  try {
    support::write_file(zip, course::pack(zip, entries));
  } catch (const course::ArchiveError& error) {
    throw UserError(fmt::format("cannot make {}: {}.", zip, error.what()));
  }

  fmt::print("Wrote {}, which grades with seed {}:\n\n", support::printable(zip), assignment.seed);
  for (const auto& part : assignment.parts) {
    fmt::print("  {:>7.2f}  {}\n", part.points, part.lab->id);
  }
  std::vector<std::string> unused;
  for (const auto& [setting, labs] : policy.given) {
    if (setting != "schema" && !setting.ends_with("_weights")) unused.push_back(setting);
  }
  if (!unused.empty()) {
    fmt::print("\nOf the course file, only a batch applies {}.\n", support::listed(unused));
  }
  fmt::print("\nIn Gradescope, make a programming assignment of {} and upload this file.\n",
             support::counted(points, "autograder point"));
  return Exit::pass;
}

const Registration kGradescopeCommand("gradescope", Registration::Group::instructors,
                                      "Make the zip of a Gradescope autograder", run_gradescope);

}  // namespace
}  // namespace clinic::cli
