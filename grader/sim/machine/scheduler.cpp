// Blocks run one at a time, which keeps memory small and checks quick. More start only when those
// that are running wait for something that they cannot do themselves, or for `interleaves`.
#include <algorithm>
#include <string_view>
#include <utility>

#include "sim/machine/block_dispatcher.hpp"
#include "sim/machine/step.hpp"

namespace clinic::sim {
namespace machine {
namespace {

constexpr std::uint64_t kBlockTurnSteps = 1 << 16;
constexpr std::size_t kInterleavedBlocks = 4;

// Rounds without a change to memory, before the registers are compared from one to the next.
constexpr std::uint64_t kQuietRounds = 4;

// A block that does not end is in a loop round its barrier if it has passed so many, and lately.
constexpr std::uint64_t kManyBarriers = 32;

template <class T>
std::size_t digest_of(const std::vector<T>& items) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)});
}

class Scheduler {
 public:
  explicit Scheduler(Machine& machine) : machine_(machine), dispatcher_(machine) {}

  void run() {
    const std::size_t together = machine_.interleaves ? kInterleavedBlocks : 1;
    while (!running_.empty() || admit(together)) run_round();
  }

 private:
  bool admit(std::size_t count) {
    const std::size_t before = running_.size();
    while (running_.size() < before + count) {
      Block* block = dispatcher_.start_next();
      if (block == nullptr) break;
      running_.push_back(block);
    }
    return running_.size() > before;
  }

  void run_round() {
    const std::uint64_t changes = machine_.changes + machine_.blocks_done;
    const std::uint64_t polls = machine_.polls;
    const std::uint64_t repeated_polls = machine_.repeated_polls;
    const std::uint64_t steps = machine_.steps;
    worked_ = false;
    std::erase_if(running_, [this](Block* block) { return run_to_end(*block); });
    if (running_.empty()) return;

    const bool quiet = machine_.changes + machine_.blocks_done == changes;
    quiet_rounds_ = quiet ? quiet_rounds_ + 1 : 0;
    // Threads that only pass barriers are working, even if they store what memory holds already.
    const bool waiting = quiet && !worked_ && machine_.polls != polls;
    waiting_steps_ = waiting ? waiting_steps_ + machine_.steps - steps : 0;
    if (waiting_steps_ > machine_.launch.limits.waiting_steps) {
      give_up(Ending::Kind::over_limit, *running_.front());
    }
    if (quiet && machine_.polls != polls && admit(running_.size())) {
      quiet_rounds_ = 0;
    } else if (!quiet && machine_.repeated_polls != repeated_polls && ++busy_rounds_ % 4 == 0) {
      admit(1);  // it may be counting its attempts in memory
    } else if (quiet_rounds_ >= kQuietRounds) {
      watch_for_standstill();
    }
  }

  // False if its turn ended first.
  bool run_to_end(Block& block) {
    for (const std::uint64_t end = machine_.steps + kBlockTurnSteps; machine_.steps < end;) {
      const std::uint64_t changes = machine_.changes;
      TurnEnd busiest = TurnEnd::blocked;
      Mask live = 0;
      for (const std::uint32_t index : block.warp_order) {
        Warp& warp = block.warps[index];
        busiest = std::max(busiest, take_turn(machine_, block, warp));
        live |= warp.live;
      }
      check_limits(block);
      if (live == 0) {
        if (running_.size() > 1) machine_.pack_waiting_warps(block);
        dispatcher_.end(block);
        quiet_rounds_ = waiting_steps_ = 0;
        return true;
      }
      worked_ |= busiest >= TurnEnd::working;
      if (busiest == TurnEnd::interrupted) {
        quiet_rounds_ = 0;
        break;
      }
      if (machine_.program.code().has_gate && open_gates(block, busiest, changes)) continue;
      if (busiest == TurnEnd::spinning && machine_.changes == changes) break;
      if (busiest == TurnEnd::blocked) {
        require_no_collective(machine_, block);
        release_barrier(machine_, block);
      }
    }
    if (machine_.program.code().has_gate) fail_mbarrier_tests(machine_, block, false);
    machine_.pack_waiting_warps(block);
    return false;
  }

