#include "lab/handout.hpp"

#include <optional>

#include "support/markdown.hpp"
#include "support/text.hpp"

namespace clinic::lab {
namespace {

using support::MarkdownBlock;

struct FoldedHint {
  Hint hint;
  std::string_view whole;  // from its `<details>` to its `</details>`
};

// Only tags in HTML count, and not those that a listing shows.
std::vector<FoldedHint> folded_hints(std::string_view handout) {
  std::vector<FoldedHint> found;
  std::string_view details = handout;  // the line that opened the latest folded part
  std::optional<std::string_view> summary;
  for (const MarkdownBlock& block : support::markdown_blocks(handout)) {
    if (block.kind != MarkdownBlock::Kind::html) continue;
    for (const std::string_view line : support::split_lines(block.source)) {
      if (support::contains(line, "<details")) details = line;
      if (support::contains(line, "<summary>Hint")) summary = line;
      if (!summary || support::trim(line) != "</details>") continue;
      const Hint hint{std::string(support::between(*summary, "<summary>", "</summary>")),
                      std::string(support::trim({summary->end(), line.begin()}))};
      if (!hint.text.empty()) found.push_back({hint, {details.begin(), line.end()}});
      summary.reset();
    }
  }
  return found;
}

}  // namespace

std::vector<Hint> hints_in(std::string_view handout) {
  std::vector<Hint> hints;
  for (const FoldedHint& folded : folded_hints(handout)) hints.push_back(folded.hint);
  return hints;
}

std::string without_giveaways(std::string_view handout) {
  for (const MarkdownBlock& block : support::markdown_blocks(handout)) {
    if (block.kind != MarkdownBlock::Kind::heading || block.text != "Going further") continue;
    handout = {handout.begin(), block.source.begin()};
    break;
  }
  handout = support::trim(handout);
  for (const auto& [hint, whole] : folded_hints(handout)) {
    if (!hint.title.starts_with("Hint 3")) continue;
    return std::string(support::trim({handout.begin(), whole.begin()}))
               .append(whole.end(), handout.end()) +
           '\n';
  }
  return std::string(handout) + '\n';
}

}  // namespace clinic::lab
