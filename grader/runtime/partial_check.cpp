#include "runtime/partial_check.hpp"

#include <algorithm>
#include <bit>

#include "check/crew.hpp"

namespace clinic::runtime {
namespace {

// Of the whole time. The rest is for a program to come to its end with its launches skipped.
constexpr double kShareOfLaunches = 0.85;
constexpr double kShareOfRepeats = 0.2;

constexpr std::uint64_t kFirstLaunches = 3;
constexpr Seconds kLeastTimeForLaunch{0.05};

// Up to so much of the time after a call is not the host's own, since the program moves the bytes.
constexpr Seconds kTimeOfCall{100e-6};
constexpr Seconds kTimeOfByte{4e-9};

// A host that has read unknown results after so many launches is likely to be waiting for a certain
// one.
constexpr std::uint64_t kMostUnknownReads = 500;

std::vector<std::uint64_t> shape_numbers(const sim::Launch& launch) {
  const auto [grid, block] = launch.shape;
  std::vector<std::uint64_t> numbers{launch.dynamic_shared};
  for (const int size : {grid.x, grid.y, grid.z, block.x, block.y, block.z})
    numbers.push_back(size);
  return numbers;
}

// Each 8 bytes of an argument, which may be a struct.
std::vector<std::uint64_t> words_of(const std::vector<std::byte>& argument) {
  std::vector<std::uint64_t> words(sim::rows_for(argument.size()));
  std::ranges::copy(argument, reinterpret_cast<std::byte*>(words.data()));
  return words;
}

// What blocks that ran to their end have stored stays known: for another to write there is a race.
void leave_unknown(sim::Region& region, const Footprint* ran) {
  const sim::Definedness before = std::exchange(region.definedness, {});
  region.definedness.start_skipped(region.size);
  if (ran == nullptr || ran->has_atomic_in(region.start, region.size)) return;
  for (const auto& [start, size] : ran->written_in(region.start, region.size)) {
    const std::uint64_t end = start - region.start + size;
    for (std::uint64_t at = end - size; at < end; ++at) {
      const std::uint64_t known_end = before.next_unwritten(at, end);
      region.definedness.mark_written(at, known_end - at);
      at = known_end;
    }
  }
}

}  // namespace

void PartialCheck::call_begins() {
  const Seconds ours = kTimeOfCall + kTimeOfByte * std::exchange(bytes_copied_, 0);
  hosts_time_ += std::max<Seconds>(Clock::now() - call_edge_ - ours, {});
  call_edge_ = Clock::now();
  if (unknown_reads_ > kMostUnknownReads) {
    log_.give_up("The program was stopped, as it may be waiting for a result that was left out.");
  }
  if (time_spent() > time_) log_.give_up("The program was stopped when the time was up.");
}

void PartialCheck::call_ends(bool has_waited) {
  if (has_waited && std::exchange(shares_unknown_, false)) host_reads_unknown();
  if (unknown_reads_ != 0) log_.doubt(FindingLog::Doubted::all);
  call_edge_ = Clock::now();
}

void PartialCheck::host_reads_unknown() {
  if (std::exchange(has_launched_, false)) ++unknown_reads_;
}

PartialCheck::History& PartialCheck::history_of(const Launch& call) {
  return histories_[{&call.kernel, shape_numbers(call.launch)}];
}

PartialCheck::Numbers PartialCheck::numbers_of(const Launch& call) {
  Numbers numbers{shape_numbers(call.launch)};
  for (const std::vector<std::byte>& argument : call.launch.arguments) {
    for (const std::uint64_t word : words_of(argument)) {
      const Buffer* buffer = buffers_.find(word);
      numbers.insert(buffer == nullptr ? std::vector{word}
                                       : std::vector{buffer->size, word - buffer->region->start});
    }
  }
  return numbers;
}

std::unique_ptr<BlockSample> PartialCheck::before_launch(const Launch& call, std::uint64_t schedule,
                                                         unsigned threads) {
  has_launched_ = true;
  Numbers numbers = numbers_of(call);
  if (unknown_reads_ == 0) {
    trusted_.merge(numbers);
  } else {
    // The host may have left out the work that would have written a buffer.
    if (std::ranges::includes(trusted_, numbers)) log_.doubt(FindingLog::Doubted::unwritten_values);
    for (const Buffer* buffer : buffers_.shared()) leave_unknown(*buffer->region, nullptr);
  }

  History& history = history_of(call);
  ++history.launches;
  const bool is_costly = history.was_partial || history.time > kShareOfRepeats * time_;
  const bool may_differ =
      history.arguments != call.launch.arguments &&
      (history.launches <= kFirstLaunches || std::has_single_bit(history.launches));
  const Seconds left = kShareOfLaunches * time_ - time_spent();
  if ((is_costly && !may_differ) || left < kLeastTimeForLaunch) return nullptr;
  history.arguments = call.launch.arguments;
  const sim::Code& code = call.kernel.builds.debug()->code();
  const bool has_crew = !code.has_atomic && schedule <= 1 && check::Crew::suits(code, call.launch);
  return std::make_unique<BlockSample>(call.launch.shape.grid, schedule, left,
                                       has_crew ? std::max(threads, 1U) : 1);
}

std::set<sim::Region*> PartialCheck::targets_of(const Launch& call) {
  const auto [entry, is_new] = targets_.try_emplace(&call.kernel, StoreTargets{.anything = true});
  StoreTargets& targets = entry->second;
  if (const sim::Program* optimised = call.kernel.builds.optimised(); is_new && optimised)
    targets = store_targets(optimised->module(), optimised->kernel_function());
  std::set<sim::Region*> regions;
  sim::Memory& memory = buffers_.memory();
  if (targets.anything) memory.for_each([&](sim::Region& region) { regions.insert(&region); });
  for (const sim::Slot slot : call.kernel.builds.debug()->variables()) {
    if (targets.variables) regions.insert(memory.find(sim::start_of(slot)));
  }
  for (std::size_t i = 0; i < targets.parameters.size(); ++i) {
    if (!targets.parameters[i]) continue;
    for (const std::uint64_t word : words_of(call.launch.arguments.at(i)))
      regions.insert(memory.find(word));
  }
  // The compiler's own variables, which the host does not know, are strings and tables.
  std::erase_if(regions, [&](const sim::Region* region) {
    return region == nullptr || region->size == 0 || region->read_only ||
           (!region->on_heap && buffers_.find(region->start) == nullptr);
  });
  return regions;
}

void PartialCheck::after_launch(const Launch& call, const BlockSample* sample,
                                const Footprint& footprint, engine::Outcome& outcome) {
  using Status = engine::Outcome::Status;
  History& history = history_of(call);
  history.time += Clock::now() - call_edge_;
  const std::uint64_t blocks = call.launch.shape.grid.count();
  const bool is_cut = outcome.status == Status::unjudged && outcome.problem.empty();
  const bool has_skipped =
      sample == nullptr || (sample->has_skipped() && outcome.blocks_done < blocks);
  if (is_cut || has_skipped || sample->was_overdue()) {
    history.was_partial = true;
    log_.count_skipped(blocks - std::min(outcome.blocks_done, blocks - 1));
    const sim::Code& code = call.kernel.builds.debug()->code();
    const bool may_have_lock = code.has_fence || code.has_compare_and_swap;
    const bool are_stores_final = outcome.status == Status::finished && !may_have_lock;
    for (sim::Region* region : targets_of(call))
      leave_unknown(*region, are_stores_final ? &footprint : nullptr);
  }
  // The blocks that ran may have waited for one that did not.
  if (has_skipped && std::erase_if(outcome.findings, [](const check::Finding& finding) {
                       return finding.kind == check::Kind::timeout;
                     }) != 0) {
    outcome.gpu_fault = check::GpuFault::none;
  }
  if (is_cut) outcome.status = Status::finished;
  const auto look_at = [&](const Buffer* buffer) {
    shares_unknown_ |=
        buffer != nullptr && buffer->host_can_reach() && buffer->region->definedness.has_skipped();
  };
  std::ranges::for_each(buffers_.shared(), look_at);
  for (const sim::Slot slot : call.kernel.builds.debug()->variables())
    look_at(buffers_.find(sim::start_of(slot)));
}

bool PartialCheck::is_unknown(const Buffer& buffer, std::uint64_t first, std::uint64_t end) {
  const sim::Definedness& definedness = buffer.region->definedness;
  return definedness.has_skipped() && definedness.next_unwritten(first, end) < end;
}

void PartialCheck::copied(Buffer* to, std::uint64_t bytes, bool is_from_host,
                          bool carries_unknown) {
  bytes_copied_ = bytes;
  if (carries_unknown && (to == nullptr || to->host_can_reach())) host_reads_unknown();
  // The host may have made its values from those that it read.
  if (to != nullptr && (carries_unknown || (is_from_host && unknown_reads_ != 0)))
    leave_unknown(*to->region, nullptr);
}

}  // namespace clinic::runtime
