// Follows a few threads through a few steps of a launch, and lets the rest go by. It judges
// nothing: its marks are what the checkers saw.
#pragma once

#include <array>
#include <map>

#include "check/race.hpp"
#include "trace/arrays.hpp"

namespace clinic::trace {

class Recorder final : public sim::Observer {
 public:
  static constexpr std::uint32_t kMostSteps = 32;
  static constexpr std::size_t kMostTouches = 96;  // of one thread in one step

  // It follows the trace's threads. The trace's findings are from the same launch and schedule.
  Recorder(Arrays& arrays, Trace& trace, std::uint32_t first_step);

  // The arrays must have heard of it first.
  void launch_started(const sim::Program& program, const sim::Memory& memory,
                      const sim::Launch& launch) override;

  void accessed(const sim::Access& access) override;
  void strayed(const sim::Stray& stray) override;
  void matrix_failed(const sim::BadMatrix& bad) override;
  void used_unwritten(const sim::UnwrittenUse& use) override;
  void barrier_passed(sim::Resident resident, sim::Line line) override;
  void warp_synced(const sim::Actors& by) override;
  void barriers_differ(std::span<const sim::Party> parties) override;
  void barrier_failed(const sim::BadBarrier& bad) override;
  void gate_opened(sim::Resident resident, sim::Gate gate, sim::Line line) override;
  void gate_passed(const sim::Actors& by, sim::Gate gate) override;
  void mask_failed(const sim::BadMask& bad) override;

  // Fills the trace's steps.
  void launch_ended(const sim::Ending& ending) override;

  // As a `check::RaceListener`.
  void raced(const check::ThreadAccess& access, sim::Address address);

 private:
  struct Block {
    std::map<sim::Gate, std::uint32_t> steps_after_gate;  // as it last opened
    std::array<sim::Mask, 32> followed{};                 // by warp
    std::array<std::uint32_t, 32> step{};

    [[nodiscard]] std::uint32_t latest_step() const;
  };

  // Where a thread's latest access of one kind to one element is kept, if it is.
  struct Place {
    std::uint32_t step = 0;
    std::optional<std::size_t> position;
  };
  using AccessKey = std::array<std::int64_t, 6>;
  static AccessKey key_of(const Touch& touch);

  // A finding, and what has been seen of it so far.
  struct Sought {
    check::Finding* finding = nullptr;
    std::optional<std::uint32_t>* step = nullptr;  // in which it shows
    std::array<bool, 2> has_raced{};               // each of its sides
  };

  Block* followed_block(std::uint32_t block);
  Block* block_following(sim::Thread thread);  // null unless that very thread is followed
  Step* kept_step(std::uint32_t number);
  void end_step(std::uint32_t number, Step::End end, sim::Line line);
  void halt(std::uint32_t block, std::span<const sim::Party> parties);
  void add_elements(const sim::Access& access, unsigned lane, const Block* block);
  bool add(Touch touch, const Block& block);
  [[nodiscard]] bool is_reported_unwritten(const sim::Access& access) const;

  Arrays& arrays_;
  Trace& trace_;
  std::uint32_t first_step_;
  std::map<std::uint32_t, Block> blocks_;
  std::vector<Step> steps_;
  std::map<std::array<std::uint32_t, 3>, std::vector<Touch>> touches_;  // by step, block and rank
  std::map<AccessKey, Place> latest_;
  std::uint64_t time_ = 0;

  std::vector<Sought> sought_;                // the subject first
  std::optional<std::uint32_t> blamed_step_;  // the latest with an access that the subject names
  std::optional<std::uint32_t> telling_step_;
};

}  // namespace clinic::trace
