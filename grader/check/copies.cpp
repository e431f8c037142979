// Accesses to what an asynchronous copy is still moving. Once it has landed, whether they follow it
// is a matter for the race checker.
#include <algorithm>
#include <map>
#include <unordered_map>
#include <vector>

#include "check/inspection.hpp"

namespace clinic::check {
namespace {

class CopyChecker final : public Checker {
 public:
  explicit CopyChecker(RaceListener on_race) : on_race_(std::move(on_race)) {}

  void launch_started(const sim::Program& /*program*/, const sim::Memory& /*memory*/,
                      const sim::Launch& launch) override {
    block_threads_ = launch.shape.block.count();
  }

  void block_started(sim::Resident resident) override {
    marks_[resident.block].resize(block_threads_);
  }

  // A copy that nothing uses need not be waited for.
  void block_ended(sim::Resident resident) override {
    marks_.erase(resident.block);
    for (auto& [region, flights] : flights_) {
      std::erase_if(flights, [&](const auto& entry) {
        return entry.second.by.thread.block == resident.block;
      });
    }
  }

  void copy_started(const sim::Copy& copy) override {
    meet(copy.to);
    for_each_flight(copy, [](Flights& flights, std::uint64_t piece, const Flight& flight) {
      const auto twin = find(flights, piece, flight);
      (twin == flights.end() ? flights.emplace(piece, flight) : twin)->second.serial =
          flight.serial;
    });
  }

  void copy_landed(const sim::Copy& copy, sim::Line wait) override {
    waits_.try_emplace({+copy.to.by.line.file, +copy.to.by.line.number}, wait);
    for_each_flight(copy, [](Flights& flights, std::uint64_t piece, const Flight& flight) {
      const auto found = find(flights, piece, flight);
      if (found != flights.end() && found->second.serial == flight.serial) flights.erase(found);
    });
  }

  void copies_marked(const sim::CopyMark& mark) override {
    std::vector<Marks>& block = marks_[mark.by.resident.block];
    for (const unsigned lane : sim::Lanes(mark.by.lanes)) {
      Marks& own = block[mark.by.thread(lane).rank];
      if (mark.kind == sim::CopyMark::Kind::tie) {
        own.tied = mark.before[lane];
      } else if (mark.kind == sim::CopyMark::Kind::commit) {
        own.committed = mark.before[lane];
      } else {
        own.started_at_wait = own.started;
        own.committed_at_wait = own.committed;
        own.wait = mark.by.line;
      }
    }
  }

  [[nodiscard]] bool watches_accesses() const override { return true; }
  void accessed(const sim::Access& access) override {
    if (!access.of_copy) meet(access);
  }

  void report(const Names& names, Report& report) override {
    const auto add_wait = [&](Finding& finding, sim::Line wait) {
      for (const auto& [line, landing] : waits_) {
        if (!wait && names.line({line.first, line.second}) == finding.sites.at(1).line)
          wait = landing;
      }
      if (wait)
        finding.sites.push_back(names.site(wait.in(0), finding.sites.at(1).threads.value().id));
    };
    for (Finding& finding : report.findings) {
      if (finding.fault == Fault::race_with_copy) add_wait(finding, {});
    }
    // These say more than a race on the same array would, so they come first.
    std::vector<Finding> findings;
    for (const auto& [early, count] : early_.entries()) {
      const Conflict& conflict = early.conflict;
      Finding& finding =
          findings.emplace_back(finding_of(conflict, conflict.later, conflict.earlier, names));
      finding.count = count;
      add_wait(finding, early.wait);
    }
    report.findings.insert(report.findings.begin(), findings.begin(), findings.end());
  }

 private:
  // No copy crosses a multiple of this many bytes.
  static constexpr std::uint64_t kPiece = 16;

  // One thread's copy, at either of its ends.
  struct Flight {
    ThreadAccess by;
    std::uint32_t bytes = 0;  // one bit for each byte of the piece
    std::uint32_t serial = 0;
    std::array<std::uint64_t, 2> value{};
  };
  using Flights = std::unordered_multimap<std::uint64_t, Flight>;

