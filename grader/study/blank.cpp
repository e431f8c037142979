#include "study/blank.hpp"

#include <fmt/core.h>

#include "compile/source.hpp"
#include "study/difference.hpp"
#include "support/text.hpp"

namespace clinic::study {
namespace {

std::string contract_of(const lab::Lab& lab, const compile::SourceText& starter) {
  std::string_view comment = starter.opening_comment();
  // After the contract's last rule, a comment that touches the first code is about that code.
  const std::size_t gap = comment.rfind("\n\n/");
  const std::string_view above = comment.substr(0, gap);
  if (!comment.ends_with("\n\n") &&
      (support::contains(above, "Budget:") || support::contains(above, "Speed:"))) {
    comment = above;
  }
  if (support::trim(comment).empty()) return fmt::format("// See handouts/{}.md.", lab.id);
  return std::string(support::trim(comment));
}

std::string headers_for(const lab::Lab& lab, const compile::SourceText& starter) {
  std::string lines;
  for (const compile::Include& header : starter.includes()) {
    // Unless the parameters ask for half precision, it is the starter's own choice, or its bug.
    if (header.name == "cuda_fp16.h" && !support::contains(lab.kernel.parameters, "half")) continue;
    lines += "#include " + (header.angled ? '<' + header.name + '>' : '"' + header.name + '"');
    lines += '\n';
  }
  return lines.empty() ? lines : lines + '\n';
}

std::string empty_function(const compile::Signature& signature) {
  constexpr std::size_t kColumns = 100;
  const std::string head =
      fmt::format("{}void {}(", signature.is_host() ? "" : "__global__ ", signature.name);
  std::string text;
  std::string line = head;
  const std::string parameters = signature.parameters + ") {";
  for (const std::string_view parameter : support::split(parameters, ',')) {
    const std::string_view word = support::trim(parameter);
    if (line.size() > head.size()) {
      line += ", ";
      if (line.size() + word.size() >= kColumns) {
        line.back() = '\n';
        text += line;
        line.assign(head.size(), ' ');
      }
    }
    line += word;
  }
  return text + line + "\n}\n";
}

}  // namespace

std::string blank_page(const lab::Lab& lab, std::string_view starter) {
  const compile::SourceText text(starter);
  return contract_of(lab, text) + '\n' + headers_for(lab, text) + empty_function(lab.kernel);
}

bool is_blank(const lab::Lab& lab, std::string_view source) {
  return bare_code(source) == bare_code(blank_page(lab, source));
}

}  // namespace clinic::study
