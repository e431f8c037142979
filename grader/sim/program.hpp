// One kernel and all that it can call, decoded once and then shared by every launch and thread.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "ptx/debug_info.hpp"
#include "ptx/module.hpp"
#include "sim/routine.hpp"

namespace clinic::sim {

struct SharedArray {
  // Places in `Program::shared`. All `extern` arrays are the dynamic one.
  static constexpr std::size_t kDynamic = 1;
  static constexpr std::size_t kReserved = 2;  // the driver's, which cooperative groups use

  std::string name;  // as the PTX spells it
  std::uint64_t size = 0;
};

// Tiles of several warps meet here, with atomics, and order their results with a shuffle. That is
// the toolkit's own code: it may rely on what its GPUs do, and no budget counts it.
inline bool is_toolkits(const Region& region) {
  return slot_of(region.start) == kSharedSlots + SharedArray::kReserved;
}

// What decoding a kernel yields.
struct Code {
  std::vector<std::unique_ptr<Routine>> routines;  // by function; null where out of reach
  std::vector<Row> constants;
  std::vector<SharedArray> shared;  // by slot, from `kSharedSlots`
  bool has_fence = false;
  bool has_compare_and_swap = false;
  bool has_atomic = false;
  bool has_atomic_flag = false;  // an atomic load, store or exchange
  bool has_non_coherent_load = false;
  bool has_exchange = false;  // a shuffle, vote, match or reduction
  bool reads_active_mask = false;
  bool reads_clock = false;
  bool uses_heap = false;
  bool has_gate = false;         // a barrier with a count of threads, or an mbarrier
  bool has_copy = false;         // an asynchronous one
  bool has_wide_access = false;  // a vector or 64-bit one, other than to local memory
};

class Program {
 public:
  using FileTest = std::function<bool(const std::string& file)>;

  // Lines are reported only in the files that pass `is_users`. `variables` has the slot of each of
  // the module's variables. Throws `std::invalid_argument` if it has no such kernel.
  Program(std::shared_ptr<const ptx::Module> module, const std::string& kernel,
          const FileTest& is_users, std::vector<Slot> variables, bool is_debug_build);

  // Nothing prices the instructions of such a build, so it may be decoded to others.
  [[nodiscard]] bool is_debug_build() const { return is_debug_build_; }

  [[nodiscard]] const std::vector<Slot>& variables() const { return variables_; }
  [[nodiscard]] const ptx::Module& module() const { return *module_; }
  [[nodiscard]] const Code& code() const { return code_; }
  [[nodiscard]] const Routine& kernel() const { return *code_.routines[kernel_]; }
  [[nodiscard]] const ptx::Function& kernel_function() const { return module_->functions[kernel_]; }

  // Read on first use, since a clean run needs no names.
  [[nodiscard]] const ptx::DebugInfo& debug_info() const;

 private:
  std::shared_ptr<const ptx::Module> module_;
  std::vector<Slot> variables_;
  bool is_debug_build_;
  std::uint32_t kernel_ = 0;
  Code code_;
  mutable std::once_flag debug_info_read_;
  mutable ptx::DebugInfo debug_info_;
};

}  // namespace clinic::sim
