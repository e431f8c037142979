// Looks in on a long launch: shows how far it is, and stops it before it fills the machine.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "runtime/buffers.hpp"

namespace clinic::runtime {

class LaunchWatch {
 public:
  LaunchWatch(const Settings& settings, const Buffers& buffers, FindingLog& log)
      : settings_(settings), buffers_(buffers), log_(log) {}

  void launch_starts(std::string text, std::uint64_t blocks);

  // True if the launch is to be abandoned.
  bool look_in(std::uint64_t blocks_done);

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] std::string progress_text() const;
  [[nodiscard]] bool outgrows_memory() const;

  const Settings& settings_;
  const Buffers& buffers_;
  FindingLog& log_;
  Clock::time_point program_start_ = Clock::now();
  std::uint64_t looks_ = 0;

  std::string text_;
  std::uint64_t blocks_ = 0;
  std::uint64_t blocks_done_ = 0;
  Clock::time_point run_start_;  // A launch can have several runs.
  double bytes_at_start_ = 0;
};

}  // namespace clinic::runtime
