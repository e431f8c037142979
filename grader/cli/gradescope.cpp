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

class Gradescope : public Command {
 public:
  std::vector<Option> options() override {
    return {
        {.names = "ZIP", .value = &zip_, .help = "The new file to write", .required = true},
        {"--labs", &lab_names_, "The assignment's labs, such as 1,2,5. By default, all", "LABS"},
        {"--points", &points_, "What the labs are worth together. By default, 100", "N"},
        {"--course", &course_, "Take the weights of labs and checks from this file", "FILE"},
        {"--seed", &seed_, "For every submission. By default, one is drawn now", "N"}};
  }

  Exit run() override {
    check_usage();
    const lab::Workbook source = publish::original();
    const course::Policy policy =
        course_ ? course::parse_policy(support::read_file(*course_), *course_) : course::Policy();
    const std::uint64_t points = points_.value_or(100);
    const course::AutograderSettings assignment = course::assignment_of(
        publish::chosen_labs(source, lab_names_), policy, static_cast<double>(points),
        seed_.value_or(std::random_device()() % 1'000'000));

    std::vector<course::NamedBytes> entries;
    for (const auto& [path, file] : course::autograder_files(source, assignment)) {
      entries.push_back({path, file.bytes, file.executable});
    }
    try {
      support::write_file(zip_, course::pack(zip_, entries));
    } catch (const course::ArchiveError& error) {
      throw UserError(fmt::format("cannot make {}: {}.", zip_, error.what()));
    }

    fmt::print("Wrote {}, which grades with seed {}:\n\n", support::printable(zip_),
               assignment.seed);
    for (const auto& part : assignment.parts) {
      fmt::print("  {:>7.2f}  {}\n", part.points, part.lab->id);
    }
    fmt::print("\nIn Gradescope, make a programming assignment of {} and upload this file.\n",
               support::counted(points, "autograder point"));
    return Exit::pass;
  }

 private:
  void check_usage() const {
    if (!zip_.ends_with(".zip")) {
      throw UserError(fmt::format("'{}' does not end in .zip. Try autograder.zip.", zip_));
    }
    if (std::error_code ignored; std::filesystem::exists(zip_, ignored)) {
      throw UserError(fmt::format("{} exists already. Remove it, or name a new file.", zip_));
    }
    if (points_ && (*points_ == 0 || *points_ > kMostPoints)) {
      throw UserError(
          fmt::format("--points takes a number from 1 to {}.", support::with_commas(kMostPoints)));
    }
  }

  std::string zip_;
  std::vector<std::string> lab_names_;
  std::optional<std::uint64_t> points_;
  std::optional<std::string> course_;
  std::optional<std::uint64_t> seed_;
};

const Registration kGradescopeCommand("gradescope", Registration::Group::instructors,
                                      "Make the zip of a Gradescope autograder",
                                      Registration::make<Gradescope>);

}  // namespace
}  // namespace clinic::cli
