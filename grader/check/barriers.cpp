// Threads that wait for each other in different places, or that have left before a barrier.
#include <fmt/core.h>

#include "check/inspection.hpp"

namespace clinic::check {
namespace {

class BarrierChecker final : public Checker {
 public:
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

  void report(const Names& names, Report& report) override {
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
  std::vector<sim::Party> parties_;
  std::uint64_t differences_ = 0;
  std::optional<sim::Party> exited_;
  std::optional<sim::BadMask> bad_mask_;
};

}  // namespace

std::unique_ptr<Checker> barrier_checker() { return std::make_unique<BarrierChecker>(); }

}  // namespace clinic::check
