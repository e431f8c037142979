#include "engine/conformance/golden.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "engine/conformance/agreement.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clinic::engine::conformance {
namespace {

// After this line comes the origin, and then a line for each probe: its name and words in hex.
constexpr std::string_view kHeading = "kernel-clinic conformance 1";
constexpr std::size_t kKeptThreads = 256;

std::size_t kept_words(const Probe& probe) {
  return probe.rule.tolerance.exact() ? 1 : kKeptThreads * probe.results.size();
}

std::size_t place_of(const Probe& probe, std::size_t kept) {
  return (kept / probe.results.size() * kResultsEach) + (kept % probe.results.size());
}

}  // namespace

Golden Golden::parse(std::string_view text) {
  const auto lines = support::split_lines(text);
  if (lines.size() < 2 || lines[0] != kHeading) {
    throw support::UserError(
        "A golden file has another format. Remake it, as docs/conformance.md says.");
  }
  Golden golden{std::string(lines[1])};
  for (const std::string_view line : std::span(lines).subspan(2)) {
    std::istringstream fields{std::string(line)};
    std::string name;
    fields >> name >> std::hex;
    for (Word word = 0; fields >> word;) golden.entries_[name].push_back(word);
  }
  return golden;
}

std::string Golden::text() const {
  std::string text = fmt::format("{}\n{}\n", kHeading, origin_);
  for (const auto& [name, words] : entries_) {
    text += fmt::format("{} {:x}\n", name, fmt::join(words, " "));
  }
  return text;
}

void Golden::keep(const Probe& probe, std::span<const Word> answer) {
  Words& words = entries_[probe.name];
  if (probe.rule.tolerance.exact()) {
    words = {digest(probe, answer)};
    return;
  }
  words.resize(kept_words(probe));
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = answer[place_of(probe, i)];
}

std::string Golden::objection(const Probe& probe, const Answer& simulated) const {
  if (!simulated.problem.empty()) return compare(probe, simulated, {}).objection;
  const auto entry = entries_.find(probe.name);
  if (entry == entries_.end() || entry->second.size() != kept_words(probe)) {
    return "no GPU's answer is kept for it. Record one, as docs/conformance.md says.";
  }
  const Words& words = entry->second;
  if (probe.rule.tolerance.exact()) {
    if (words.front() == digest(probe, simulated.words)) return {};
    return fmt::format("its results are not those of {}. To see which, run this test on a GPU.",
                       origin_);
  }
  Answer gpu{.words = Words(kKeptThreads * kResultsEach)};
  for (std::size_t i = 0; i < words.size(); ++i) gpu.words[place_of(probe, i)] = words[i];
  return compare(probe, simulated, gpu).objection;
}

std::filesystem::path golden_path(const Suite& suite) {
  return "grader/engine/conformance/golden/" + suite.name + ".txt";
}

}  // namespace clinic::engine::conformance
