// The GPU whose time is estimated. Every figure but its sizes is from tools/h100/probes.txt, and is
// in cycles unless its name says otherwise.
#pragma once

#include "sim/target.hpp"

namespace clinic::cost::h100 {

inline constexpr const char* kName = "H100";
inline constexpr sim::Target kLimits{.arch = 90, .opt_in_shared_bytes = 227 << 10};
inline constexpr double kMultiprocessors = kLimits.multiprocessors;
inline constexpr double kSchedulers = 4;
inline constexpr double kCyclesInMicrosecond = 1980;
inline constexpr double kFlopsInCycle = kMultiprocessors * 256;

inline constexpr double kL1Bytes = 256 << 10;  // with shared memory
inline constexpr double kL2Bytes = 50 << 20;
inline constexpr double kL2SureBytes = 30 << 20;  // So much stays there from launch to launch.

// Costs that overlap add up to this root of the sum of their powers. Waiting overlaps with the
// rest as well as that only on a full multiprocessor, and less well down to a lone warp.
inline constexpr double kOverlap = 3;
inline constexpr double kLoneOverlap = 2;

// From an instruction to the use of its result. A warp waits for the slowest of its sectors.
inline constexpr double kSharedLatency = 29;
inline constexpr double kL1Latency = 36;
inline constexpr double kL2Latency = 320;
inline constexpr double kDramLatency = 760;
inline constexpr double kMissGap = 7;  // between one warp's requests to L2
inline constexpr double kFenceLatency = 660;
inline constexpr double kSystemFenceLatency = 1240;
inline constexpr double kBarrierLatency = 14;
inline constexpr double kGridBarrierLatency = 1310;  // beside its fence and its block's barriers
inline constexpr double kBranchLatency = 12;
inline constexpr double kBlockTurnover = 450;  // from one block's end to the next's start

// Of one multiprocessor.
inline constexpr double kBlockStart = 160;
inline constexpr double kL1Tag = 0.27;      // for each cache line of a request
inline constexpr double kPortLine = 1.5;    // for each that goes to or from L2
inline constexpr double kConstantRead = 2;  // for each address
inline constexpr double kSharedSwap = 9.5;  // for each turn of an atomic that is a loop of swaps

// Of one mma.sync. The full one is a 16 x 8 product of lines of 32 bytes, such as 16 halves, and
// the short one is any that is smaller. wgmma, which sm_80 lacks, is faster.
struct TensorStep {
  float cycles;
  float latency;
};
inline constexpr TensorStep kFullTensorStep{1.7, 28};
inline constexpr TensorStep kShortTensorStep{1.15, 18};
inline constexpr TensorStep kDoubleTensorStep{4, 26};
inline constexpr double kTensorFlopsInCycle = kMultiprocessors * 4096 / kFullTensorStep.cycles;

// Where more instructions than this take turns, fetching them makes each so many times slower.
inline constexpr double kCachedInstructions = 2048;
inline constexpr double kUncachedIssue = 1.45;

// Of L2: for each sector, and for each cache line.
inline constexpr double kL2ReadSector = 0.0084;
inline constexpr double kL2ReadLine = 0.0147;  // at the least
inline constexpr double kL2WriteSector = 0.0125;
inline constexpr double kL2WriteLine = 0.016;  // beside its sectors
inline constexpr double kL2AtomicSector = 0.021;
inline constexpr double kScatteredLocal = 1.35;  // times the same store to global memory

// What DRAM moves, in bytes: in a cycle, at the least, and for a sector that lies far from others.
inline constexpr double kDramRate = 1520;
inline constexpr double kDramBurst = 64;
inline constexpr double kDramLoneRead = 96;
inline constexpr double kDramLoneWrite = 230;

// What goes one at a time. Atomics within so many bytes queue for one part of L2.
inline constexpr unsigned kAtomicQueueBytes = 512;
inline constexpr double kUncachedReadTurn = 0.58;  // of one address
inline constexpr double kAtomicTurn = 1.45;
inline constexpr double kRealAtomicTurn = 3.5;  // of floating point, on one address
inline constexpr double kSwapTurn = 670;        // for each compare-and-swap that succeeds
inline constexpr double kHandover = 2130;
inline constexpr double kPrint = 25'000;  // of a warp
inline constexpr double kAllocate = 5'000;

// The host's calls, in microseconds.
inline constexpr double kLaunch = 3;
inline constexpr double kQueuedLaunch = 1.9;  // of the GPU's own time
inline constexpr double kOtherCall = 5.5;
inline constexpr double kWait = 5.6;
inline constexpr double kCopy = 3.4;
inline constexpr double kFill = 1;
inline constexpr double kRecord = 1;            // of an event
inline constexpr double kAllocation = 33;       // and the same to free it
inline constexpr double kPoolAllocation = 0.6;  // once the pool has memory
inline constexpr double kPinnedAllocation = 385;
inline constexpr double kPageableByte = 1 / 12'900.0;
inline constexpr double kPinnedByte = 1 / 53'600.0;

}  // namespace clinic::cost::h100
