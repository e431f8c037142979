#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>
#include <string>

namespace clinic::course {

// "graded 120 of 1,000; about 25 s left"
std::string progress_line(std::size_t done, std::size_t total, double seconds);

// Shows that line on standard error: in place on a terminal, and now and then in a log.
class ProgressMeter {
 public:
  explicit ProgressMeter(std::size_t total);
  ~ProgressMeter();

  // Safe from many threads.
  void advance();

 private:
  using Clock = std::chrono::steady_clock;

  const std::size_t total_;
  const bool on_terminal_;
  const Clock::time_point start_ = Clock::now();
  std::mutex mutex_;
  std::size_t done_ = 0;
  Clock::time_point shown_ = start_;
};

}  // namespace clinic::course
