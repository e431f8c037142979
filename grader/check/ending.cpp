// A launch that the kernel itself keeps from ending well, where no other checker says why.
#include "check/inspection.hpp"
#include "support/text.hpp"

namespace clinic::check {
namespace {

class EndingChecker final : public Checker {
 public:
  void report(const Names& names, Report& report) override {
    const sim::Ending& ending = names.ending;
    const auto add = [&](Kind kind, Fault fault, const std::string& detail, GpuFault on_gpu) {
      Finding finding{kind, fault, {detail}, {names.site(ending.line, ending.thread)}};
      for (const sim::Party& party : ending.parties) finding.sites.push_back(names.site(party));
      report.findings.push_back(finding);
      report.foresee(on_gpu);
    };
    using enum sim::Ending::Kind;
    if (ending.circled_barrier && ending.kind != flooded) {
      report.findings.push_back({Kind::timeout,
                                 Fault::endless_barrier_loop,
                                 {},
                                 {names.site(ending.circled_barrier, ending.thread)}});
      return report.foresee(GpuFault::possible);
    }
    switch (ending.kind) {
      case over_limit:
        return add(Kind::timeout, Fault::too_many_steps, support::with_commas(ending.steps),
                   GpuFault::possible);
      case flooded: return add(Kind::timeout, Fault::output_flood, "", GpuFault::possible);
      case stuck: return add(Kind::timeout, Fault::standstill, "", GpuFault::possible);
      case too_deep:
        return add(Kind::timeout, Fault::endless_recursion, "", GpuFault::illegal_address);
      case trapped: return add(Kind::wrong_result, Fault::trap, ending.detail, GpuFault::trap);
      case not_cooperative:
        return add(Kind::wrong_result, Fault::grid_sync_in_plain_launch, "", GpuFault::trap);
      case failed_assert:
        return add(Kind::wrong_result, Fault::failed_assert, ending.detail,
                   GpuFault::failed_assert);
      default: return;
    }
  }
};

}  // namespace

std::unique_ptr<Checker> ending_checker() { return std::make_unique<EndingChecker>(); }

}  // namespace clinic::check
