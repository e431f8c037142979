#include "runtime/profiling.hpp"

#include <fmt/core.h>

#include "cost/h100.hpp"
#include "runtime/replay.hpp"
#include "support/text.hpp"

namespace clinic::runtime {
namespace {

namespace h100 = cost::h100;
using cost::HostCost;

// Once a kernel has had as much as one whole launch may take.
constexpr cost::Sampling kThinSampling{300'000, 300'000, 300'000};

// From so many times that on, a sample stands for later launches even if their data differs.
constexpr double kMostShares = 3;

// It stands for one launch in so many of those so far, or for so many that repeat it exactly.
constexpr std::uint64_t kResampling = 16;

constexpr std::uint64_t kMostLaunchesAfterSample = 20'000;

// The host's own computing is not seen, since no clock may decide a score. So in a lab each byte
// that reaches the host is taken to keep it busy for this long, in microseconds.
constexpr double kHostByte = 0.001;

// A copy of no more than this takes its time for the round trip, and not for its bytes.
constexpr std::uint64_t kSmallCopy = 4096;

}  // namespace

double Profiling::transfer_time(std::uint64_t bytes, bool is_pinned, bool to_host) const {
  return static_cast<double>(bytes) * ((is_pinned ? h100::kPinnedByte : h100::kPageableByte) +
                                       (is_lab_ && to_host ? kHostByte : 0));
}

void Profiling::issued(const Operation& operation, const check::SourceLine& line) {
  using enum check::StreamWork::Kind;
  const bool is_work = operation.kind == launch || operation.kind == copy || operation.kind == fill;
  if (is_work && wait_)
    profile_.add({HostCost::Kind::wait, *std::exchange(wait_, {}), 1, 0, h100::kWait});
  is_busy_ |= is_work;
  const bool waits = operation.wait != HostWait::none && std::exchange(is_busy_, false);
  if (waits) wait_ = line;
  has_pool_ &= !waits;

  const std::uint64_t bytes = operation.bytes;
  const bool is_pinned = operation.memory == wire::Memory::pinned;
  const double on_device =
      static_cast<double>(bytes) / h100::kDramRate / h100::kCyclesInMicrosecond;
  if (operation.kind == allocation || operation.kind == release) {
    const bool is_pooled = operation.stream != kHost && std::exchange(has_pool_, true);
    profile_.add({HostCost::Kind::allocation, line, 1, bytes,
                  is_pooled   ? h100::kPoolAllocation
                  : is_pinned ? h100::kPinnedAllocation
                              : h100::kAllocation});
  } else if (operation.kind == record) {
    profile_.add({HostCost::Kind::other, line, 1, 0, h100::kRecord});
  } else if (operation.kind == fill) {
    profile_.add({HostCost::Kind::device_copy, line, 1, bytes, h100::kFill + on_device});
  } else if (operation.kind == copy && operation.direction == wire::Direction::device_to_device) {
    profile_.add({HostCost::Kind::device_copy, line, 1, bytes, h100::kCopy + 2 * on_device});
  } else if (operation.kind == copy) {
    const bool is_round_trip = waits && bytes <= kSmallCopy;
    profile_.add({is_round_trip ? HostCost::Kind::wait : HostCost::Kind::transfer, line,
                  is_round_trip ? 0U : 1U, bytes,
                  h100::kCopy + transfer_time(bytes, is_pinned,
                                              operation.direction == wire::Direction::to_host)});
  }
}

// Those that give the device no work, and yet reach its driver.
void Profiling::called(const wire::Header& call, Sites& sites) {
  using enum wire::Op;
  if (call.op != describe && call.op != create_stream && call.op != register_memory) return;
  profile_.add({HostCost::Kind::other, sites.find(call.trace).line, 1, 0,
                call.op == register_memory ? h100::kPinnedAllocation : h100::kOtherCall});
}

// Managed memory moves to the device once, so in a program of many launches it is left out.
void Profiling::follow_data(Buffers& buffers, const Call& call, const LaunchObserver& observer,
                            cost::KernelProfile& launched) {
  for (const auto& [start, use] : observer.uses()) {
    launched.reads_unknown |= use.read && unknown_.contains(start);
    const Buffer* buffer = buffers.find(start);
    if (buffer == nullptr || !buffer->host_can_reach()) continue;
    if (!is_lab_ && buffer->memory == wire::Memory::managed) continue;
    const auto bytes =
        std::min(buffer->size,
                 static_cast<std::uint64_t>(static_cast<double>(use.bytes) / launched.simulated));
    profile_.add(
        {HostCost::Kind::transfer, call.line, 1, bytes, transfer_time(bytes, true, use.written)});
  }
  for (const auto& [start, use] : observer.uses()) {
    if (use.written && (launched.is_sampled() || launched.reads_unknown)) unknown_.insert(start);
  }
}

bool Profiling::has_sample_for(const History& history, const Call& call) const {
  const sim::Launch& launch = call.launch;
  if (is_lab_ || !history.sample || history.launch.shape != launch.shape ||
      history.launch.dynamic_shared != launch.dynamic_shared) {
    return false;
  }
  const bool is_same =
      history.launch.arguments == launch.arguments && history.changes == call.changes;
  return (is_same || history.work > kMostShares * sampling_.whole_work) &&
         history.launches - history.launches_before <=
             history.launches / kResampling + (is_same ? kResampling : 0);
}

engine::Outcome Profiling::launch(engine::Engine& engine, Buffers& buffers, const Call& call,
                                  engine::LaunchOptions options, LaunchObserver& observer,
                                  FindingLog& log) {
  if (!unknown_.empty() && ++launches_after_sample_ > kMostLaunchesAfterSample) {
    log.give_up(fmt::format(
        "The program was stopped after {} more launches. It may be waiting for a result that "
        "sampling left out.",
        support::with_commas(kMostLaunchesAfterSample)));
  }
  const std::string& symbol = call.kernel.builds.debug()->kernel_function().name;
  const auto [entry, is_first] = kernels_.try_emplace(symbol);
  History& history = entry->second;
  ++history.launches;
  if (has_sample_for(history, call)) {
    profile_.add(history.sample.value());
    return {.status = engine::Outcome::Status::finished};
  }
  std::shared_ptr<const engine::Launch> to_time;
  if (is_first && timer_ && call.launch.grid_workspace == 0)
    to_time = Replay::of_one(call.kernel, call.launch, call.arguments, buffers);

  options.sampling = !is_lab_ && history.work > sampling_.whole_work ? kThinSampling : sampling_;
  options.sampling->hopeless -= profile_.microseconds();
  if (is_hopeless()) options.checks = check::Options::Checks::all_but_races;
  options.observers = {{check::Run::optimised, {&observer}}};
  engine::Outcome outcome = engine.launch(call.kernel.builds, call.launch, options);
  history.work += static_cast<double>(outcome.work);
  if (!outcome.profile) return outcome;

  cost::KernelProfile launched = outcome.profile->kernels[0];
  if (is_busy_) {  // The host makes the launch while the GPU is still at work.
    launched.microseconds =
        std::max(launched.microseconds - h100::kLaunch + h100::kQueuedLaunch, h100::kLaunch);
  }
  if (launched.is_sampled()) {
    history = {history.work, history.launches, launched,
               call.launch,  history.launches, call.changes};
  }
  if (to_time) launched.measured = timer_(symbol, *to_time);
  follow_data(buffers, call, observer, launched);
  profile_.add(launched);
  return outcome;
}

}  // namespace clinic::runtime
