#include "engine/engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "check/counter.hpp"
#include "cost/profiler.hpp"
#include "engine/chosen_blocks.hpp"
#include "sim/journal.hpp"
#include "support/text.hpp"

namespace clinic::engine {
namespace {

using check::Finding;
using check::Run;
using Checks = check::Options::Checks;
using Ending = sim::Ending::Kind;

// The reversed run, and that of a few blocks, stop after so many steps.
constexpr std::uint64_t kRerunSteps = 10'000'000;

// Threads that only wait get this fraction of a block's steps.
constexpr std::uint64_t kWaitingShare = 50;

// As much as a GPU's buffer holds once it has been made very large.
constexpr std::uint64_t kMostPrinted = 64 << 20;

std::vector<sim::Observer*> observers_of(Run run, const LaunchOptions& options) {
  const auto found = options.observers.find(run);
  return found == options.observers.end() ? std::vector<sim::Observer*>() : found->second;
}

// Empty unless the instruction belongs to a feature that users know by name.
std::string_view lacking_feature(std::string_view instruction) {
  const auto has = [&](std::string_view part) { return support::contains(instruction, part); };
  if (has(" wgmma.")) return "Hopper's matrix products for groups of warps";
  if (has(" stmatrix.")) return "Hopper's stores of matrices to shared memory";
  if (has(" tex.") || has(" tld4.")) return "a texture fetch";
  if (has(" suld.") || has(" sust.")) return "an access to a surface";
  if (has(" cp.async.bulk") || has(" cp.reduce.") || has(" fence.proxy"))
    return "Hopper's bulk copies";
  if (has("cluster") || has(" mapa")) return "Hopper's clusters of blocks";
  if (has(" mbarrier.")) return "Hopper's forms of cuda::barrier";
  if (!has("mma.")) return "";
  if (has(" mma.sp")) return "sparse matrices on the tensor cores";
  if (has(".s4") || has(".u4") || has(".b1")) return "4-bit or 1-bit numbers on the tensor cores";
  if (has(".e4m3") || has(".e5m2")) return "8-bit floats on the tensor cores";
  if (has(".m8n8k4") && has(".f16")) return "Volta's 8 x 8 x 4 products of halves";
  return "this form of the tensor cores' instructions";
}

// A library's function may have a name as bare as init, so its feature is named too.
std::string unsupported_text(const sim::Ending& ending) {
  const std::string_view feature = lacking_feature(ending.detail);
  const std::string call = ending.call + "()";
  if (!feature.empty())
    return fmt::format("{} ({})", feature, ending.call.empty() ? ending.detail : call);
  return ending.call.empty() ? ending.detail
                             : fmt::format("{}, which uses {}", call, ending.detail);
}

void take_ending(const sim::Ending& ending, Outcome& outcome) {
  const bool ours = ending.kind == Ending::unsupported || ending.kind == Ending::abandoned;
  outcome.status = ending.kind == Ending::finished ? Outcome::Status::finished
                   : ours                          ? Outcome::Status::unjudged
                                                   : Outcome::Status::stopped;
  if (ending.kind != Ending::unsupported) return;
  outcome.problem =
      fmt::format("The simulator cannot run {}{}.", unsupported_text(ending),
                  ending.line ? fmt::format(", on line {}", +ending.line.number) : "");
}

void run_reversed(const Kernel& kernel, sim::Memory& memory, sim::Launch launch,
                  const LaunchOptions& options, Outcome& outcome) {
  launch.schedule = launch.schedule == 1 ? 0 : 1;
  launch.limits.launch_steps = std::min(launch.limits.launch_steps, kRerunSteps);
  check::Inspection seen = check::inspect(*kernel.debug(), *kernel.debug(), memory, launch,
                                          {.observers = observers_of(Run::reversed, options),
                                           .on_race = options.on_race,
                                           .screen_plan = &kernel.screen_plan(true)});
  outcome.work += seen.ending.work;
  for (Finding& finding : seen.findings) {
    finding.run = Run::reversed;
    if (finding.kind == check::Kind::race) outcome.findings.push_back(finding);
  }
  std::ranges::stable_sort(outcome.findings, {}, &Finding::kind);
  for (const Finding& note : seen.notes) check::merge(outcome.notes, note);
}

// How it ends matters only where its costs or its output are wanted.
void run_optimised(const Kernel& kernel, sim::Memory& memory, sim::Launch launch,
                   const LaunchOptions& options, Outcome& outcome) {
  const sim::Program* program = kernel.optimised();
  const bool must_finish = options.count || options.sampling || kernel.debug() == nullptr;
  const auto leave_unjudged = [&] {
    outcome.status = Outcome::Status::unjudged;
    if (!outcome.problem.empty()) return;
    outcome.problem = "The simulator cannot run this kernel's optimised build to its end.";
  };
  if (program == nullptr) return must_finish ? leave_unjudged() : void();

  launch.schedule = 0;
  launch.limits.holds_to_stack = true;
  memory.add_variables(program->module(), program->variables());
  if (options.fill_variables) options.fill_variables(*program, memory);
  check::Options checks{.checks = options.sampling ? Checks::strays : Checks::alignment,
                        .observers = observers_of(Run::optimised, options),
                        .screen_plan = &kernel.screen_plan(false),
                        .threads = options.threads};
  check::Counter counter;
  if (options.count) checks.observers.push_back(&counter);
  std::optional<cost::Profiler> profiler;
  if (options.sampling) {
    launch.blocks =
        &profiler.emplace(*program, kernel.prices(), kernel.resources(), launch, *options.sampling);
    launch.follower = &*profiler;
    checks.observers.push_back(&*profiler);
  }
  check::Inspection seen = check::inspect(
      *program, kernel.debug() != nullptr ? *kernel.debug() : *program, memory, launch, checks);
  outcome.work += seen.ending.work;
  if (!outcome.findings.empty()) return;

  for (Finding& finding : seen.findings) finding.run = Run::optimised;
  outcome.findings = std::move(seen.findings);
  // An access out of bounds may be the optimiser's own, so the profile still stands.
  const auto is_outside = [](const Finding& one) { return one.fault == check::Fault::outside; };
  if (!outcome.findings.empty() && (seen.ending.kind != Ending::finished ||
                                    !std::ranges::all_of(outcome.findings, is_outside))) {
    outcome.gpu_fault = seen.gpu_fault;
    outcome.status = Outcome::Status::stopped;
  } else if (seen.ending.kind == Ending::finished) {
    if (options.count) {
      outcome.counts = counter.counts();
      outcome.counts->local_bytes = kernel.resources().local_bytes;
    }
    if (!profiler) return;
    outcome.profile = std::make_shared<cost::Profile>(cost::Profile{{profiler->profile()}});
    outcome.printed = std::move(seen.ending.printed);
  } else if (must_finish) {
    take_ending(seen.ending, outcome);
    leave_unjudged();
  }
}

// An answer may have code that only a large launch reaches. So the debug build runs the blocks that
// seemed to go out of bounds, and those at the grid's ends. Its findings replace the optimised
// run's.
void check_few_blocks(const Kernel& kernel, sim::Memory& memory, sim::Launch launch,
                      Outcome& outcome) {
  std::vector<std::uint32_t> ranks;
  for (const Finding& suspicion : std::exchange(outcome.findings, {}))
    ranks.push_back(suspicion.sites.at(0).threads.value().id.block);
  const auto last = static_cast<std::uint32_t>(launch.shape.grid.count() - 1);
  ranks.insert(ranks.end(), {last, 0, std::min(last, 1U)});
  ChosenBlocks blocks(ranks, launch.shape.grid.count());
  launch.blocks = &blocks;
  launch.limits.launch_steps = kRerunSteps;
  launch.limits.printed_bytes = 0;
  check::Inspection seen = check::inspect(*kernel.debug(), *kernel.debug(), memory, launch,
                                          {.screen_plan = &kernel.screen_plan(true)});
  using enum check::Kind;
  for (Finding& finding : seen.findings) {
    if (finding.kind == race || finding.kind == out_of_bounds ||
        (finding.kind == divergent_barrier && seen.ending.work < kRerunSteps)) {
      outcome.findings.push_back(std::move(finding));
      outcome.gpu_fault = check::GpuFault::possible;
    }
  }
}

void run_profiled(const Kernel& kernel, sim::Memory& memory, sim::Launch launch,
                  const LaunchOptions& options, Outcome& outcome) {
  const auto count_as_written = [](sim::Region& region) { region.definedness = {}; };
  memory.for_each(count_as_written);
  const bool is_checked = options.checks == Checks::all && kernel.debug() != nullptr;
  sim::Journal journal(memory);
  if (is_checked) launch.journal = &journal;
  run_optimised(kernel, memory, launch, options, outcome);
  memory.for_each(count_as_written);
  if (!is_checked || !outcome.profile) return;
  sim::Journal::Flashback before(journal);
  launch.journal = &before.journal();
  check_few_blocks(kernel, memory, launch, outcome);
}

}  // namespace

// There is room for a right kernel that is quadratic in its block, some twenty times over, and for
// one thread that does the whole launch's work, which is a matter for the budget.
sim::Limits limits_by_size(const sim::Shape& shape, std::uint64_t elements,
                           std::uint64_t block_work) {
  const std::uint64_t threads = shape.block.count();
  const std::uint64_t quadratic = threads * ((threads + sim::kWarpSize - 1) / sim::kWarpSize);
  const std::uint64_t block_steps = 2'000'000 + 256 * quadratic + 64 * elements + block_work;
  const std::uint64_t blocks = shape.grid.count();
  return {.block_steps = block_steps,
          .launch_steps =
              20'000'000 + block_steps + blocks * (128 * quadratic + 512 * threads + block_work),
          .printed_bytes = kPrintLimit};
}

sim::Limits limits_by_steps(std::uint64_t block_steps) {
  if (block_steps == 0) return {.printed_bytes = kMostPrinted};
  return {.block_steps = block_steps,
          .waiting_steps = block_steps / kWaitingShare,
          .printed_bytes = kMostPrinted};
}

Outcome Engine::launch(const Kernel& kernel, sim::Launch launch, const LaunchOptions& options) {
  launch.schedule = options.schedule;
  launch.limits.abandon = options.abandon;
  Outcome outcome{.status = Outcome::Status::finished};
  const sim::Program* debug = kernel.debug();
  if (options.sampling) {
    run_profiled(kernel, memory_, launch, options, outcome);
    return outcome;
  }
  if (debug == nullptr) {
    run_optimised(kernel, memory_, launch, options, outcome);
    return outcome;
  }

  const sim::Code& code = debug->code();
  const bool may_hide_races =
      options.checks == Checks::all && options.may_reverse &&
      (code.has_fence || code.has_compare_and_swap || code.reads_active_mask);
  const bool is_observed = options.observers.contains(Run::optimised);
  sim::Journal journal(memory_);
  launch.journal = &journal;

  check::Inspection seen = check::inspect(
      *debug, *debug, memory_, launch,
      {options.checks, options.is_output, &carried_, observers_of(Run::debug, options),
       options.on_race, &kernel.screen_plan(true), options.threads, options.on_findings});
  take_ending(seen.ending, outcome);
  outcome.findings = std::move(seen.findings);
  outcome.notes = std::move(seen.notes);
  outcome.printed = std::move(seen.ending.printed);
  outcome.gpu_fault = seen.gpu_fault;
  outcome.work = seen.ending.work;
  outcome.blocks_done = seen.ending.blocks_done;
  outcome.lone_mask = seen.lone_mask;
  outcome.lanes_ran_ahead = seen.ending.lanes_ran_ahead;
  if (outcome.status != Outcome::Status::finished) return outcome;

  launch.limits.printed_bytes = 0;
  const auto run_again = [&](auto run) {
    sim::Journal::Flashback before(journal);
    launch.journal = &before.journal();
    run(kernel, memory_, launch, options, outcome);
  };
  if (may_hide_races &&
      std::ranges::count(outcome.findings, check::Kind::race, &Finding::kind) == 0) {
    run_again(run_reversed);
  }
  if (!outcome.findings.empty() && !is_observed) return outcome;
  const sim::Program* optimised = kernel.optimised();
  // The debug build reads a `float2` as two floats.
  const bool may_widen_accesses = optimised != nullptr && optimised->code().has_wide_access;
  if (is_observed ||
      (options.may_optimise && (options.count || kernel.is_recursive() || may_widen_accesses))) {
    run_again(run_optimised);
  }
  return outcome;
}

}  // namespace clinic::engine
