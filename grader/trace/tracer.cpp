#include "trace/tracer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/single_launch.hpp"
#include "grade/symptoms.hpp"
#include "lab/plan.hpp"
#include "support/error.hpp"
#include "trace/recorder.hpp"
#include "trace/survey.hpp"

namespace clinic::trace {
namespace {

using check::Kind;
using check::Run;

constexpr std::int64_t kWholeLaunch = 16;  // threads; of a larger launch, a window of:
constexpr std::int64_t kWindow = 8;
constexpr std::uint32_t kStepsAfterFault = 7;

// Two blocks of four threads show both what a block shares and what it does not.
const lab::Case& small_case(const std::vector<lab::Case>& cases) {
  return *std::ranges::min_element(cases, {}, [](const lab::Case& one) {
    const auto& [grid, block] = one.shape;
    return std::tuple(one.devices == lab::Case::Devices::gpu, block.count() < 3,
                      std::abs(one.shape.threads() - 8) + (grid.count() == 1 ? 6 : 0));
  });
}

const lab::Case& choose_case(const std::vector<lab::Case>& cases, const grade::Result& result) {
  if (!result.only_case && result.evidence.empty()) return small_case(cases);
  const std::string& id = result.only_case ? *result.only_case : result.evidence.front().case_id;
  return *std::ranges::find(cases, id, &lab::Case::id);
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
      throw support::UserError(fmt::format("case {} has threads 0 to {}, and no thread {}.",
                                           trace.case_id, trace.shape.threads() - 1, id));
    }
    threads.push_back({static_cast<std::uint32_t>(id / block_threads),
                       static_cast<std::uint32_t>(id % block_threads)});
  }
  return threads;
}

check::Site site_of(const check::ThreadAccess& access) {
  return {
      {"", static_cast<int>(access.line.number)}, {}, check::Threads{access.thread}, access.action};
}

// One case, on one kernel. Every launch of it gives the same events.
class Replay {
 public:
  Replay(const engine::Kernel& kernel, const lab::Case& one, std::span<const lab::Case> cases)
      : kernel_(kernel), cases_(cases), case_(one), data_(one.make()) {}

  std::optional<Trace> trace(const grade::Result& result, const Focus& focus) const {
    Trace trace{case_.id, grade::describe_launch(data_.launch), case_.shape};
    std::ranges::copy_if(result.findings, std::back_inserter(trace.findings),
                         [&](const check::Finding& one) { return one.case_id == case_.id; });
    if (!trace.findings.empty()) trace.subject = with_threads(trace.findings.front());
    trace.threads = threads_to_follow(focus, trace);
    if (!record(focus.first_step.value_or(0), trace)) return std::nullopt;
    if (focus.first_step >= trace.step_count) {
      throw support::UserError(fmt::format("case {} has steps 1 to {}, and no step {}.", case_.id,
                                           trace.step_count, *focus.first_step + 1));
    }
    // Only a run tells how many steps there are, and in which of them the fault lies.
    const std::uint32_t end = std::min(trace.telling_step + 1 + kStepsAfterFault, trace.step_count);
    if (focus.first_step > 0 && trace.step_count <= Recorder::kMostSteps) record(0, trace);
    if (!focus.first_step && end > Recorder::kMostSteps) record(end - Recorder::kMostSteps, trace);
    return trace;
  }

 private:
  // No checker places a wrong output or a broken budget, so a look at the whole launch does.
  [[nodiscard]] check::Finding with_threads(check::Finding finding) const {
    if (!finding.sites.empty() && finding.sites.front().threads) return finding;
    Survey survey(case_.shape);
    const engine::Outcome outcome =
        engine::simulate(kernel_, data_.launch,
                         {.schedule = case_.schedule,
                          .checks = check::Options::Checks::all_but_races,
                          .observers = {{Run::debug, {&survey}}}});
    finding.sites.resize(1);
    finding.sites[0].threads = {survey.busiest()};
    if (finding.fault != check::Fault::wrong_output) return finding;

    const lab::Mismatch mismatch =
        lab::compare(data_.launch, data_.expected, outcome.buffers).value();
    const std::size_t index = mismatch.wrong.front().index;
    const std::size_t buffer = mismatch.expected->buffer;
    const sim::Address address = sim::start_of(slot_of_buffer(*kernel_.debug(), buffer)) +
                                 index * data_.launch.buffers[buffer].element.size;
    finding.element = {address};
    finding.sites[0].threads = {owner_of(index, *mismatch.expected)};
    if (const auto writer = survey.last_writer(address)) {
      finding.sites[0] = site_of(*writer);
    } else if (const auto neighbour = survey.nearest_writer(address)) {
      // A thread that does write its element shows what this one's owner leaves out.
      finding.sites.push_back(site_of(*neighbour));
    }
    return finding;
  }

  // The thread most likely meant to write an element that none did.
  [[nodiscard]] sim::Thread owner_of(std::uint64_t index, const lab::Expected& expected) const {
    const auto threads = static_cast<std::uint64_t>(case_.shape.block.count());
    const std::uint64_t share = expected.per_block == 0 ? threads : expected.per_block;
    return {static_cast<std::uint32_t>(index / share % case_.shape.grid.count()),
            static_cast<std::uint32_t>(index % share % threads)};
  }

  // The steps are of the run that showed the subject. False if the simulator cannot run the case.
  bool record(std::uint32_t first_step, Trace& trace) const {
    Arrays arrays(data_, *kernel_.debug());
    Recorder recorder(arrays, trace, first_step);
    CostliestRequests requests(arrays);
    engine::LaunchOptions options{.schedule = case_.schedule,
                                  .observers = {{Run::optimised, {&arrays, &requests}}},
                                  .on_race = std::bind_front(&Recorder::raced, &recorder)};
    auto& observers = options.observers[trace.subject ? trace.subject->run : Run::debug];
    observers.insert(observers.end(), {&arrays, &recorder});
    const engine::Outcome outcome = launch_as_graded(trace, options);
    if (outcome.status == engine::Outcome::Status::finished) {
      trace.outputs = outputs_of(data_, outcome.buffers);
    }
    trace.requests = requests.by_line();
    trace.arrays = std::move(arrays).release();
    return outcome.status != engine::Outcome::Status::unjudged;
  }

  // Two faults show only in a further launch of the case.
  engine::Outcome launch_as_graded(const Trace& trace, engine::LaunchOptions& options) const {
    const check::Fault fault = trace.subject ? trace.subject->fault : check::Fault::quoted;
    if (fault == check::Fault::unordered_atomics)
      options.checks = check::Options::Checks::atomic_order;
    if (fault != check::Fault::stale_variable)
      return engine::simulate(kernel_, data_.launch, options);
    const lab::Case& before = cases_[lab::case_before(case_, cases_).value()];
    return engine::simulate_after(kernel_, before.make().launch, data_.launch, options).value();
  }

  const engine::Kernel& kernel_;
  std::span<const lab::Case> cases_;
  const lab::Case& case_;
  lab::CaseData data_;
};

}  // namespace

Traced trace_case(const lab::Workbook& workbook, const grade::Request& request,
                  const Focus& focus) {
  grade::Grader grader(workbook, {.backend = grade::Backend::sim});
  const auto [result, kernel] = grader.grade_and_keep(request);
  if (result.cases_run == 0 || result.verdict == grade::Verdict::not_graded) return {result};
  const std::vector<lab::Case> cases = lab::cases_of(*request.lab, request.seed);
  return {result, Replay(*kernel, choose_case(cases, result), cases).trace(result, focus)};
}

}  // namespace clinic::trace
