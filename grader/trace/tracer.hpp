// Runs one case of a grade again, with the same data and schedule, and records it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "grade/grader.hpp"
#include "trace/trace.hpp"

namespace clinic::trace {

inline constexpr std::size_t kMostThreads = 64;
inline constexpr std::int64_t kWholeLaunch = 16;  // threads, up to which all are followed

// What is left out is chosen round the first finding.
struct Focus {
  std::vector<std::uint64_t> threads;  // flat ids, ascending
  std::optional<std::uint64_t> first_step;
  std::optional<std::uint64_t> launch;  // of host code, from 1

  bool operator==(const Focus&) const = default;
};

struct Traced {
  grade::Result result;        // the simulator's grade
  std::optional<Trace> trace;  // none if the source does not compile, or the case cannot be run
};

// Of the case asked for, or else the smallest that fails, or else a small one. A smallest case with
// a `Drawback` gives way to another that the grade reports. Throws `support::UserError` for a case,
// launch, thread or step that is not there.
Traced trace_case(const lab::Workbook& workbook, const grade::Request& request, const Focus& focus);

}  // namespace clinic::trace