  // What a thread has done about its copies, each as the first serial that it does not cover.
  struct Marks {
    std::uint32_t tied = 0;
    std::uint32_t committed = 0;
    std::uint32_t started = 0;
    std::uint32_t started_at_wait = 0;
    std::uint32_t committed_at_wait = 0;
    sim::Line wait;  // its last
  };

  struct EarlyAccess {
    Conflict conflict;
    sim::Line wait;  // that came in between, and did not cover the copy
  };

  static Flight flight_of(const sim::Access& access, unsigned lane, std::uint64_t size) {
    Flight flight{
        {access.by.thread(lane), access.by.line, access.action},
        static_cast<std::uint32_t>(sim::low_bits(size) << ((*access.offsets)[lane] % kPiece))};
    if (access.of_copy && writes(access.action)) {
      flight.value = {(*access.values[0])[lane], (*access.values[1])[lane]};
    }
    return flight;
  }

  // A thread's latest copy stands for its earlier ones of the same bytes, which land no later.
  static Flights::iterator find(Flights& flights, std::uint64_t piece, const Flight& flight) {
    for (auto [at, end] = flights.equal_range(piece); at != end; ++at) {
      if (at->second.by.thread == flight.by.thread && at->second.bytes == flight.bytes) return at;
    }
    return flights.end();
  }

  void for_each_flight(const sim::Copy& copy,
                       void (*visit)(Flights& flights, std::uint64_t piece, const Flight& flight)) {
    std::vector<Marks>& block = marks_[copy.to.by.resident.block];
    for (const sim::Access* end : {&copy.to, &copy.from}) {
      if (end->by.lanes == 0 || end->region->read_only) continue;
      Flights& flights = flights_[end->region];
      for (const unsigned lane : sim::Lanes(end->by.lanes)) {
        Flight flight = flight_of(*end, lane, end == &copy.to ? end->size : (*copy.bytes)[lane]);
        flight.serial = copy.to.serial;
        std::uint32_t& started = block[flight.by.thread.rank].started;
        started = std::max(started, flight.serial + 1);
        visit(flights, (*end->offsets)[lane] / kPiece, flight);
      }
    }
  }

  // Two copies of the same bytes to one place are as harmless as two such stores.
  void meet(const sim::Access& access) {
    if (access.region->space != sim::Region::Space::shared && !writes(access.action)) return;
    const auto flights = flights_.find(access.region);
    if (flights == flights_.end() || flights->second.empty()) return;
    for (const unsigned lane : sim::Lanes(access.by.lanes)) {
      const std::uint64_t offset = (*access.offsets)[lane];
      for (auto [at, end] = flights->second.equal_range(offset / kPiece); at != end; ++at) {
        const Flight& copy = at->second;
        const Flight now = flight_of(access, lane, access.size);
        if ((copy.bytes & now.bytes) == 0) continue;
        if (access.of_copy && copy.bytes == now.bytes && copy.value == now.value) continue;
        record(copy, now.by, access.region->start + offset, access.size);
        break;
      }
    }
  }

  void record(const Flight& copy, const ThreadAccess& access, sim::Address address, unsigned size) {
    const Marks& marks = marks_[copy.by.thread.block][copy.by.thread.rank];
    EarlyAccess early{{Fault::copy_not_awaited, address, size, copy.by, access}};
    if (copy.serial < marks.tied) {
      early.conflict.fault = Fault::copy_behind_barrier;
    } else if (copy.serial < marks.started_at_wait) {
      early.conflict.fault = copy.serial < marks.committed_at_wait ? Fault::copy_too_recent
                                                                   : Fault::copy_not_committed;
      early.wait = marks.wait;
    }
    early_.add(early, 0, sim::slot_of(address), copy.by.line, access.line);
    if (on_race_) on_race_(access, address);
  }

  RaceListener on_race_;
  std::size_t block_threads_ = 0;
  std::unordered_map<const sim::Region*, Flights> flights_;      // by piece
  std::unordered_map<std::uint32_t, std::vector<Marks>> marks_;  // by running block and thread
  std::map<std::pair<std::uint32_t, std::uint32_t>, sim::Line> waits_;  // by a copy's file and line
  FirstEvents<EarlyAccess> early_;
};

}  // namespace

std::unique_ptr<Checker> copy_checker(RaceListener on_race) {
  return std::make_unique<CopyChecker>(std::move(on_race));
}

}  // namespace clinic::check
