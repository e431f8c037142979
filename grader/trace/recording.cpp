#include "trace/recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "support/error.hpp"
#include "trace/recorder.hpp"
#include "trace/survey.hpp"

namespace clinic::trace {
namespace {

constexpr std::int64_t kWindow = 8;  // threads, of a launch that is not followed whole
constexpr std::uint32_t kStepsAfterFault = 7;

// What a thread's or a step's number counts within.
std::string launch_name(const Trace& trace) {
  return fmt::format("{}case {}",
                     trace.host ? fmt::format("launch {} of ", trace.host->drawn_launch) : "",
                     trace.case_id);
}

using Ids = std::set<std::uint64_t>;

// The first of `length` places, out of `extent`, round `middle`.
std::int64_t start_round(std::int64_t middle, std::int64_t length, std::int64_t extent) {
  return std::clamp<std::int64_t>(middle - length / 2, 0, extent - length);
}

// A run of flat ids or, in a block that has rows, a patch of two of them.
void add_window(sim::Thread middle, std::int64_t length, const sim::Shape& shape, Ids& ids) {
  const sim::Dim3 block = shape.block;
  const std::int64_t block_start = middle.block * block.count();
  const std::int64_t rows = block.count() / block.x;
  if (rows > 1 && block.x >= length / 2) {
    const std::int64_t top = std::min<std::int64_t>(middle.rank / block.x, rows - 2);
    const std::int64_t left = start_round(middle.rank % block.x, length / 2, block.x);
    for (std::int64_t i = 0; i < length; ++i) {
      ids.insert(block_start + (top + i % 2) * block.x + left + i / 2);
    }
    return;
  }
  // The block before is seldom part of the story of a block's first threads.
  const std::int64_t first = start_round(
      block_start + std::max<std::int64_t>(middle.rank, length / 2), length, shape.threads());
  for (std::int64_t i = 0; i < length; ++i) ids.insert(first + i);
}

std::vector<std::uint64_t> window_round(const Trace& trace) {
  const sim::Shape& shape = trace.shape;
  Ids ids;
  if (shape.threads() <= kWholeLaunch) {
    for (std::int64_t id = 0; id < shape.threads(); ++id) ids.insert(id);
  } else {
    add_window(trace.blamed(), kWindow, shape, ids);
  }
  if (!ids.contains(trace.counterpart().block * shape.block.count() + trace.counterpart().rank)) {
    ids.clear();
    add_window(trace.blamed(), kWindow / 2, shape, ids);
    add_window(trace.counterpart(), kWindow / 2, shape, ids);
  }
  return {ids.begin(), ids.end()};
}

std::vector<sim::Thread> threads_to_follow(const Focus& focus, const Trace& trace) {
  const auto block_threads = static_cast<std::uint64_t>(trace.shape.block.count());
  std::vector<sim::Thread> threads;
  for (const std::uint64_t id : focus.threads.empty() ? window_round(trace) : focus.threads) {
    if (id >= static_cast<std::uint64_t>(trace.shape.threads())) {
      throw support::UserError(fmt::format("{} has threads 0 to {}, and no thread {}.",
                                           launch_name(trace), trace.shape.threads() - 1, id));
    }
    threads.push_back({static_cast<std::uint32_t>(id / block_threads),
                       static_cast<std::uint32_t>(id % block_threads)});
  }
  return threads;
}

std::vector<OtherFinding> other_findings(const Trace& trace) {
  std::vector<OtherFinding> others;
  for (const check::Finding& finding : trace.findings) {
    const bool lies_here =
        !trace.host || (finding.launch && finding.launch->number == trace.host->drawn_launch);
    if (lies_here && trace.subject && !check::is_same_cause(finding, *trace.subject) &&
        !finding.sites.empty() && finding.sites.front().threads) {
      others.push_back({finding});
    }
  }
  return others;
}

// The steps are of the run that showed the subject.
bool record_from(std::uint32_t first_step, Arrays arrays, const Relaunch& relaunch, Trace& trace) {
  Recorder recorder(arrays, trace, first_step);
  CostliestRequests requests(arrays);
  engine::LaunchOptions options{.observers = {{check::Run::optimised, {&arrays, &requests}}},
                                .on_race = std::bind_front(&Recorder::raced, &recorder)};
  auto& observers = options.observers[trace.subject ? trace.subject->run : check::Run::debug];
  observers.insert(observers.end(), {&arrays, &recorder});
  const bool has_run = relaunch(std::move(options));
  trace.requests = requests.by_line();
  trace.arrays = std::move(arrays).release();
  return has_run;
}

}  // namespace

bool record_launch(const Focus& focus, const Arrays& blank, const Relaunch& relaunch,
                   Trace& trace) {
  const auto record = [&](std::uint32_t first) {
    return record_from(first, blank, relaunch, trace);
  };
  trace.threads = threads_to_follow(focus, trace);
  trace.others = other_findings(trace);
  if (!record(focus.first_step.value_or(0))) return false;
  if (focus.first_step >= trace.step_count) {
    throw support::UserError(fmt::format("{} has steps 1 to {}, and no step {}.",
                                         launch_name(trace), trace.step_count,
                                         *focus.first_step + 1));
  }
  // Only a run tells how many steps there are, and in which of them the fault lies.
  const std::uint32_t end = std::min(trace.telling_step + 1 + kStepsAfterFault, trace.step_count);
  if (focus.first_step > 0 && trace.step_count <= Recorder::kMostSteps) record(0);
  if (!focus.first_step && end > Recorder::kMostSteps) record(end - Recorder::kMostSteps);
  return true;
}

}  // namespace clinic::trace
