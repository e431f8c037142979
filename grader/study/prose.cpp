#include "study/prose.hpp"

#include "report/columns.hpp"
#include "study/difference.hpp"
#include "support/markdown.hpp"
#include "support/text.hpp"

namespace clinic::study {
namespace {

using support::MarkdownBlock;

std::string code_text(const MarkdownBlock& code, const report::Style& style) {
  std::string text;
  for (const std::string_view line : support::split_lines(code.text)) {
    if (!support::trim(line).empty()) {
      text += "    " + (code.language == "diff" ? diff_line(line, style) : report::one_line(line));
    }
    text += '\n';
  }
  return text;
}

std::string block_text(const MarkdownBlock& block, const report::Style& style) {
  using Kind = MarkdownBlock::Kind;
  const std::string_view source = support::trim(block.source);
  if (block.kind == Kind::code) return code_text(block, style);
  if (block.kind == Kind::heading) return style.bold(report::one_line(source)) + '\n';
  if (source.starts_with("<!--")) return {};
  // A table keeps its rows.
  if (block.kind != Kind::paragraph || source.starts_with('|'))
    return support::printable(source) + '\n';
  return block.text.empty() ? "" : style.paragraph(block.lead, block.text);
}

}  // namespace

std::string prose(std::string_view markdown, const report::Style& style) {
  std::string text;
  for (const MarkdownBlock& block : support::markdown_blocks(markdown)) {
    const std::string lines = block_text(block, style);
    if (!lines.empty() && !text.empty() && !block.is_tight) text += '\n';
    text += lines;
  }
  return text;
}

}  // namespace clinic::study
