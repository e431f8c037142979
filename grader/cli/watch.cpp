#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <utility>

#include "cli/grading_options.hpp"
#include "cli/guidance.hpp"
#include "cli/lab_report.hpp"
#include "study/progress.hpp"
#include "study/saves.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::cli {
namespace {

using grade::Verdict;

std::vector<std::filesystem::path> kernels_of(const lab::Workbook& workbook) {
  std::vector<std::filesystem::path> kernels;
  for (const lab::Lab* lab : workbook.labs()) kernels.push_back(workbook.kernel(*lab));
  return kernels;
}

// A job in the background would be stopped for reading, and a pipe's input is not meant for us.
bool has_keyboard() {
  return ::isatty(STDOUT_FILENO) != 0 && ::tcgetpgrp(STDIN_FILENO) == ::getpgrp();
}

class Session {
 public:
  Session(lab::Workbook workbook, const lab::Lab& first, GradingOptions grading)
      : workbook_(std::move(workbook)), grading_(std::move(grading)), current_(&first) {}

  // Unless it was asked for by name, a lab that turns out to pass gives way to the next.
  void start(bool named) {
    if (grading_.backend() == grade::Backend::gpu) grader_.gpu_names();  // Refuses without one.
    for (std::size_t left = named ? 1 : labs_.size(); left > 0; --left) {
      const lab::Lab* lab = current_;
      grade(*lab);
      if (current_ == lab || workbook_.untouched(*current_)) break;
    }
  }

  // False when it is time to stop.
  bool take_turn() {
    if (const auto index = saves_.next()) {
      grade(*labs_[*index]);
      return std::ferror(stdout) == 0;
    }
    std::array<pollfd, 3> sources{{{saves_.descriptor(), POLLIN},
                                   {has_keyboard() ? STDIN_FILENO : -1, POLLIN},
                                   {STDOUT_FILENO, 0}}};
    ::poll(sources.data(), sources.size(), study::SaveWatcher::kInterval.count());
    const bool reader_has_gone = sources[2].revents != 0;
    return !reader_has_gone && (sources[1].revents == 0 || obey_keyboard());
  }

 private:
  void grade(const lab::Lab& lab) {
    current_ = &lab;
    if (on_screen_) fmt::print("\x1b[H\x1b[2J{}  grading\r", style_.bold(lab.id));
    std::fflush(stdout);
    respond([&] {
      grade::Request request{.lab = &lab, .source = read_kernel(workbook_, lab)};
      request.seed = grading_.seed.value_or(request.seed);
      const grade::Result result = grader_.grade(request);
      fmt::print("{}\n", report::to_brief_text(result, request.source.bytes, style_));
      std::fflush(stdout);  // The verdict does not wait for the disk.
      progress_.record(lab, result, request.source.bytes);
      if (result.verdict == Verdict::pass) {
        move_on(lab);
      } else {
        print(steps_after(result, workbook_, {.backend_name = grading_.backend_name}));
      }
    });
  }

  // The next lab is not graded yet: its handout asks for a prediction first.
  void move_on(const lab::Lab& passed) {
    std::vector<report::NextStep> steps;
    if (exists(workbook_.solution(passed))) {
      steps.push_back({"why", command_line("solution", passed.id)});
    }
    const lab::Lab* next = progress_.next_after(passed);
    if (next != nullptr) {
      current_ = next;
      steps.push_back({"next", fmt::format("{}: {}", next->id, next->title)});
      if (exists(workbook_.handout(*next))) steps.push_back(reading(workbook_, *next));
    }
    print(steps);
    if (next != nullptr) return;
    fmt::print("{}\n{}", style_.good("You have passed every lab."), ending_text(workbook_, style_));
  }

  bool obey_keyboard() {
    std::array<char, 4096> line;  // A terminal gives one line for each read.
    const ssize_t size = ::read(STDIN_FILENO, line.data(), line.size());
    if (size <= 0) return false;
    const std::string_view key = support::trim({line.data(), static_cast<std::size_t>(size)});
    if (key.starts_with('q')) return false;
    if (key.empty()) {
      grade(*current_);
    } else {
      respond([&] {
        if (key.starts_with('h')) print_hint(workbook_, *current_, style_);
        if (key.starts_with('l')) print_progress(workbook_, *current_, style_);
      });
    }
    return true;
  }

  // A file that has gone or cannot be read is no reason to stop watching.
  template <class Print>
  void respond(Print print) {
    try {
      print();
    } catch (const support::UserError& error) {
      fmt::print("{}\n", support::printable(error.what()));
    }
    const std::string kernel = support::display_path(workbook_.kernel(*current_));
    fmt::print(
        "\nWatching {}. Save it to grade it.\n{}\n", support::printable(kernel),
        has_keyboard()
            ? style_.dim(
                  "Or type h (hint), l (list), q (quit) or nothing (grade), and press Enter.")
            : "");
    std::fflush(stdout);
  }

  void print(const std::vector<report::NextStep>& steps) const {
    fmt::print("{}", report::steps_text(steps, style_));
  }

  lab::Workbook workbook_;
  GradingOptions grading_;
  const lab::Lab* current_;
  grade::Grader grader_{workbook_, {grading_.backend()}};
  std::vector<const lab::Lab*> labs_ = workbook_.labs();
  study::SaveWatcher saves_{kernels_of(workbook_)};
  study::Progress progress_{workbook_};
  report::Style style_ = report::Style::for_stream(STDOUT_FILENO);
  bool on_screen_ = report::is_screen(STDOUT_FILENO);
};

Exit run_watch(const Parse& parse) {
  std::optional<std::string> lab_name;
  GradingOptions grading;
  parse({{"LAB", &lab_name, "The lab to start with. By default, the current one"},
         grading.backend_option(),
         grading.seed_option()});

  const lab::Workbook workbook = lab::Workbook::current();
  Session session(workbook, chosen_lab(workbook, lab_name), grading);
  session.start(lab_name.has_value());
  while (session.take_turn()) {
  }
  return Exit::pass;
}

const Registration kWatchCommand("watch", Registration::Group::students,
                                 "Grade a lab each time you save it, and move on after a pass",
                                 run_watch);

}  // namespace
}  // namespace clinic::cli
