// Markdown as a flat list of blocks, read by cmark-gfm.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clinic::support {

struct MarkdownBlock {
  enum class Kind { paragraph, heading, code, html, rule };
  Kind kind = Kind::paragraph;
  std::string_view source;  // from the start of its first line to that of the next block
  std::string text;         // code as it is, or else the words on one line, with no figures
  std::string language;     // of code
  std::string lead;         // in a list or a quotation, the marks or the indent before it: "2. "
  bool is_tight = false;    // it goes on a list that has no blank lines
};

// Each `source` is a view into `markdown`.
std::vector<MarkdownBlock> markdown_blocks(std::string_view markdown);

}  // namespace clinic::support
