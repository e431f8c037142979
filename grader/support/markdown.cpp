#include "support/markdown.hpp"

#include <cmark-gfm.h>
#include <fmt/core.h>

#include <memory>
#include <utility>

namespace clinic::support {
namespace {

// The marks of code, links and light emphasis are kept, since they read well as they are.
std::string words_in(cmark_node* parent) {
  std::string text;
  for (auto* node = cmark_node_first_child(parent); node != nullptr; node = cmark_node_next(node)) {
    switch (cmark_node_get_type(node)) {
      case CMARK_NODE_TEXT:
      case CMARK_NODE_HTML_INLINE: text += cmark_node_get_literal(node); break;
      case CMARK_NODE_CODE: text += fmt::format("`{}`", cmark_node_get_literal(node)); break;
      case CMARK_NODE_EMPH: text += '*' + words_in(node) + '*'; break;
      case CMARK_NODE_STRONG: text += words_in(node); break;
      case CMARK_NODE_LINK:
        text += fmt::format("[{}]({})", words_in(node), cmark_node_get_url(node));
        break;
      case CMARK_NODE_IMAGE: break;
      default: text += ' ';
    }
  }
  return text;
}

class BlockReader {
 public:
  explicit BlockReader(std::string_view markdown) {
    from_line_.push_back(markdown);
    for (std::size_t i = 0; i < markdown.size(); ++i) {
      const std::string_view rest = markdown.substr(i + 1);
      if (markdown[i] == '\n' || (markdown[i] == '\r' && !rest.starts_with('\n'))) {
        from_line_.push_back(rest);
      }
    }
  }

  std::vector<MarkdownBlock> blocks;

  void read(cmark_node* parent, const std::string& indent) {
    using Kind = MarkdownBlock::Kind;
    int number = cmark_node_get_list_start(parent);
    for (auto* node = cmark_node_first_child(parent); node != nullptr;
         node = cmark_node_next(node)) {
      switch (cmark_node_get_type(node)) {
        case CMARK_NODE_PARAGRAPH: add(node, Kind::paragraph, indent).text = words_in(node); break;
        case CMARK_NODE_HEADING: add(node, Kind::heading, indent).text = words_in(node); break;
        case CMARK_NODE_HTML_BLOCK: add(node, Kind::html, indent); break;
        case CMARK_NODE_THEMATIC_BREAK: add(node, Kind::rule, indent); break;
        case CMARK_NODE_CODE_BLOCK:
          add(node, Kind::code, indent).text = cmark_node_get_literal(node);
          blocks.back().language = cmark_node_get_fence_info(node);
          break;
        case CMARK_NODE_ITEM: {
          const bool is_numbered = cmark_node_get_list_type(parent) == CMARK_ORDERED_LIST;
          const std::string mark = is_numbered ? fmt::format("{}. ", number++) : "- ";
          next_lead_ = indent + mark;
          next_is_tight_ = cmark_node_get_list_tight(parent) != 0 &&
                           (cmark_node_previous(node) != nullptr || !indent.empty());
          read(node, indent + std::string(mark.size(), ' '));
          break;
        }
        case CMARK_NODE_BLOCK_QUOTE: read(node, indent + "> "); break;
        default: read(node, indent);
      }
    }
  }

 private:
  MarkdownBlock& add(cmark_node* node, MarkdownBlock::Kind kind, const std::string& indent) {
    const std::string_view rest = from_line_.at(cmark_node_get_start_line(node) - 1);
    if (!blocks.empty()) blocks.back().source.remove_suffix(rest.size());
    return blocks.emplace_back(
        MarkdownBlock{.kind = kind,
                      .source = rest,
                      .lead = next_lead_.empty() ? indent : std::exchange(next_lead_, {}),
                      .is_tight = std::exchange(next_is_tight_, false)});
  }

  std::vector<std::string_view> from_line_;  // all the text from the start of each line on
  std::string next_lead_;
  bool next_is_tight_ = false;
};

}  // namespace

std::vector<MarkdownBlock> markdown_blocks(std::string_view markdown) {
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> document(
      cmark_parse_document(markdown.data(), markdown.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  BlockReader reader(markdown);
  reader.read(document.get(), "");
  return std::move(reader.blocks);
}

}  // namespace clinic::support
