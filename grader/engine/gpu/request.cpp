#include "engine/gpu/request.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "engine/gpu/faults.hpp"
#include "engine/gpu/image.hpp"
#include "engine/gpu/staging.hpp"

namespace clinic::engine::gpu {
namespace {

// Completes "step 3 of the launch ...".
struct InvalidStep : std::runtime_error {
  using std::runtime_error::runtime_error;
};

KernelStep kernel_step_of(const Launch& launch, const std::string& kernel) {
  KernelStep step{kernel, launch.shape, launch.dynamic_shared};
  for (const Argument& argument : launch.arguments) {
    if (argument.buffer) step.pointers.push_back({step.arguments.size(), 0, {*argument.buffer}});
    step.arguments.emplace_back(reinterpret_cast<const char*>(&argument.bits),
                                sizeof argument.bits);
  }
  return step;
}

bool lies_within(std::uint64_t offset, std::uint64_t size, std::uint64_t room) {
  return offset <= room && size <= room - offset;
}

// Each call throws `InvalidStep` for a step that names or touches what is not there.
class StepPacker {
 public:
  StepPacker(const Launch& launch, const ModuleContents& module)
      : launch_(launch), module_(module) {}

  PackedStep operator()(const CopyStep& step) const {
    return {.kind = PackedStep::Kind::copy,
            .to = address_of(step.to, step.size),
            .from = address_of(step.from, step.size),
            .size = step.size};
  }

  PackedStep operator()(const FillStep& step) const {
    return {.kind = PackedStep::Kind::fill,
            .to = address_of(step.to, step.size),
            .size = step.size,
            .value = step.value};
  }

  PackedStep operator()(const PointerStep& step) const {
    return {.kind = PackedStep::Kind::pointer,
            .to = address_of(step.to, sizeof(std::uint64_t)),
            .from = address_of(step.target, 0)};
  }

  PackedStep operator()(const WaitStep& /*step*/) const { return {PackedStep::Kind::wait}; }

  PackedStep operator()(const KernelStep& step) const {
    if (!module_.kernels.contains(step.kernel)) throw missing("kernel", step.kernel);
    PackedStep packed{.kind = PackedStep::Kind::kernel,
                      .kernel = step.kernel,
                      .shape = step.shape,
                      .dynamic_shared = step.dynamic_shared,
                      .arguments = step.arguments};
    for (const auto& [argument, offset, target] : step.pointers) {
      if (argument >= step.arguments.size() ||
          !lies_within(offset, sizeof(std::uint64_t), step.arguments[argument].size())) {
        throw InvalidStep("puts a pointer outside its kernel's arguments");
      }
      packed.pointers.push_back({argument, offset, address_of(target, 0)});
    }
    return packed;
  }

 private:
  static InvalidStep missing(const char* what, const std::string& name) {
    return InvalidStep(fmt::format("names the {} {}, which the GPU's build lacks", what, name));
  }

  // With no bytes `touched` it may point anywhere, as a pointer to an array's end does.
  [[nodiscard]] PackedAddress address_of(const Location& place, std::uint64_t touched) const {
    const auto offset = static_cast<std::uint64_t>(place.offset);
    const auto require_within = [&](const std::string& name, std::uint64_t room) {
      if (touched == 0 || lies_within(offset, touched, room)) return;
      throw InvalidStep(fmt::format("covers {} bytes from byte {} of {}, which has {}", touched,
                                    place.offset, name, room));
    };
    if (!place.variable.empty()) {
      const auto symbol = std::ranges::find(module_.variables, place.variable, &Symbol::name);
      if (symbol == module_.variables.end()) throw missing("variable", place.variable);
      require_within(symbol->name, symbol->size);
      return {place.variable, offset};
    }
    if (place.buffer >= launch_.buffers.size()) throw InvalidStep("names no buffer of the launch");
    require_within(launch_.buffers[place.buffer].name, launch_.buffers[place.buffer].bytes.size());
    return {"", offset_of(launch_, place.buffer) + offset};
  }

  const Launch& launch_;
  const ModuleContents& module_;
};

}  // namespace

std::optional<Outcome> add_launch(Request& request, const Launch& launch,
                                  const ModuleContents& module) {
  PackedLaunch packed{image_size(launch)};
  if (packed.image_size > Staging::kCapacity) {
    return Outcome{.problem = "the launch's buffers take more than the 1 GB that a GPU is given"};
  }
  const StepPacker packer(launch, module);
  for (const std::size_t index : launch.constants) {
    const Buffer& values = launch.buffers.at(index);
    // The optimiser may drop one that is unused. Only the debug build tells that from one missing.
    const std::optional<Symbol> symbol = find_symbol(module.variables, values.name);
    if (!symbol) continue;
    if (const auto finding = too_small(*symbol, values)) {
      return Outcome{.status = Outcome::Status::stopped, .findings = {*finding}};
    }
    packed.steps.push_back(
        packer(CopyStep{{.variable = symbol->name}, {index}, values.bytes.size()}));
  }

  std::vector<Step> single;
  if (!launch.steps) single.emplace_back(kernel_step_of(launch, module.kernel));
  for (std::size_t number = 1; const Step& step : launch.steps ? *launch.steps : single) {
    try {
      packed.steps.push_back(std::visit(packer, step));
    } catch (const InvalidStep& error) {
      return Outcome{.problem = fmt::format("step {} of the launch {}", number, error.what())};
    }
    ++number;
    const auto* kernel = std::get_if<KernelStep>(&step);
    if (kernel == nullptr) continue;
    if (auto refusal = refusal_of(*kernel, module.kernels.at(kernel->kernel))) {
      for (check::Finding& finding : refusal->findings) {
        if (launch.steps) finding.kernel = ptx::plain_name(kernel->kernel);
      }
      return refusal;
    }
    if (std::ranges::count(request.kernels, kernel->kernel) == 0) {
      request.kernels.push_back(kernel->kernel);
    }
  }
  request.launches.push_back(std::move(packed));
  return std::nullopt;
}

}  // namespace clinic::engine::gpu
