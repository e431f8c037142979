#include "runtime/finding_log.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "check/numbers.hpp"
#include "report/wording/wording.hpp"
#include "support/text.hpp"

namespace clinic::runtime {
namespace {

using check::Finding;

constexpr std::size_t kMostNotes = 12;
constexpr std::size_t kMostShown = 100;

void merge_all(std::vector<Finding>& into, std::vector<Finding>& others) {
  for (const Finding& finding : others) check::merge(into, finding);
  others.clear();
}

const Finding* same_cause_in(const std::vector<Finding>& findings, const Finding& finding) {
  const auto same = std::ranges::find_if(
      findings, [&](const Finding& other) { return is_same_cause(other, finding); });
  return same == findings.end() ? nullptr : &*same;
}

std::string place_of(const Finding& finding) {
  return finding.line() ? fmt::format("{}:{}: ", finding.file(), *finding.line()) : "";
}

std::string share_text(const report::ProgramResult& result) {
  const std::uint64_t checked = result.blocks - result.skipped_blocks;
  const double percent = 100.0 * static_cast<double>(checked) / static_cast<double>(result.blocks);
  const std::string whole_launches = fmt::format(
      ", and {} of {} whole", support::with_commas(result.launches - result.partial_launches),
      support::counted(result.launches, "launch"));
  return fmt::format(
      "--sample checked {} of {} ({}%){}. Leave it out to check them all.",
      support::with_commas(checked), support::counted(result.blocks, "block"),
      percent < 0.1 && checked != 0 ? "under 0.1" : fmt::format("{:.1f}", std::min(percent, 99.9)),
      result.launches > 1 ? whole_launches : "");
}

}  // namespace

void FindingLog::add(const Finding& finding) {
  if (check::is_about_numbers(finding.fault)) return add_to(origins_, finding);
  add_to(is_harmless(finding.fault) ? harmless_ : findings_, finding);
  if (!is_harmless(finding.fault)) show(finding);
}

void FindingLog::show(const Finding& finding) {
  if (progress_ == nullptr || is_doubtful(finding) || shown_.size() == kMostShown ||
      same_cause_in(shown_, finding) != nullptr || source_.waive(finding)) {
    return;
  }
  progress_->found(with_labs(shown_.emplace_back(finding)));
}

void FindingLog::pass_on_origins(std::span<const sim::Address> read,
                                 std::span<const sim::Address> written,
                                 std::span<const Finding> notes) {
  if (origins_.empty()) return;
  Findings passed;
  for (const sim::Address buffer : read) {
    for (const Finding& origin : buffers_origins_[buffer]) check::merge(passed, origin);
  }
  for (const Finding& note : notes) {
    if (check::is_about_numbers(note.fault) && !source_.waive(note)) check::merge(passed, note);
  }
  for (const sim::Address buffer : written) {
    Findings origins = passed;
    merge_all(origins, buffers_origins_[buffer]);
    buffers_origins_[buffer] = origins;
  }
}

void FindingLog::output_seen(const sim::Region& region, std::uint64_t offset, std::uint64_t size) {
  const auto origins = buffers_origins_.find(region.start);
  if (origins == buffers_origins_.end() || origins->second.empty()) return;
  const check::Numbers worst = check::numbers_in({region.data + offset, size}, region.element_size);
  for (const Finding& origin : origins_of(worst, origins->second)) check::merge(harmless_, origin);
}

bool FindingLog::is_doubtful(const Finding& finding) const {
  if (doubted_ == Doubted::none || is_harmless(finding.fault)) return false;
  return doubted_ == Doubted::all || finding.kind == check::Kind::uninitialized;
}

void FindingLog::add_to(Findings& list, const Finding& finding) {
  check::merge(source_.waive(finding) ? waived_ : is_doubtful(finding) ? doubtful_ : list, finding);
}

void FindingLog::note(const Finding& suspicion) {
  if (!source_.waive(suspicion)) check::merge(suspicions_, suspicion);
}

void FindingLog::confirm_unwritten_in(sim::Address buffer) {
  for (const Finding& finding : left_on_device_) {
    if (finding.element && sim::slot_of(finding.element->address) == sim::slot_of(buffer))
      add(finding);
  }
}

void FindingLog::note(const std::string& text) {
  std::vector<std::string>& notes = result_.notes;
  if (notes.size() < kMostNotes && std::ranges::count(notes, text) == 0) notes.push_back(text);
}

void FindingLog::cannot_judge(const std::string& problem) {
  if (result_.problem.empty()) result_.problem = problem;
}

void FindingLog::give_up(const std::string& problem) {
  result_.problem += (result_.problem.empty() ? "" : " ") + problem;
  throw Stop();
}

void FindingLog::error_seen() { merge_all(seen_, unseen_); }

report::ProgramResult FindingLog::close(const std::optional<Finding>& failure, bool is_wrong) {
  const bool is_partial = result_.partial_launches != 0;
  if (is_partial)
    result_.problem = share_text(result_) + (result_.problem.empty() ? "" : " ") + result_.problem;
  if (is_partial && failure) {
    note(
        "That the program failed means nothing here, since it did not get its kernels' whole "
        "results.");
  }
  Findings findings;
  for (Finding& finding : unseen_) finding.unnoticed = true;
  merge_all(findings, unseen_);
  if ((failure && !is_partial) || is_wrong) merge_all(findings, seen_);
  for (const Finding& finding : waived_) {
    if (!is_harmless(finding.fault)) note(place_of(finding) + report::waiver_text(finding));
  }
  for (const Finding& finding : doubtful_) {
    note(place_of(finding) + report::title_of(finding) +
         ". That may only come of what was skipped, since the host had read some of it by then.");
  }
  for (const Finding& handled : seen_) note(place_of(handled) + report::message_of(handled));
  for (const Finding& finding : suspicions_) note(place_of(finding) + report::message_of(finding));
  for (const Finding& finding : harmless_)
    note(finding.kernel + ": " + report::message_of(finding));
  merge_all(findings, findings_);
  // Work that ran before the work that it should have waited for finds its input unwritten.
  if (std::ranges::count(findings, check::Fault::missing_wait, &Finding::fault) != 0) {
    std::ranges::stable_sort(findings, {}, &Finding::kind);
  }
  if (findings.empty() && result_.problem.empty()) {
    if (!copied_back_) merge_all(findings, left_on_device_);
    if (failure) findings.push_back(*failure);
  }
  for (const Finding& finding : findings) {
    const Finding* shown = same_cause_in(shown_, finding);
    result_.findings.push_back(with_labs(finding));
    if (shown != nullptr && shown->fault == finding.fault)
      result_.findings.back().shown_count = shown->count;
  }
  return result_;
}

}  // namespace clinic::runtime
