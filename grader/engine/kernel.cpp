#include "engine/kernel.hpp"

#include <algorithm>
#include <numeric>

#include "compile/job.hpp"
#include "ptx/parser.hpp"

namespace clinic::engine {
namespace {

using compile::Build;

// A variable that both builds have is the same memory in both. Strings are numbered anew in each
// build, and so are the functions that an initial value can point at.
std::vector<sim::Slot> slots_beside(const sim::Program* debug, const ptx::Module& module) {
  std::vector<sim::Slot> slots = slots_from(sim::kSpareSlots, module);
  for (std::size_t i = 0; debug != nullptr && i < slots.size(); ++i) {
    const ptx::Variable& variable = module.variables[i];
    const auto& others = debug->module().variables;
    const auto twin = std::ranges::find(others, variable.name, &ptx::Variable::name);
    if (twin != others.end() && twin->size == variable.size && twin->initial == variable.initial &&
        variable.relocations.empty()) {
      slots[i] = debug->variables()[twin - others.begin()];
    }
  }
  return slots;
}

Kernel::Module module_of(const Build& build) {
  if (build.status != Build::Status::built) return nullptr;
  try {
    return std::make_shared<ptx::Module>(ptx::parse(build.ptx));
  } catch (const ptx::ParseError&) {
    if (build.cubin.empty()) throw;
    return nullptr;  // Without the optimised build, only a launch that is counted is unjudged.
  }
}

// Functions that call nothing are struck off again and again. Any that remain lead to a cycle.
bool has_recursion(const sim::Code& code) {
  const auto& routines = code.routines;
  std::vector<const sim::Routine*> left;
  std::vector<bool> struck(routines.size());
  for (const auto& routine : routines) {
    if (routine) left.push_back(routine.get());
  }
  const auto strike = [&](const sim::Routine* routine) -> bool {
    return struck[routine->function] = std::ranges::all_of(
               routine->calls,
               [&](const sim::Call& call) { return !call.function || struck[*call.function]; });
  };
  while (std::erase_if(left, strike) != 0) {
  }
  return !left.empty();
}

}  // namespace

std::vector<sim::Slot> slots_from(sim::Slot first, const ptx::Module& module) {
  std::vector<sim::Slot> slots(module.variables.size());
  std::iota(slots.begin(), slots.end(), first);
  return slots;
}

Kernel::Kernel(const std::string& ptx_name, const sim::Program::FileTest& is_users,
               const Module& debug, sim::Slot first_variable,
               std::function<OptimisedModule()> optimised) {
  if (debug) {
    debug_ = std::make_shared<sim::Program>(debug, ptx_name, is_users,
                                            slots_from(first_variable, *debug), true);
    is_recursive_ = has_recursion(debug_->code());
  }
  optimised_ = std::async(std::launch::deferred, [=, debug = debug_, make = std::move(optimised)] {
    const auto [module, resources] = make();
    if (!module) return Optimised{};
    return Optimised{std::make_unique<sim::Program>(module, ptx_name, is_users,
                                                    slots_beside(debug.get(), *module), false),
                     resources};
  });
  prices_ = std::async(std::launch::deferred,
                       [built = optimised_] { return cost::prices_of(*built.get().program); });
}

Kernel::Kernel(const Build& debug, const std::shared_future<Build>& optimised)
    : Kernel((debug.status == Build::Status::built ? debug : optimised.get()).kernel_name,
             [](const std::string& file) { return file == compile::kStudentFileInPtx; },
             module_of(debug), sim::kGlobalSlots,
             [=] {
               if (!optimised.valid()) return OptimisedModule{};
               return OptimisedModule{module_of(optimised.get()), optimised.get().resources};
             }) {}

KernelLimits Kernel::limits(std::uint64_t block_shared_bytes) const {
  const std::uint64_t most = sim::kTarget.block_threads;
  const ptx::Function& declared = (debug_ ? debug() : optimised())->kernel_function();
  return {resources().registers, std::min(declared.max_threads.value_or(most), most),
          block_shared_bytes - std::min(resources().static_shared, block_shared_bytes)};
}

}  // namespace clinic::engine
