#include "runtime/host_counts.hpp"

#include <algorithm>
#include <map>

namespace clinic::runtime {
namespace {

using check::Counts;

// Totals add up. What is said of the busiest thread or block, and every line, is of the launch that
// has the most of it.
Counts sum_of(std::span<const Counts> launches) {
  Counts sum;
  const auto take_most = [&](auto value, int Counts::*line) {
    const Counts& most = *std::ranges::max_element(launches, {}, value);
    if (line != nullptr) sum.*line = most.*line;
    return most.*value;
  };
  if (launches.empty()) return sum;
  for (const Counts& one : launches) {
    for (const check::Metric& metric : check::kMetrics) sum.*metric.value += one.*metric.value;
    for (const auto& [name, bytes] : one.block_read_bytes) {
      if (bytes <= sum.block_read_bytes[name]) continue;
      sum.block_read_bytes[name] = bytes;
      if (one.read_lines.contains(name)) sum.read_lines[name] = one.read_lines.at(name);
    }
    for (const auto& [name, accesses] : one.block_accesses) {
      if (accesses <= sum.block_accesses[name]) continue;
      sum.block_accesses[name] = accesses;
      if (one.access_lines.contains(name)) sum.access_lines[name] = one.access_lines.at(name);
    }
    for (const auto& [name, bytes] : one.loaded_bytes) sum.loaded_bytes[name] += bytes;
  }
  sum.local_bytes = take_most(&Counts::local_bytes, nullptr);
  sum.busiest_work = take_most(&Counts::busiest_work, nullptr);
  sum.busiest_accesses = take_most(&Counts::busiest_accesses, &Counts::busiest_line);
  sum.barriers = take_most(&Counts::barriers, nullptr);
  take_most(&Counts::atomics, &Counts::atomics_line);
  take_most(&Counts::sectors, &Counts::sectors_line);
  take_most(&Counts::bank_conflicts, &Counts::conflicts_line);
  take_most(&Counts::shared_requests, &Counts::shared_line);
  return sum;
}

bool crosses(const Operation& operation) {
  return operation.kind == Operation::Kind::copy &&
         (operation.direction == wire::Direction::to_device ||
          operation.direction == wire::Direction::to_host);
}

// An amount, and the line that most of it comes from.
class Tally {
 public:
  void add(int line, std::uint64_t amount) {
    by_line_[line] += amount;
    total_ += amount;
  }
  [[nodiscard]] std::pair<std::uint64_t, int> result() const {
    const auto most =
        std::ranges::max_element(by_line_, {}, [](const auto& line) { return line.second; });
    return {total_, most == by_line_.end() ? 0 : most->first};
  }

 private:
  std::map<int, std::uint64_t> by_line_;
  std::uint64_t total_ = 0;
};

}  // namespace

Counts host_counts(std::span<const Issued> history, std::span<const Counts> launches,
                   Sites& sites) {
  Counts counts = sum_of(launches);
  std::vector<const Operation*> kernels;
  Tally launched;
  Tally waits;
  const auto line_of = [&](const Issued& one) { return sites.find(one->call.trace).line.number; };
  for (const Issued& one : history) {
    if (one->kind == Operation::Kind::launch) {
      kernels.push_back(one.get());
      launched.add(line_of(one), 1);
    }
    if (crosses(*one)) counts.copied_bytes += one->bytes;
    if (one->wait != HostWait::none) waits.add(line_of(one), 1);
  }
  std::tie(counts.launches, counts.launch_line) = launched.result();
  std::tie(counts.waits, counts.wait_line) = waits.result();

  // A token kernel in a spare stream hides no copy: those beside it must have at least half as
  // large a share of the work as it has of the bytes.
  Tally alone;
  for (const Issued& one : history) {
    if (!crosses(*one)) continue;
    double beside = 0;
    for (std::size_t i = 0; i < std::min(kernels.size(), launches.size()); ++i) {
      if (may_overlap(*one, *kernels[i])) beside += static_cast<double>(launches[i].work);
    }
    const double share = static_cast<double>(one->bytes) / static_cast<double>(counts.copied_bytes);
    if (2 * beside <= share * static_cast<double>(counts.work)) alone.add(line_of(one), one->bytes);
  }
  std::tie(counts.unoverlapped_bytes, counts.unoverlapped_line) = alone.result();
  return counts;
}

}  // namespace clinic::runtime
