// One kernel in both of its builds, decoded for the simulator. Its debug build keeps every access
// as it was written, so faults come from there. Its optimised build is what a GPU runs, so costs
// and resources come from there.
#pragma once

#include <future>
#include <memory>
#include <string>

#include "check/screen.hpp"
#include "compile/compiler.hpp"
#include "cost/prices.hpp"
#include "engine/refusal.hpp"
#include "sim/program.hpp"

namespace clinic::engine {

// Safe to use from many threads at once.
class Kernel {
 public:
  using Module = std::shared_ptr<const ptx::Module>;
  struct OptimisedModule {
    Module module;  // null if there is none
    compile::Resources resources;
  };

  // The debug build's variables lie in the slots from `first_variable` on. Without a debug build
  // the kernel can be run and counted, but not checked. `optimised` is called when first needed.
  Kernel(const std::string& ptx_name, const sim::Program::FileTest& is_users, const Module& debug,
         sim::Slot first_variable, std::function<OptimisedModule()> optimised);

  // A lab's kernel. Either build may be missing. Throws `std::exception` if the debug build's PTX
  // cannot be read.
  Kernel(const compile::Build& debug, const std::shared_future<compile::Build>& optimised);

  [[nodiscard]] const sim::Program* debug() const { return debug_.get(); }

  // These wait for the optimised build.
  [[nodiscard]] const sim::Program* optimised() const { return optimised_.get().program.get(); }
  [[nodiscard]] const compile::Resources& resources() const { return optimised_.get().resources; }
  [[nodiscard]] const cost::Prices& prices() const { return prices_.get(); }  // if there is one
  [[nodiscard]] KernelLimits limits(std::uint64_t block_shared_bytes) const;

  [[nodiscard]] bool is_recursive() const { return is_recursive_; }

  [[nodiscard]] check::ScreenPlan& screen_plan(bool of_debug) const {
    return (*screen_plans_)[of_debug ? 0 : 1];
  }

 private:
  struct Optimised {
    std::unique_ptr<const sim::Program> program;
    compile::Resources resources;
  };

  std::shared_ptr<const sim::Program> debug_;
  std::shared_future<Optimised> optimised_;
  std::shared_future<cost::Prices> prices_;
  bool is_recursive_ = false;
  std::shared_ptr<std::array<check::ScreenPlan, 2>> screen_plans_ =
      std::make_shared<std::array<check::ScreenPlan, 2>>();
};

// One slot after another, for each of the module's variables.
std::vector<sim::Slot> slots_from(sim::Slot first, const ptx::Module& module);

}  // namespace clinic::engine
