// How long one block takes with a multiprocessor to itself. Each instruction waits for its
// operands. The assembler moves a load ahead of all but a real branch, a barrier or a store that
// may touch the same place, so loads that nothing keeps apart are in flight together.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "cost/h100.hpp"
#include "cost/prices.hpp"

namespace clinic::cost {

// Cycles, twice over: if L2 has all that L1 lacks, and if it all comes from DRAM. Which is nearer
// the truth is known only once the launch has ended.
using Cycles = double __attribute__((vector_size(16)));

inline Cycles later_of(Cycles a, Cycles b) { return a > b ? a : b; }

class Timeline {
 public:
  struct Times {
    Cycles waiting{};  // along its longest chain
    Cycles alone{};    // with its warps' contest for the multiprocessor too
    Cycles tail{};     // for its traffic with L2 after its last barrier
    Cycles issue{};    // the slots of its mean scheduler, and of its busiest
  };

  // Time runs on from the block before, so that what that left in the registers is long ready.
  void start(std::size_t warps, std::size_t rows) {
    warps_.resize(warps, {.ready = std::vector<Cycles>(warps == warps_.size() ? 0 : rows)});
    times_ = {};
    slots_ = {};
    has_met_ = false;
  }

  void run(std::uint32_t index, std::span<const sim::Instruction> code, const Price* price) {
    Warp& warp = warps_[index];
    Cycles* const ready = warp.ready.data();
    Cycles floor = warp.floor;
    Cycles issued = warp.issued;
    Cycles start{};
    double slots = 0;
    for (const sim::Instruction& instruction : code) {
      const auto& [a, b, c, d] = instruction.in;
      start = later_of(later_of(floor, ready[a.row]), later_of(ready[b.row], ready[c.row]));
      issued = later_of(issued, start) + price->occupies;
      ready[instruction.out[0]] = start + price->latency;
      if (price->has_branch) [[unlikely]]
        floor = issued = later_of(issued, start + price->latency);
      slots += price++->issue;
    }
    issue_ += slots / h100::kSchedulers;
    slots_[index % slots_.size()] += slots;
    warp.floor = floor;
    warp.issued = issued;
    last_ = {&warp, &code.back(), start, code.back().out};
    end_stretch(price[-1]);
    ready[0] = Cycles{};
  }

  // The last instruction has more operands than `run` saw.
  void ran_matrix(const sim::MatrixStep& matrix, const Price& price) {
    Warp& warp = *last_.warp;
    for (const sim::Ref ref : matrix.arguments)
      last_.start = later_of(last_.start, warp.ready[ref.row]);
    warp.issued = later_of(warp.issued, last_.start + price.occupies);
    last_.results = matrix.results;
    for (const std::uint32_t row : last_.results) warp.ready[row] = last_.start + price.latency;
  }

  // These are of the last instruction that was run. `traffic` is cycles of the way to L2.
  void accessed(bool is_global, double passes, Cycles latency, double traffic) {
    auto& [warp, instruction, start, results] = last_;
    passes_ += passes;
    warp->issued += passes - 1;
    Store& store = warp->stores[is_global ? 1 : 0];
    if (!instruction->non_coherent && instruction->in[0].row != store.base) {
      start = later_of(start, store.time);
    }
    if (traffic > 0) {
      traffic_ += traffic;
      start = later_of(start, warp->port_free);
      warp->port_free = start + h100::kMissGap;
      warp->issued = later_of(warp->issued, start);
    }
    const bool loads = instruction->op == sim::Op::load ||
                       (instruction->op == sim::Op::matrix && !writes(instruction->action));
    if (!loads) store = {start, instruction->in[0].row};
    warp->loaded = start + latency + passes;
    joined();
  }
  void joined() const {
    for (const std::uint32_t row : last_.results) last_.warp->ready[row] = last_.warp->loaded;
    last_.warp->ready[0] = Cycles{};
  }
  void pause(double cycles) const { last_.warp->floor = last_.warp->issued += cycles; }
  [[nodiscard]] Cycles time() const { return last_.warp->issued; }
  [[nodiscard]] Cycles loaded() const { return last_.warp->loaded; }
  [[nodiscard]] Cycles time_of(std::uint32_t warp) const { return warps_[warp].issued; }
  void wait_until(std::uint32_t warp, Cycles time) {
    warps_[warp].floor = warps_[warp].issued = later_of(warps_[warp].issued, time);
  }
  void go_back_to(Cycles time) {
    last_.warp->floor = last_.warp->issued = last_.warp->port_free = last_.start = time;
  }

  // At a barrier, and at the block's end.
  const Times& meet() {
    Cycles end = now_;
    for (const Warp& warp : warps_) end = later_of(end, warp.issued);
    end += h100::kBarrierLatency;
    const Cycles path = end - now_;
    const double contest =
        std::max({std::exchange(issue_, 0), std::exchange(passes_, 0), traffic_});
    static_assert(h100::kLoneOverlap == 2);
    const Cycles squares = path * path + contest * contest;
    times_.waiting += path;
    times_.alone += Cycles{std::sqrt(squares[0]), std::sqrt(squares[1])};
    times_.tail = Cycles{} + (std::exchange(has_met_, true) ? traffic_ : 0);
    traffic_ = 0;
    times_.issue = shares_of_schedulers();
    for (Warp& warp : warps_) warp.floor = warp.issued = end;
    now_ = end;
    return times_;
  }

 private:
  struct Store {
    Cycles time{};
    std::uint32_t base = 0;  // Accesses at other offsets from this row are known to be elsewhere.
  };

  struct Warp {
    Cycles floor{};  // nothing starts before this
    Cycles issued{};
    Cycles port_free{};
    Cycles loaded{};                // by its last access
    unsigned turns = 0;             // of unrolled loops
    std::array<Store, 2> stores{};  // the last to shared memory, and to global
    std::vector<Cycles> ready;      // by row
  };

  // Warps go to the schedulers in turn. Only if they come in fours does each block load them alike.
  [[nodiscard]] Cycles shares_of_schedulers() const {
    const double mean = (slots_[0] + slots_[1] + slots_[2] + slots_[3]) / h100::kSchedulers;
    return Cycles{mean, warps_.size() % slots_.size() == 0 ? std::ranges::max(slots_) : mean};
  }

  void end_stretch(const Price& price) const {
    switch (last_.instruction->op) {
      using enum sim::Op;
      case branch:
      case branch_if:
        if (price.is_unrolled && ++last_.warp->turns % 4 != 0) break;
        if (price.is_predicate) {
          last_.warp->floor = last_.start;
          break;
        }
        [[fallthrough]];
      case branch_indexed:
      case call:
      case leave: pause(h100::kBranchLatency); break;
      case fence: pause(price.latency); break;
      default: break;
    }
  }

  std::vector<Warp> warps_;
  struct {
    Warp* warp = nullptr;
    const sim::Instruction* instruction = nullptr;
    Cycles start{};
    std::span<const std::uint32_t> results;
  } last_;
  Cycles now_{};
  double issue_ = 0;  // these three since the last barrier
  double passes_ = 0;
  double traffic_ = 0;
  std::array<double, 4> slots_{};  // by scheduler
  bool has_met_ = false;
  Times times_;
};

}  // namespace clinic::cost
