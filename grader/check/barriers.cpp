// Threads that wait for each other in different places, or that have left before a barrier, and
// barriers that can never complete.
#include <fmt/core.h>

#include <array>

#include "check/inspection.hpp"

namespace clinic::check {
namespace {

Finding finding_about(const sim::BadBarrier& bad, const Names& names) {
  constexpr std::array kByReason{Fault::barrier_numbers_differ, Fault::barrier_lacks_threads,
                                 Fault::barrier_crowded,        Fault::barrier_counts_differ,
                                 Fault::bad_barrier_number,     Fault::bad_barrier_count,
                                 Fault::barrier_uninitialised,  Fault::barrier_over_arrival};
  Finding finding{
      Kind::divergent_barrier,
      kByReason.at(static_cast<std::size_t>(bad.reason)),
      {std::to_string(bad.number), std::to_string(bad.count), std::to_string(bad.given)},
      {names.site(bad.line, bad.thread)}};
  if (bad.object != 0) finding.element = names.element(bad.object, sizeof(std::uint64_t));
  for (const sim::Party& party : bad.parties) finding.sites.push_back(names.site(party));
  return finding;
}

class BarrierChecker final : public Checker {
 public:
  explicit BarrierChecker(bool only_failures) : only_failures_(only_failures) {}

  // Once two groups are out of step, every later barrier differs too.
  void barriers_differ(std::span<const sim::Party> parties) override {
    if (differences_++ == 0) parties_.assign(parties.begin(), parties.end());
  }

  void barrier_left_by(const sim::Party& exited, sim::Line barrier) override {
    if (exited_) return;
    exited_ = exited;
    exited_->line = barrier;
  }

  void mask_failed(const sim::BadMask& bad) override { bad_mask_ = bad; }
  void barrier_failed(const sim::BadBarrier& bad) override { bad_barrier_ = bad; }

  void report(const Names& names, Report& report) override {
    if (bad_barrier_) {
      report.findings.push_back(finding_about(*bad_barrier_, names));
      report.foresee(GpuFault::possible);
    }
    if (only_failures_) return;
    if (differences_ != 0) {
      Finding finding{Kind::divergent_barrier, Fault::barriers_differ};
      finding.count = differences_;
      for (const sim::Party& party : parties_) finding.sites.push_back(names.site(party));
      report.findings.push_back(finding);
    }
    if (exited_) {
      report.findings.push_back(
          {Kind::divergent_barrier, Fault::barrier_after_exit, {}, {names.site(*exited_)}});
    }
    if (!bad_mask_) return;
    const auto& [call, thread, line, mask, absent] = *bad_mask_;
    Finding finding{Kind::divergent_barrier,
                    absent.threads == 0 ? Fault::mask_omits_caller : Fault::mask_never_met,
                    {std::string(call), fmt::format("{:#010x}", mask)},
                    {names.site(line, thread)}};
    if (absent.threads != 0) finding.sites.push_back(names.site(absent));
    report.findings.push_back(finding);
    report.foresee(GpuFault::illegal_address);
  }

 private:
  bool only_failures_;  // of a barrier that can never complete
  std::vector<sim::Party> parties_;
  std::uint64_t differences_ = 0;
  std::optional<sim::Party> exited_;
  std::optional<sim::BadMask> bad_mask_;
  std::optional<sim::BadBarrier> bad_barrier_;
};

}  // namespace

std::unique_ptr<Checker> barrier_checker(bool only_failures) {
  return std::make_unique<BarrierChecker>(only_failures);
}

}  // namespace clinic::check
