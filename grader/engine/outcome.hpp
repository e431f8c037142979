// What became of one launch, on the simulator or on a GPU.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "check/counts.hpp"
#include "check/finding.hpp"
#include "cost/profile.hpp"
#include "engine/launch.hpp"

namespace clinic::engine {

// How much of a lab kernel's own printing is kept, for each launch.
inline constexpr std::size_t kPrintLimit = 4000;

struct Outcome {
  enum class Status {
    finished,  // it ran to its end, so `buffers` holds what it left
    stopped,   // by a fault of the kernel's, which `findings` names
    overdue,   // by the wall clock, which may be the machine's fault
    unjudged,  // by a fault or gap of ours, which `problem` names
  };
  Status status = Status::unjudged;
  std::vector<Bytes> buffers;            // as Launch::buffers; empty for an input
  std::vector<check::Finding> findings;  // causes first
  std::vector<check::Finding> notes;     // the harmless ones
  std::string problem;
  std::string printed;  // raw bytes; for a lab, one more than kPrintLimit where there was more

  // Of the simulator's runs.
  std::uint64_t work = 0;                      // steps, as the limits count them
  std::uint64_t blocks_done = 0;               // in the debug run
  std::optional<check::SourceLine> lone_mask;  // as in `sim::Ending`
  bool lanes_ran_ahead = false;
  std::vector<ptx::SourceVariable> written_variables;  // of a lab's kernel

  // Of host code: notes in words, and its work for a GPU to repeat.
  std::vector<std::string> remarks;
  std::shared_ptr<const Launch> replay;

  std::optional<check::Counts> counts;
  std::shared_ptr<const cost::Profile> profile;  // Where it is sampled, `buffers` mean nothing.
  check::GpuFault gpu_fault = check::GpuFault::none;  // as the simulator foresees it
  std::optional<double> microseconds;
};

}  // namespace clinic::engine
