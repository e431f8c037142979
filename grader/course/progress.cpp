#include "course/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>

#include "support/text.hpp"

namespace clinic::course {

std::string progress_line(std::size_t done, std::size_t total, double seconds) {
  const std::string count =
      fmt::format("graded {} of {}", support::with_commas(done), support::with_commas(total));
  if (done == total) return fmt::format("{} in {:.1f} s", count, seconds);
  const double left = seconds * static_cast<double>(total - done) / static_cast<double>(done);
  return left < 100 ? fmt::format("{}; about {} s left", count, std::ceil(left))
                    : fmt::format("{}; about {} min left", count, std::round(left / 60));
}

ProgressMeter::ProgressMeter(std::size_t total)
    : total_(total), on_terminal_(::isatty(STDERR_FILENO) != 0) {}

ProgressMeter::~ProgressMeter() {
  if (on_terminal_ && done_ > 0) std::fputc('\n', stderr);
}

void ProgressMeter::advance() {
  using std::chrono::milliseconds;
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (++done_ < total_ && now - shown_ < milliseconds(on_terminal_ ? 100 : 5000)) return;
  shown_ = now;
  const std::string line =
      progress_line(done_, total_, std::chrono::duration<double>(now - start_).count());
  // Unlike fmt::print, this does not throw when the log's disk is full.
  std::fprintf(stderr, on_terminal_ ? "\r%s\x1b[K" : "%s\n", line.c_str());
}

}  // namespace clinic::course
