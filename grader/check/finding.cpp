#include "check/finding.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace clinic::check {
namespace {

constexpr std::size_t kMostFindings = 100;

constexpr std::array<std::string_view, 8> kNames{
    "compile-error", "divergent-barrier", "out-of-bounds", "race",
    "uninitialized", "timeout",           "wrong-result",  "budget"};

}  // namespace

std::string_view name_of(Kind kind) { return kNames.at(static_cast<std::size_t>(kind)); }

std::optional<Kind> kind_named(std::string_view name) {
  const auto* found = std::ranges::find(kNames, name);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Kind>(found - kNames.begin());
}

std::optional<int> Finding::line() const {
  if (sites.empty() || sites.front().line.number == 0) return std::nullopt;
  return sites.front().line.number;
}

std::vector<int> Finding::other_lines() const {
  std::vector<int> numbers;
  const auto add = [&](const SourceLine& other) {
    if (other.number == 0 || other.number == line() || other.file != file()) return;
    if (std::ranges::count(numbers, other.number) == 0) numbers.push_back(other.number);
  };
  for (const Site& site : std::span(sites).first(std::min(sites.size(), kMostSitesShown))) {
    add(site.line);
    if (!site.callers.empty()) add(site.callers.back());
  }
  if (!uses.empty()) add(uses.front().line);
  return numbers;
}

Finding quoted(Kind kind, std::string title, std::string explanation, std::vector<Site> sites) {
  return {kind, Fault::quoted, {std::move(title), std::move(explanation)}, std::move(sites)};
}

bool is_same_cause(const Finding& a, const Finding& b) {
  const bool by_atomics = a.fault == Fault::unordered_atomics && b.fault == a.fault;
  if ((a.kind != b.kind && !by_atomics) || (is_harmless(a.fault) && a.fault != b.fault))
    return false;
  if (a.element && b.element && !a.element->name.empty() && a.kernel == b.kernel &&
      a.element->space == b.element->space &&
      a.element->variable.name == b.element->variable.name) {
    return true;
  }
  if (!a.line() || !b.line()) {
    return a.line() == b.line() && a.fault == b.fault &&
           (a.fault != Fault::quoted || a.details == b.details);
  }
  return std::ranges::count(a.sites, b.sites.front().line, &Site::line) != 0 ||
         std::ranges::count(b.sites, a.sites.front().line, &Site::line) != 0;
}

bool merge(std::vector<Finding>& findings, Finding finding) {
  for (Finding& known : findings) {
    if (!is_same_cause(known, finding)) continue;
    if (known.case_id == finding.case_id) known.count += finding.count;
    return false;
  }
  if (findings.size() < kMostFindings) findings.push_back(std::move(finding));
  return true;
}

}  // namespace clinic::check
