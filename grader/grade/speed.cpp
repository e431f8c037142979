#include "grade/speed.hpp"

#include <algorithm>
#include <cmath>

#include "engine/single_launch.hpp"
#include "grade/symptoms.hpp"
#include "report/wording/speed_wording.hpp"
#include "runtime/host_program.hpp"

namespace clinic::grade {
namespace {

constexpr double kWorkBeforeFirstLook = 1'000'000;

cost::Sampling sampling_for(const lab::Case& one) {
  if (!one.pace) return {};
  return {.least_work = kWorkBeforeFirstLook,
          .whole_work = INFINITY,
          .hopeless = one.pace->rungs.front().times * one.pace->reference};
}

}  // namespace

Trial profile_case(const Runnable& runnable, bool records, CaseCache& cache, std::size_t index,
                   const std::function<bool()>& is_needless) {
  const lab::CaseData& data = cache.data(index);
  const cost::Sampling sampling = sampling_for(cache.cases()[index]);
  const auto is_right = [&](const std::vector<engine::Bytes>& buffers) {
    return !lab::compare(data.launch, data.expected, buffers);
  };
  engine::Outcome outcome =
      runnable.program ? runnable.program->run(data.launch, {.records = records,
                                                             .is_needless = is_needless,
                                                             .is_right = is_right,
                                                             .sampling = sampling})
                       : engine::simulate(*runnable.kernel, data.launch,
                                          {.abandon = [&](std::uint64_t) { return is_needless(); },
                                           .sampling = sampling});
  outcome.work = 0;  // Its estimate bounds it, and not the check's limit.
  return {std::move(outcome), data};
}

void hold_to_speed(const lab::Case& one, Trial& trial) {
  if (!trial.passed()) return;
  const cost::Profile& profile = *trial.outcome.profile;
  const auto& [reference, rungs] = one.pace.value();
  const Speed speed{.estimate = profile.microseconds(), .reference = reference};
  if (speed.reaches(rungs.back()) && !profile.is_sampled()) return;
  const cost::Bottleneck bottleneck = cost::bottleneck_of(profile);
  const report::SpeedWording words = report::wording_of(bottleneck);
  trial.outcome.findings.push_back(
      {check::Kind::budget,
       check::Fault::not_fast_enough,
       {report::duration_text(profile.microseconds()), report::times_text(speed.times()),
        words.diagnosis, words.advice},
       {{{"", bottleneck.place().number}}}});
}

std::optional<Speed> speed_of(const lab::Case& one, const Trial& trial,
                              const engine::Launch& launch) {
  const auto& findings = trial.outcome.findings;
  if (!one.pace || !trial.finished() || trial.mismatch ||
      (!findings.empty() && findings.front().fault != check::Fault::not_fast_enough)) {
    return std::nullopt;
  }
  const cost::Profile& profile = *trial.outcome.profile;
  return Speed{describe_launch(launch), profile.microseconds(), one.pace->reference,
               profile.is_sampled(), one.pace->rungs};
}

double share_earned(const Speed& speed) {
  const double first = speed.rungs.front().times;
  if (speed.sampled) return 0;
  return std::clamp(std::log(first / speed.times()) / std::log(first / speed.rungs.back().times),
                    0.0, 1.0);
}

}  // namespace clinic::grade
