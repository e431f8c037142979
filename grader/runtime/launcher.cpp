#include "runtime/launcher.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/interruption.hpp"
#include "runtime/lab_call.hpp"
#include "runtime/profiling.hpp"

namespace clinic::runtime {
namespace {

using check::Fault;
using Checks = check::Options::Checks;
using wire::Status;

constexpr std::uint64_t kReversedLaunches = 3;  // the first of each kernel

sim::Dim3 size_of(const unsigned* size) {
  return {static_cast<int>(size[0]), static_cast<int>(size[1]), static_cast<int>(size[2])};
}

Status status_of_refusal(Fault fault) {
  if (fault == Fault::too_many_registers) return Status::out_of_resources;
  if (fault == Fault::too_many_to_cooperate) return Status::too_many_to_cooperate;
  const bool is_shape = fault == Fault::bad_dimension || fault == Fault::too_many_threads;
  return is_shape ? Status::invalid_configuration : Status::invalid_value;
}

Status status_of(check::GpuFault fault) {
  return std::array{Status::success,         Status::success,
                    Status::illegal_address, Status::misaligned_address,
                    Status::failed_assert,   Status::launch_failure}
      .at(static_cast<std::size_t>(fault));
}

}  // namespace

// A launch that was stopped may have left some blocks counted there.
sim::Address Launcher::fresh_grid_workspace() {
  if (grid_workspace_ == 0) {
    sim::Region region{.name = "the barrier of grid.sync()", .element_size = sizeof(unsigned)};
    region.own(2 * sizeof(unsigned));
    grid_workspace_ = engine_.memory().add(std::move(region)).start;
  }
  sim::Region& workspace = *engine_.memory().find(grid_workspace_);
  std::fill_n(workspace.data, workspace.size, std::byte{0});
  return grid_workspace_;
}

// A finding that was carried over from an earlier launch has them already.
void Launcher::add_host_facts(const Call& call, check::Finding& finding) {
  if (finding.launch) return;
  finding.launch = {call.shape, sites_.find(call.trace).line, log_.launches()};
  if (!finding.line()) finding.sites.at(0).line = finding.launch->line;
  call.arguments.add_host_facts(finding);
}

// After a finding, what the launch never stored to is its consequence. The host's writes to what it
// shares cannot be seen, so that always counts as written.
void Launcher::follow_up(const Call& call, const LaunchObserver& observer, bool clean) {
  for (const auto& [start, use] : observer.uses()) {
    const Buffer* buffer = buffers_.find(start);
    sim::Definedness& definedness = engine_.memory().find(start)->definedness;
    if (use.written && !clean) definedness.excuse_unstored();
    if (!use.written || !use.is_hosts_too || definedness.has_skipped()) continue;
    definedness = {};
    if (lab_ == nullptr) log_.output_seen(*buffer->region, 0, buffer->size);
  }
  if (clean) return;
  for (Buffer* buffer : call.arguments.buffers()) buffer->region->definedness.excuse_unstored();
}

// Only the program can read its registered memory, so it is told to copy that and ask again.
std::vector<const Buffer*> Launcher::fill_mirrors(const Call& call, wire::Word thread) {
  std::vector<const Buffer*> mirrored;
  for (const Buffer* buffer : buffers_.shared()) {
    if (!buffer->is_registered) continue;
    if (buffer->has_device_pointer || std::ranges::count(call.arguments.buffers(), buffer) != 0)
      mirrored.push_back(buffer);
  }
  if (filling_mirrors_.erase(thread) != 0 || mirrored.empty()) return mirrored;
  for (const Buffer* buffer : mirrored) {
    const sim::Address start = buffer->region->start;
    guards_.move({buffers_.arena_address(*buffer, start)}, {start}, buffer->size, 1);
  }
  filling_mirrors_.insert(thread);
  throw EarlyReply{{.next = wire::Next::ask_again}};
}

// Only the bytes that the kernel wrote, since the program's other threads may be using the rest.
void Launcher::copy_from_mirrors(const Call& call, const std::vector<const Buffer*>& mirrored,
                                 const LaunchObserver& observer, const Footprint& footprint) {
  for (const auto& [start, use] : observer.uses()) {
    const Buffer* buffer = buffers_.find(start);
    if (buffer == nullptr || !buffer->is_registered || std::ranges::count(mirrored, buffer) != 0)
      continue;
    log_.give_up(call.text() +
                 ": The simulator needs registered memory as an argument of the kernel's, or from "
                 "cudaHostGetDevicePointer.");
  }
  for (const Buffer* buffer : mirrored) {
    const sim::Address start = buffer->region->start;
    for (const auto& [first, size] : footprint.written_in(start, buffer->size)) {
      guards_.move({first}, {buffers_.arena_address(*buffer, first)}, size, 1);
    }
  }
}

engine::LaunchOptions Launcher::options_for(const Call& call, LaunchObserver& observer,
                                            BlockSample* sample) {
  watch_.launch_starts(call.text(), call.shape.grid.count());
  engine::LaunchOptions options{
      .schedule = settings_.schedule,
      .checks = settings_.check_races ? Checks::all : Checks::all_but_races,
      .may_reverse = ++call.kernel.launches <= kReversedLaunches,
      .abandon =
          [this, sample](std::uint64_t done) {
            return watch_.look_in(done) || (sample != nullptr && sample->is_overdue());
          },
      // The host can read what it shares at any time.
      .is_output =
          [this](const sim::Region& region, std::uint64_t offset) {
            const Buffer* buffer = buffers_.find(region.start);
            return buffer != nullptr && buffer->host_can_reach() && buffer->starts_value(offset);
          },
      .observers = {{check::Run::debug, {&observer}}},
      .threads = settings_.threads};
  if (settings_.progress == nullptr) return options;
  options.on_findings = [this, &call](std::vector<check::Finding> findings) {
    for (check::Finding& finding : findings) {
      add_host_facts(call, finding);
      log_.show(finding);
    }
  };
  return options;
}

void Launcher::log_outcome(const Call& call, const LaunchObserver& observer,
                           std::size_t carried_before, engine::Outcome& outcome) {
  for (check::Finding& finding : outcome.findings) {
    add_host_facts(call, finding);
    log_.add(finding);
    const bool may_be_slow = finding.fault == Fault::too_many_steps ||
                             finding.fault == Fault::output_flood ||
                             finding.fault == Fault::endless_barrier_loop;
    if (may_be_slow && lab_ == nullptr)
      log_.note("If the kernel is only slow, raise --limit, or lift it with --limit 0.");
  }
  for (const check::Finding& note : outcome.notes) log_.add(note);
  std::vector<sim::Address> read;
  std::vector<sim::Address> written;
  for (const auto& [start, use] : observer.uses()) {
    if (use.read) read.push_back(start);
    if (use.written) written.push_back(start);
  }
  log_.pass_on_origins(read, written, outcome.notes);
  for (check::Finding& finding : std::span(engine_.carried()).subspan(carried_before)) {
    add_host_facts(call, finding);
    const Buffer* buffer = buffers_.find(finding.uses.at(0).address);
    if (buffer != nullptr && !buffer->is_variable() && !buffer->host_can_reach()) {
      log_.add_unless_copied_back(finding);
    }
  }
  follow_up(call, observer, outcome.findings.empty());
}

Status Launcher::refuse_if_invalid(const Call& call, const wire::Launch& request) {
  Kernel& kernel = call.kernel;
  auto refusal = engine::refusal_of(call.shape, request.shared, kernel.limits);
  if (!refusal && request.is_cooperative != 0) {
    if (lab_ != nullptr) log_.give_up("Host code in a lab cannot make a cooperative launch.");
    const std::uint64_t shared = kernel.builds.resources().static_shared + request.shared;
    refusal = engine::refusal_to_cooperate(call.shape, shared, kernel.limits);
  }
  if (!refusal) return Status::success;
  refusal->kernel = kernel.name;
  refusal->sites = {sites_.find(call.trace)};
  log_.add_unless_handled(*refusal);
  follow_up(call, LaunchObserver(buffers_), false);
  return status_of_refusal(refusal->fault);
}

sim::Launch Launcher::launch_for(const Call& call, const wire::Launch& request,
                                 std::size_t printed) {
  sim::Launch launch{call.shape, static_cast<std::uint32_t>(request.shared),
                     call.arguments.bytes()};
  if (request.is_cooperative != 0) launch.grid_workspace = fresh_grid_workspace();
  launch.limits = engine::limits_by_steps(settings_.limit);
  launch.limits.stack_bytes = request.stack_bytes;
  launch.limits.heap_bytes = request.heap_bytes;
  launch.limits.printed_bytes -= std::min(launch.limits.printed_bytes, printed);
  return launch;
}

Status Launcher::launch(const wire::Header& header, const wire::Launch& request, Kernel& kernel,
                        std::string_view packed, Unawaited& unawaited) {
  const StreamId stream = streams_.enter(header, request.stream);
  const Call call{header.trace,
                  kernel,
                  {size_of(request.grid), size_of(request.block)},
                  {packed, kernel, buffers_}};
  if (const Status status = refuse_if_invalid(call, request); status != Status::success)
    return status;
  LaunchObserver observer(buffers_);
  const std::vector<const Buffer*> mirrored = fill_mirrors(call, header.thread);
  log_.count_launch(call.shape.grid.count());
  const std::size_t carried = engine_.carried().size();
  sim::Launch launch = launch_for(call, request, unawaited.printed.size());
  const sim::Program& program = *kernel.builds.debug();
  const Operation operation{.kind = Operation::Kind::launch,
                            .call = header,
                            .stream = stream,
                            .kernel = kernel.name,
                            .shape = call.shape,
                            .module = &program.module(),
                            .has_fence = program.code().has_fence,
                            .has_system_scope = kernel.has_system_scope};
  const Repeats::Call repeat{
      &kernel,          call.shape,        launch.dynamic_shared, request.stack_bytes,
      launch.arguments, streams_.changes()};
  Footprint footprint;
  if (const Footprint* same = repeats_.footprint_of(repeat)) {
    footprint.add(*same);
    streams_.issue(operation, std::move(footprint));
    return Status::success;
  }

  const PartialCheck::Launch part{kernel, launch};
  const auto sample = partial_ != nullptr
                          ? partial_->before_launch(part, settings_.schedule, settings_.threads)
                          : nullptr;
  launch.blocks = sample.get();
  engine::LaunchOptions options = options_for(call, observer, sample.get());
  if (lab_ != nullptr) lab_->before_launch(header, kernel, launch, options);
  engine::Outcome outcome;
  if (settings_.profiling != nullptr) {
    outcome = settings_.profiling->launch(
        engine_, buffers_,
        {kernel, launch, call.arguments, sites_.find(call.trace).line, streams_.changes()}, options,
        observer, log_);
  } else if (partial_ == nullptr || sample) {
    outcome = engine_.launch(kernel.builds, launch, options);
  }
  if (settings_.progress != nullptr) settings_.progress->clear();
  footprint = observer.take_footprint();
  if (partial_ != nullptr && !Interruption::happened())
    partial_->after_launch(part, sample.get(), footprint, outcome);
  log_outcome(call, observer, carried, outcome);
  if (lab_ == nullptr) repeats_.note(repeat, outcome, observer, footprint);
  copy_from_mirrors(call, mirrored, observer, footprint);
  streams_.issue(operation, std::move(footprint));
  unawaited.printed += outcome.printed;

  if (!outcome.problem.empty()) log_.give_up(call.text() + ": " + outcome.problem);
  if (lab_ != nullptr) lab_->after_launch(header, kernel, launch, observer, outcome);
  const bool hangs = std::ranges::any_of(outcome.findings, [](const check::Finding& finding) {
    return finding.kind == check::Kind::timeout && finding.fault != Fault::endless_recursion;
  });
  if (hangs || outcome.status == engine::Outcome::Status::unjudged) throw Stop();
  if (unawaited.fault == Status::success) unawaited.fault = status_of(outcome.gpu_fault);
  return Status::success;
}

}  // namespace clinic::runtime