  // True if threads that seemed to be blocked can go on.
  bool open_gates(Block& block, TurnEnd busiest, std::uint64_t changes) {
    if (release_counted_barriers(machine_, block) || machine_.changes != changes) return true;
    return busiest == TurnEnd::blocked && fail_mbarrier_tests(machine_, block, true);
  }

  void check_limits(const Block& block) {
    const Limits& limits = machine_.launch.limits;
    if (block.steps + block.surcharge > limits.block_steps ||
        machine_.steps + machine_.surcharge > limits.launch_steps) {
      const bool printing = machine_.printing_steps > machine_.steps / 2;
      give_up(printing ? Ending::Kind::flooded : Ending::Kind::over_limit, block);
    }
    if (limits.abandon && machine_.steps >= next_question_) {
      next_question_ = machine_.steps + kBlockTurnSteps / 8;
      if (limits.abandon(machine_.blocks_done)) throw Ending{.kind = Ending::Kind::abandoned};
    }
  }

  // The same memory and registers after a whole round mean the same after every round.
  void watch_for_standstill() {
    const bool first_look = std::has_single_bit(quiet_rounds_);
    if (!first_look && !std::has_single_bit(quiet_rounds_ - 1)) return;
    std::size_t digest = machine_.printing_steps;
    for (const Block* block : running_) {
      for (const Warp& warp : block->warps) {
        digest = digest * 31 + digest_of(warp.registers.rows) + digest_of(warp.registers.packed) +
                 digest_of(warp.stack.storage);
        for (const Group& group : warp.groups) {
          digest += std::size_t{group.lanes} * (group.position.pc + (group.position.context << 20));
        }
      }
    }
    if (std::exchange(digest_, digest) == digest && !first_look) {
      give_up(Ending::Kind::stuck, *running_.front());
    }
  }

  [[noreturn]] void give_up(Ending::Kind kind, const Block& block) const {
    Ending ending{.kind = kind, .thread = {block.resident.block}};
    ending.parties = machine_.parties(block);
    if (block.barriers >= kManyBarriers &&
        block.steps - block.steps_at_barrier <= 4 * block.steps_at_barrier / block.barriers) {
      ending.circled_barrier = block.last_barrier;
    }
    const auto running = std::ranges::find(ending.parties, ThreadState::running, &Party::state);
    if (!ending.parties.empty()) {
      const Party& blamed = running == ending.parties.end() ? ending.parties.front() : *running;
      ending.thread = blamed.first;
      ending.line = blamed.line;
    }
    throw Ending(std::move(ending));
  }

  Machine& machine_;
  BlockDispatcher dispatcher_;
  std::vector<Block*> running_;
  std::uint64_t quiet_rounds_ = 0;
  std::uint64_t busy_rounds_ = 0;
  std::uint64_t waiting_steps_ = 0;
  bool worked_ = false;  // in this round
  std::uint64_t next_question_ = 0;
  std::size_t digest_ = 0;
};

}  // namespace
}  // namespace machine

Run::Run(const Program& program, Memory& memory, const Launch& launch,
         std::span<Observer* const> observers)
    : machine_(new machine::Machine{program, memory, launch, observers}) {}

Run::~Run() = default;

std::uint64_t Run::steps() const { return machine_->steps; }
bool Run::has_printed() const { return machine_->printing_steps != 0; }
Ending Run::so_far() const { return machine_->with_totals({Ending::Kind::running}); }

Ending Run::to_end() {
  machine::Machine& machine = *machine_;
  machine.tell(&Observer::launch_started, machine.program, machine.memory, machine.launch);
  Ending ending;
  try {
    machine::Scheduler(machine).run();
  } catch (const Ending& early) {
    ending = early;
  }
  ending = machine.with_totals(std::move(ending));
  ending.printed = std::move(machine.printed);
  machine.tell(&Observer::launch_ended, ending);
  return ending;
}

}  // namespace clinic::sim
