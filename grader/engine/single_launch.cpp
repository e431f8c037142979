#include "engine/single_launch.hpp"

#include <algorithm>

#include "engine/constants.hpp"

namespace clinic::engine {
namespace {

constexpr std::uint64_t kMostVariableBytes = std::uint64_t{64} << 20;

sim::Region& place(const Buffer& buffer, sim::Memory& memory) {
  sim::Region& region = memory.add({.name = buffer.name,
                                    .element_size = buffer.element.size,
                                    .read_only = buffer.role == Buffer::Role::input,
                                    .size = buffer.bytes.size()});
  if (!region.read_only) region.storage = buffer.bytes;
  // The machine never writes to a read-only region, so inputs need no copy.
  region.data =
      const_cast<std::byte*>(region.read_only ? buffer.bytes.data() : region.storage.data());

  if (buffer.role == Buffer::Role::output) region.definedness.start_unwritten(region.size);
  if (!buffer.padding.empty()) region.definedness.cover(region.size);
  for (std::size_t i = 0; i < buffer.padding.size(); ++i) {
    if (buffer.padding[i]) region.definedness.forget(i * buffer.element.size, buffer.element.size);
  }
  return region;
}

Bytes bytes_of(std::uint64_t bits, std::size_t size) {
  const auto* first = reinterpret_cast<const std::byte*>(&bits);
  return {first, first + size};
}

std::vector<ptx::SourceVariable> written_variables(const sim::Program& program, Engine& engine) {
  std::vector<ptx::SourceVariable> written;
  for (const sim::Slot slot : program.variables()) {
    const sim::Region& region = *engine.memory().find(sim::start_of(slot));
    if (region.size == 0 || region.is_untouched_variable()) continue;
    const auto& described = program.debug_info().variables;
    const auto found = described.find(region.name);
    written.push_back(found != described.end() ? found->second
                                               : ptx::SourceVariable{ptx::plain_name(region.name)});
  }
  return written;
}

std::vector<sim::Region*> place_buffers(const Launch& launch, Engine& engine) {
  std::vector<sim::Region*> regions;
  for (const Buffer& buffer : launch.buffers) regions.push_back(&place(buffer, engine.memory()));
  return regions;
}

Outcome launch_on(Engine& engine, const Kernel& kernel, const Launch& launch,
                  const std::vector<sim::Region*>& regions, LaunchOptions options) {
  std::uint64_t elements = 0;
  for (const Buffer& buffer : launch.buffers) elements += buffer.count();
  sim::Launch simulated{launch.shape, launch.dynamic_shared};
  simulated.limits = limits_by_size(launch.shape, elements, launch.block_work);
  if (options.sampling) simulated.limits.launch_steps = kMostProfiledWork;
  for (const Argument& argument : launch.arguments) {
    simulated.arguments.push_back(
        argument.buffer ? bytes_of(regions.at(*argument.buffer)->start, sizeof(sim::Address))
                        : bytes_of(argument.bits, argument.element.size));
  }
  options.is_output = [&](const sim::Region& region, std::uint64_t offset) {
    const std::size_t index = std::ranges::find(regions, &region) - regions.begin();
    return index < regions.size() &&
           !launch.buffers[index].is_scratch(offset / region.element_size);
  };
  options.fill_variables = std::bind_front(fill_constants, std::cref(launch));
  if (kernel.debug() != nullptr) fill_constants(launch, *kernel.debug(), engine.memory());
  Outcome outcome = engine.launch(kernel, std::move(simulated), options);
  outcome.printed.resize(std::min(outcome.printed.size(), kPrintLimit + 1));
  for (sim::Region* region : regions) {
    outcome.buffers.push_back(std::move(region->storage));
    region->free();
  }
  return outcome;
}

}  // namespace

Outcome simulate(const Kernel& kernel, const Launch& launch, LaunchOptions options) {
  const sim::Program* program = kernel.debug() != nullptr ? kernel.debug() : kernel.optimised();
  if (program == nullptr) return {.problem = "The simulator cannot read this kernel's PTX."};
  std::uint64_t variable_bytes = 0;
  for (const ptx::Variable& variable : program->module().variables) variable_bytes += variable.size;
  if (variable_bytes > kMostVariableBytes) {
    return {.problem = "The simulator cannot hold more than 64 MB of __device__ variables."};
  }
  Engine engine;
  engine.memory().add_variables(program->module(), program->variables());
  Outcome outcome =
      launch_on(engine, kernel, launch, place_buffers(launch, engine), std::move(options));
  if (kernel.debug() != nullptr) {
    outcome.written_variables = written_variables(*program, engine);
    // The launch was made all the same, so that a trace has its steps. A GPU would add nothing.
    if (auto fault = declaration_fault(*program, launch)) {
      return {.status = Outcome::Status::stopped,
              .findings = {std::move(*fault)},
              .gpu_fault = check::GpuFault::possible};
    }
  }

  // This comes last so that the simulator need not wait for the assembler's figures.
  auto refusal = refusal_of(launch.shape, launch.dynamic_shared,
                            kernel.limits(sim::kTarget.opt_in_shared_bytes));
  if (!refusal) return outcome;
  return {.status = Outcome::Status::stopped, .findings = {std::move(*refusal)}};
}

std::optional<Outcome> simulate_after(const Kernel& kernel, const Launch& first,
                                      const Launch& second, const LaunchOptions& options) {
  Engine engine;
  engine.memory().add_variables(kernel.debug()->module(), kernel.debug()->variables());
  const std::vector<sim::Region*> seconds = place_buffers(second, engine);
  const Outcome before =
      launch_on(engine, kernel, first, place_buffers(first, engine),
                {options.schedule, options.checks, false, false, false, options.abandon});
  if (before.status != Outcome::Status::finished || !before.findings.empty()) return std::nullopt;
  Outcome outcome = launch_on(engine, kernel, second, seconds, options);
  outcome.work += before.work;
  return outcome;
}

}  // namespace clinic::engine
