#include "cost/profile.hpp"

#include <algorithm>
#include <tuple>

namespace clinic::cost {
namespace {

// The mean, where `theirs` has that share of the launches.
void blend(double& ours, double theirs, double share) { ours += (theirs - ours) * share; }

void blend(auto& ours, const auto& theirs, double share) {
  for (const Count& count : kCounts)
    blend(ours.counts.*count.value, theirs.counts.*count.value, share);
  for (std::size_t unit = 0; unit < kUnitCount; ++unit) {
    blend(ours.loads[unit], theirs.loads[unit], share);
  }
}

}  // namespace

void LineProfile::take_worst(unsigned other_ways, const std::optional<Request>& other) {
  ways = std::max(ways, other_ways);
  if (other && (!worst || other->waste > worst->waste)) worst = other;
}

void KernelProfile::add(const KernelProfile& other) {
  const double time_share =
      other.total_microseconds() / (total_microseconds() + other.total_microseconds());
  varies |=
      std::max(microseconds, other.microseconds) > 1.5 * std::min(microseconds, other.microseconds);
  launches += other.launches;
  const double share = static_cast<double>(other.launches) / static_cast<double>(launches);
  blend(*this, other, share);
  blend(microseconds, other.microseconds, share);
  simulated = std::min(simulated, other.simulated);
  reads_unknown |= other.reads_unknown;
  if (other.slowest_microseconds > slowest_microseconds) {
    shape = other.shape;
    shared_bytes = other.shared_bytes;
    occupancy = other.occupancy;
    is_uneven = other.is_uneven;
    slowest_microseconds = other.slowest_microseconds;
  }

  const auto place = [](const LineProfile& one) {
    return std::tie(one.line.file, one.line.number);
  };
  for (const LineProfile& theirs : other.lines) {
    const auto at = std::ranges::lower_bound(lines, place(theirs), {}, place);
    if (at == lines.end() || at->line != theirs.line) lines.insert(at, {theirs.line});
  }
  const LineProfile absent;
  for (auto next = other.lines.begin(); LineProfile & ours : lines) {
    const bool is_there = next != other.lines.end() && next->line == ours.line;
    const LineProfile& theirs = is_there ? *next++ : absent;
    blend(ours, theirs, share);
    blend(ours.share, theirs.share, time_share);
    ours.take_worst(theirs.ways, theirs.worst);
  }
}

void Profile::add(const KernelProfile& launch) {
  const auto known = std::ranges::find(kernels, launch.symbol, &KernelProfile::symbol);
  known == kernels.end() ? kernels.push_back(launch) : known->add(launch);
}

void Profile::add(const HostCost& call) {
  const auto known = std::ranges::find_if(
      host, [&](const HostCost& one) { return one.kind == call.kind && one.line == call.line; });
  if (known == host.end()) return host.push_back(call);
  known->calls += call.calls;
  known->bytes += call.bytes;
  known->microseconds += call.microseconds;
}

double Profile::microseconds() const {
  double sum = 0;
  for (const KernelProfile& kernel : kernels) sum += kernel.total_microseconds();
  for (const HostCost& calls : host) sum += calls.microseconds;
  return sum;
}

bool Profile::is_sampled() const {
  return std::ranges::any_of(kernels, &KernelProfile::is_sampled);
}

}  // namespace clinic::cost
