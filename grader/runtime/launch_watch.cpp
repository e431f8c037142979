#include "runtime/launch_watch.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <cmath>

#include "runtime/interruption.hpp"
#include "support/text.hpp"

namespace clinic::runtime {
namespace {

constexpr double kLongWait = 30;  // seconds

double peak_bytes() {
  rusage used{};
  ::getrusage(RUSAGE_SELF, &used);
  return 1024.0 * static_cast<double>(used.ru_maxrss);
}

std::string time_text(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 90 * 60 ? fmt::format("{:.0f} min", seconds / 60)
                           : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

void LaunchWatch::launch_starts(std::string text, std::uint64_t blocks) {
  text_ = std::move(text);
  blocks_ = blocks;
  blocks_done_ = 0;
  run_start_ = Clock::now();
  bytes_at_start_ = peak_bytes();
}

// The kernel comes last, since a terminal cuts a long line short.
std::string LaunchWatch::progress_text() const {
  const auto since = [](Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
  };
  const double share = static_cast<double>(blocks_done_) / static_cast<double>(blocks_);
  const double left = share == 0 ? 0 : since(run_start_) * (1 - share) / share;
  const bool tells_time = left >= 1 && !settings_.sample_time && settings_.profiling == nullptr;
  const bool offers = settings_.may_sample() && std::max(left, since(program_start_)) > kLongWait;
  return fmt::format("launch {}{}{}: {} of {} blocks done, in {}", log_.launches(),
                     tells_time ? " has about " + time_text(left) + " left" : "",
                     offers ? " (--sample answers in 20 s)" : "",
                     support::with_commas(blocks_done_), support::with_commas(blocks_), text_);
}

// The buffers and their flags stop growing, and the records of races grow with each block.
bool LaunchWatch::outgrows_memory() const {
  const double peak = peak_bytes();
  const auto machine = static_cast<double>(machine_bytes());
  const double records = peak - bytes_at_start_ - 2 * static_cast<double>(buffers_.bytes_in_use());
  const bool will =
      !settings_.sample_time && blocks_done_ != 0 && records > machine / 32 &&
      records / static_cast<double>(blocks_done_) * static_cast<double>(blocks_) > machine;
  return will || peak > machine / 2;
}

bool LaunchWatch::look_in(std::uint64_t blocks_done) {
  if (std::exchange(blocks_done_, blocks_done) > blocks_done) run_start_ = Clock::now();
  if (settings_.progress != nullptr && settings_.progress->is_due())
    settings_.progress->show(progress_text());
  if (++looks_ % 16 == 0 && outgrows_memory()) {
    log_.cannot_judge(fmt::format("Checking {} takes more than half of this machine's memory. {}",
                                  text_, settings_.advice_on_size()));
    return true;
  }
  return Interruption::happened();
}

}  // namespace clinic::runtime
