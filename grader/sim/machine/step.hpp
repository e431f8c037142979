// One instruction, for some lanes of a warp: what the parts of the machine are handed.
#pragma once

#include <span>

#include "sim/machine/state.hpp"

namespace clinic::sim::machine {

struct WarpStep {
  Machine& machine;
  Block& block;
  Warp& warp;
  const Frame& frame;
  const Instruction& instruction;
  Actors by;
};

// A load, store or atomic.
void access_memory(const WarpStep& step);

// One lane's bytes, for the built-in functions, with no event. Null unless all are in bounds.
const std::byte* peek(const WarpStep& step, unsigned lane, Address address, unsigned size);

void read_special(const WarpStep& step);

// These tell of a new NaN or infinity: from an operation on real numbers, which the first also
// carries out, a maths function that is about to return, an atomic addition or a product of tiles.
void compute_real(const WarpStep& step, std::uint32_t context, const alu::Inputs& in,
                  Mask computed);
void watch_result(const WarpStep& step, const Context& context, const Call& call);
void watch_atomic(const WarpStep& step, unsigned lane, std::array<std::uint64_t, 2> operands,
                  std::uint64_t result);
void watch_product(const WarpStep& step, const alu::Product& product,
                   const std::array<std::span<const std::uint64_t>, 3>& operands,
                   std::span<const std::uint64_t> sums);

// An instruction of the tensor cores, and the end of a launch in which only `by` come to one.
void run_matrix(const WarpStep& step, const MatrixStep& matrix);
[[noreturn]] void report_partial_warp(Machine& machine, const Actors& by);

// Each returns where the lanes go on.
Position enter_function(const WarpStep& step, Position from, const Call& call,
                        const Routine& callee);
Position leave_function(const WarpStep& step, std::uint32_t context);

// Carries out a call of `vprintf`, `__assertfail`, `malloc` or `free`.
void call_builtin(const WarpStep& step, const Call& call, const Routine& callee);

// Carries out a collective for the lanes that need not wait. The others join the warp's groups to
// wait, and are returned.
Mask arrive_at_collective(const WarpStep& step, Position position);

// Carries out the collectives whose lanes have all arrived or exited.
void release_collectives(Machine& machine, Block& block, Warp& warp);

// Counts the warps that have come to barriers with a count of threads. True if any goes on.
bool release_counted_barriers(Machine& machine, Block& block);

// When no thread of the block can run. The first ends the launch if any waits in a collective; the
// second lets them all past their barrier, or ends the launch if that is not the same for all.
void require_no_collective(Machine& machine, const Block& block);
void release_barrier(Machine& machine, Block& block);

[[noreturn]] void fail_at_barrier(Machine& machine, const Actors& by, BadBarrier bad);

// The lanes whose test has failed twice join the warp's groups to wait, and are returned.
Mask use_mbarrier(const WarpStep& step, Position position);

// Lets the tests that wait fail after all, since a thread may have something else to do. True if
// there were any. If the block `is_stalled` and stays so, it ends the launch.
bool fail_mbarrier_tests(Machine& machine, Block& block, bool is_stalled);

void start_copy(const WarpStep& step);
void mark_copies(const WarpStep& step);

// Lands each thread's copies that have a serial below its entry of `before`.
void land_copies(const WarpStep& step, std::span<const std::uint32_t> before);

// The region that holds all those bytes, if they are aligned to `instruction.size`. If there is
// none, the observers are told.
Region* region_for(const WarpStep& step, unsigned lane, Address address, unsigned bytes,
                   Action action);

[[noreturn]] void stop_at_trap(const WarpStep& step, std::uint32_t context);

enum class TurnEnd {
  blocked,   // every lane has exited or waits for others to arrive
  spinning,  // or polls memory that has not changed
  working,
  interrupted,  // after an atomic, so that other warps and blocks get in before its next
};

TurnEnd take_turn(Machine& machine, Block& block, Warp& warp);

}  // namespace clinic::sim::machine
