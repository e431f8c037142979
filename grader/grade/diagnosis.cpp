// From the failing cases to what the student is told: each cause once, and what it led to.
#include <algorithm>

#include "check/numbers.hpp"
#include "grade/stages.hpp"
#include "grade/symptoms.hpp"

namespace clinic::grade {
namespace {

using check::Finding;
using check::Kind;

// The run whose output is worth showing: the GPU's, if it went wrong there.
const Trial* wrong_run(const CaseRecord& record) {
  if (record.on_gpu && record.on_gpu->mismatch) return &*record.on_gpu;
  return record.simulated && record.simulated->mismatch ? &*record.simulated : nullptr;
}

Evidence evidence_of(const CaseRecord& record, const engine::Launch& launch, bool has_solution) {
  Evidence evidence{.launch = describe_launch(launch)};
  const bool gpu_right = record.on_gpu && record.on_gpu->finished() && !record.on_gpu->mismatch;
  const Trial* wrong = wrong_run(record);
  if (wrong != nullptr) {
    const bool on_gpu = record.on_gpu && wrong == &*record.on_gpu;
    describe_mismatch(launch, *wrong,
                      on_gpu      ? " on the GPU"
                      : gpu_right ? " on the simulator"
                                  : "",
                      has_solution ? "the reference" : "the lab's oracle", evidence);
    if (wrong->varies) {
      evidence.patterns.emplace_back(on_gpu ? "The output differs from run to run."
                                            : "The output changes with the order of the threads.");
    }
  }
  const auto* findings = record.simulated ? &record.simulated->outcome.findings : nullptr;
  const bool hazard =
      findings != nullptr && !findings->empty() && findings->front().kind < Kind::timeout;
  const bool has_output = std::ranges::any_of(launch.buffers, [](const engine::Buffer& buffer) {
    return buffer.role != engine::Buffer::Role::input && buffer.count() != 0;
  });
  if (!has_output) {
    evidence.patterns.emplace_back("It has no output to write.");
  } else if (record.on_gpu && record.on_gpu->outcome.status == engine::Outcome::Status::overdue) {
    evidence.patterns.emplace_back("On the GPU it seemed to hang, and was stopped.");
  } else if (gpu_right && (hazard || wrong != nullptr)) {
    evidence.patterns.emplace_back(
        "The GPU's output was right this time. That was luck: another run, GPU or compiler can "
        "break it.");
  } else if (hazard && wrong == nullptr && record.simulated->finished()) {
    evidence.patterns.emplace_back("The output came out right here, but only by luck.");
  } else if (!record.on_gpu && record.simulated->outcome.profile &&
             record.simulated->outcome.profile->is_sampled()) {
    evidence.patterns.emplace_back(
        "The smaller cases are right. Of this one, only a sample of blocks was run.");
  } else if (wrong == nullptr) {
    const bool finished = (record.on_gpu ? record.on_gpu : record.simulated)->finished();
    evidence.patterns.emplace_back(finished ? "The output is right."
                                            : "It did not run to its end, so it has no output.");
  }
  return evidence;
}

std::vector<Finding> findings_of(const CaseRecord& record, const Evidence& evidence) {
  const bool simulator_failed = record.simulated && record.simulated->failed();
  std::vector<Finding> findings =
      (simulator_failed ? record.simulated : record.on_gpu)->outcome.findings;
  if (wrong_run(record) != nullptr) {
    findings.push_back(
        {Kind::wrong_result, check::Fault::wrong_output, {evidence.launch, evidence.summary}});
    if (simulator_failed && findings.size() == 1) {
      findings.back().lone_mask = record.simulated->outcome.lone_mask;
    }
  }
  for (Finding& finding : findings) {
    finding.case_id = evidence.case_id;
    finding.gpu_only = !simulator_failed && (!record.simulated || record.simulated->finished());
  }
  return findings;
}

// The notes that say where the wrong elements' NaNs and infinities came from.
std::vector<Finding> origins_in(const Trial& trial, const engine::Launch& launch) {
  if (!trial.mismatch) return {};
  const std::size_t buffer = trial.mismatch->expected->buffer;
  const std::size_t size = launch.buffers[buffer].element.size;
  const std::span bytes(trial.outcome.buffers.at(buffer));
  check::Numbers worst = check::Numbers::finite;
  for (const lab::Mismatch::Element& wrong : trial.mismatch->wrong)
    worst = std::max(worst, check::numbers_in(bytes.subspan(wrong.index * size, size), size));
  return check::origins_of(worst, trial.outcome.notes);
}

const std::string& printed_by(const CaseRecord& record) {
  const bool simulated = record.simulated && (record.simulated->failed() || !record.on_gpu);
  return (simulated ? record.simulated : record.on_gpu)->outcome.printed;
}

}  // namespace

void diagnose(const lab::Lab& lab, CaseCache& cache, const Records& records, Result& result) {
  const std::vector<lab::Case>& cases = cache.cases();
  std::vector<std::size_t> failing;
  for (std::size_t index = 0; index < records.size(); ++index) {
    if (records[index].failed()) failing.push_back(index);
    if (result.only_case && records[index].ran()) result.printed = printed_by(records[index]);
  }
  std::ranges::stable_sort(failing, {}, [&](auto index) { return cases[index].shape.threads(); });
  for (const CaseRecord& record : records) {
    if (!failing.empty() || !record.simulated) continue;
    for (const Finding& note : record.simulated->outcome.notes) {
      if (!check::is_about_numbers(note.fault)) check::merge(result.harmless, note);
    }
  }
  for (const std::size_t index : failing) {
    if (!result.harmless.empty() || !records[index].simulated) continue;
    result.harmless = origins_in(*records[index].simulated, cache.data(index).launch);
  }
  for (const CaseRecord& record : records) {
    if (!record.simulated || (!failing.empty() && !record.failed())) continue;
    const std::vector<std::string>& remarks = record.simulated->outcome.remarks;
    result.notes.insert(result.notes.end(), remarks.begin(), remarks.end());
    if (!remarks.empty()) break;  // Each case would say the same with other numbers.
  }

  const std::string launch = lab.kernel.is_host() ? "call" : "launch";
  for (const std::size_t index : failing) {
    const lab::Case& one = cases[index];
    Evidence evidence = evidence_of(records[index], cache.data(index).launch,
                                    cache.has_solution() || lab.kernel.is_host());
    evidence.case_id = one.id;
    bool adds_a_cause = false;
    for (Finding& finding : findings_of(records[index], evidence)) {
      if (finding.kind == Kind::budget) finding.details.push_back(lab.budget);
      adds_a_cause |= check::merge(result.findings, std::move(finding));
    }

    if (index == failing.front()) result.printed = printed_by(records[index]);
    if (one.check == lab::Check::reported) {
      evidence.label = "the reported " + launch;
    } else if (one.pace) {
      evidence.label = "the timed " + launch;
      evidence.is_timed = true;
    } else if (index == failing.front()) {
      evidence.label = (result.only_case ? "this " : "smallest failing ") + launch;
    } else if (adds_a_cause) {
      evidence.label = "another failing " + launch;
    }
    if (!evidence.label.empty()) result.evidence.push_back(std::move(evidence));
  }
  std::ranges::stable_sort(result.findings, {}, &Finding::kind);
}

}  // namespace clinic::grade
