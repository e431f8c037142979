#include "cli/check_progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "report/columns.hpp"
#include "report/style.hpp"

namespace clinic::cli {

using namespace std::chrono_literals;

CheckProgress::CheckProgress(std::string program)
    : program_(std::move(program)), on_terminal_(::isatty(STDERR_FILENO) != 0) {}

bool CheckProgress::is_due() const {
  if (!due_) due_ = Clock::now() + (on_terminal_ ? 1s : 5s);
  return Clock::now() >= *due_;
}

void CheckProgress::show(std::string_view text) {
  const std::string line = "clinic: " + report::one_line(text);
  if (on_terminal_) {
    const std::size_t width = report::Style::for_stream(STDERR_FILENO).width;
    clear();
    fmt::print(stderr, "{}", report::first_columns(line, width - 3));  // Room for "^C".
    showing_ = true;
  } else {
    fmt::print(stderr, "{}\n", line);
  }
  due_ = Clock::now() + (on_terminal_ ? 250ms : 15s);
}

void CheckProgress::found(const report::ProgramFinding& finding) {
  clear();
  fmt::print(stderr, "{}", to_text(finding, program_, report::Style::for_stream(STDERR_FILENO)));
}

void CheckProgress::clear() {
  if (showing_) std::fputs("\r\x1b[K", stderr);
  showing_ = false;
}

}  // namespace clinic::cli
