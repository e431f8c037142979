#include "check/crew.hpp"

#include <algorithm>
#include <thread>

#include "support/parallel.hpp"

namespace clinic::check {
namespace {

// In steps: what the launch's own machine runs first, what must be left for threads to be worth
// starting, and what a member takes at once.
constexpr std::uint64_t kFirstSteps = 1 << 15;
constexpr std::uint64_t kFewestSteps = 1 << 19;
constexpr std::uint64_t kBatchSteps = 1 << 15;

// Atomics on global memory are carried out in the order of their blocks, so that sums of floats and
// tickets are the same on any number of cores. With more than this in a block, members only wait.
constexpr std::uint64_t kMostAtomicsInBlock = 2;

constexpr std::uint64_t kNoBlock = ~std::uint64_t{0};

// Ends a member's run, at a block that the launch's own machine must run.
struct Eventful {};

}  // namespace

// A machine whose only checker is for races. Any event that another would want ends its run.
class Crew::Member final : public sim::BlockSource, public sim::Observer {
 public:
  Member(Crew& crew, Position& position) : crew_(crew), position_(position.block) {
    launch_.blocks = this;
    launch_.limits.abandon = [this](std::uint64_t /*blocks_done*/) {
      return crew_.should_stop() || block_ >= crew_.quiet_blocks_;
    };
    for (const sim::Observer* observer : crew.options_.observers) {
      observers_.push_back(twins_.emplace_back(observer->twin()).get());
    }
  }
  Member(const Member&) = delete;
  Member& operator=(const Member&) = delete;
  ~Member() override { position_ = kNoBlock; }

  void work() {
    sim::Run run(crew_.program_, crew_.memory_, launch_, observers_);
    run_ = &run;
    try {
      const sim::Ending ending = run.to_end();
      if (ending.kind != sim::Ending::Kind::finished) throw Eventful();
      position_ = kNoBlock;
      const std::lock_guard lock(crew_.mutex_);
      crew_.steps_ += ending.steps;
      crew_.work_ += ending.work;
      for (std::size_t i = 0; i < twins_.size(); ++i)
        crew_.options_.observers[i]->absorb(*twins_[i]);
    } catch (const Eventful&) {
      const std::lock_guard lock(crew_.mutex_);
      crew_.quiet_blocks_ = std::min<std::uint64_t>(crew_.quiet_blocks_, block_);
    }
  }

  std::optional<std::uint32_t> next_block(bool is_needed) override {
    // The race checker has the history of no global memory but its own blocks', and nothing here
    // looks for stale loads.
    const auto too_deep = crew_.program_.code().has_non_coherent_load ? Scrutiny::Depth::owners
                                                                      : Scrutiny::Depth::exact;
    if (is_needed || run_->has_printed() || !races_.conflicts().empty() ||
        screen_.deepest_global() >= too_deep) {
      throw Eventful();
    }
    if (++block_ >= end_) {
      crew_.blocks_done_ += end_ - first_;
      position_ = crew_.next_.load();
      block_ = first_ = crew_.next_.fetch_add(crew_.batch_);
      end_ = std::min<std::uint64_t>(first_ + crew_.batch_, crew_.quiet_blocks_);
    }
    if (block_ >= crew_.quiet_blocks_) return std::nullopt;
    position_.store(block_, std::memory_order_release);
    return crew_.rank_of(block_);
  }

  void before_atomic() override {
    for (const Position& other : crew_.positions_) {
      while (other.block.load(std::memory_order_acquire) < block_) std::this_thread::yield();
    }
  }

  void before_unwritten_store() override { throw Eventful(); }

  [[nodiscard]] bool watches_accesses() const override { return false; }
  [[nodiscard]] bool watches_numbers() const override { return crew_.options_.checks_kernel(); }
  void made_non_finite(const sim::NonFinite& /*made*/) override { throw Eventful(); }
  void strayed(const sim::Stray& /*stray*/) override { throw Eventful(); }
  void matrix_failed(const sim::BadMatrix& /*bad*/) override { throw Eventful(); }
  void used_unwritten(const sim::UnwrittenUse& /*use*/) override { mind(); }
  void barrier_left_by(const sim::Party& /*exited*/, sim::Line /*barrier*/) override { mind(); }
  void barriers_differ(std::span<const sim::Party> /*parties*/) override { mind(); }
  void mask_failed(const sim::BadMask& /*bad*/) override { throw Eventful(); }

 private:
  void mind() const {
    if (crew_.options_.checks_kernel()) throw Eventful();
  }

  Crew& crew_;
  std::atomic<std::uint64_t>& position_;
  sim::Launch launch_ = crew_.launch_;
  Screen screen_{crew_.marks_};
  RaceChecker races_{{}, crew_.options_.races_wanted(), &screen_};
  std::vector<std::unique_ptr<sim::Observer>> twins_;
  std::vector<sim::Observer*> observers_{this, &races_};
  const sim::Run* run_ = nullptr;
  std::uint64_t first_ = 0;  // of its batch
  std::uint64_t end_ = 0;
  std::uint64_t block_ = 0;
};

// Any of these makes a block's run depend on the machine that it has.
bool Crew::suits(const sim::Code& code, const sim::Launch& launch) {
  return launch.schedule <= 1 && launch.limits.launch_steps == sim::Limits::kNone &&
         launch.follower == nullptr && launch.grid_workspace == 0 && !code.has_fence &&
         !code.has_copy && !code.reads_clock && !code.uses_heap &&
         !(code.reads_active_mask && launch.schedule == 1);
}

Crew::Crew(const sim::Program& program, sim::Memory& memory, sim::Launch launch,
           const Options& options, GlobalMarks& marks, std::uint64_t quiet_blocks)
    : program_(program),
      memory_(memory),
      launch_(std::move(launch)),
      options_(options),
      marks_(marks),
      quiet_blocks_(std::min(quiet_blocks, count_)) {}

std::uint32_t Crew::rank_of(std::uint64_t block) const {
  return launch_.schedule == 0 ? block : count_ - 1 - block;
}

std::optional<std::uint32_t> Crew::next_block(bool is_needed) {
  has_decided_ |= is_needed;
  if (launch_.blocks != nullptr && !launch_.blocks->takes_all()) {
    ++given_;
    return launch_.blocks->next_block(is_needed);
  }
  if (run_->steps() >= kFirstSteps && !std::exchange(has_decided_, true)) run_members();
  if (given_ == count_) return std::nullopt;
  return rank_of(given_++);
}

void Crew::run_members() {
  const std::uint64_t end = quiet_blocks_;
  const std::uint64_t block_steps = run_->steps() / given_;
  if (end <= given_ || (end - given_) * block_steps < kFewestSteps ||
      atomics_ > kMostAtomicsInBlock * given_) {
    return;
  }
  if (atomics_ == 0) batch_ = kBatchSteps / block_steps + 1;
  next_ = given_;
  positions_ = std::vector<Position>(options_.threads);
  support::parallel_for(options_.threads, options_.threads, [&](std::size_t index) {
    try {
      Member(*this, positions_[index]).work();
    } catch (...) {
      quiet_blocks_ = 0;
      throw;
    }
  });
  if (is_abandoned_) throw sim::Ending{.kind = sim::Ending::Kind::abandoned};
  if (quiet_blocks_ < end) throw Disturbance{quiet_blocks_};
  blocks_done_ = end - given_;
  given_ = end;
}

bool Crew::should_stop() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (lock && !is_abandoned_ && launch_.limits.abandon)
    is_abandoned_ = launch_.limits.abandon(given_);
  return is_abandoned_;
}

}  // namespace clinic::check
