// The distinct sources of a class, and which of them are still to be graded.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "course/cohort.hpp"
#include "course/marks.hpp"
#include "course/store.hpp"

namespace clinic::course {

// Lab by lab, in an order that has nothing to do with the students'.
std::vector<Job> jobs_of(const Cohort& cohort);

// `name` is a student's id, a lab, or "all". Throws `support::UserError`.
std::vector<Job> jobs_named(const Cohort& cohort, const std::string& name);

// One of several runs that share a folder. It goes by the source's hash, so a run that starts
// again has the same jobs, whatever the others have done meanwhile.
struct Shard {
  unsigned index = 0;
  unsigned count = 1;

  // From "3/16". Throws `support::UserError`.
  static Shard parse(const std::string& text);
  [[nodiscard]] bool has(const Job& job) const;
};

// Those of the jobs' records that stand. `gpu` says whether a GPU must have been on offer, or must
// not; with neither, grades from a GPU stand on a machine that has none.
Records load_records(const Store& store, std::span<const Job> jobs, std::optional<bool> gpu,
                     unsigned threads);

// With no record, or with one that was not judged in full or on the GPU: the cause may have passed.
std::vector<Job> pending(std::span<const Job> jobs, const Records& records);

}  // namespace clinic::course
