#include "course/recognise.hpp"

#include <algorithm>
#include <array>

#include "compile/source.hpp"
#include "support/text.hpp"

namespace clinic::course {
namespace {

// `__global__` stands before it in one declaration, and no semicolon comes before the body.
bool defines(const compile::SourceText& source, std::string_view kernel) {
  const std::string_view code = source.code();
  std::size_t declaration_end = 0;
  for (const std::string_view word : source.words()) {
    const std::size_t at = word.data() - code.data();
    if (word == "__global__" && at >= declaration_end) {
      declaration_end = code.find_first_of(";{}", at);
    }
    if (word != kernel || at >= declaration_end) continue;
    if (declaration_end == std::string_view::npos || code[declaration_end] != ';') return true;
  }
  return false;
}

}  // namespace

Recognition recognise(std::string_view bytes, Labs labs) {
  // UTF-16 is matched to its lab, so that the compiler can tell the student how to save it.
  std::string narrowed;
  if (support::contains(bytes, std::string_view("\0", 1))) {
    const bool marked = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
    if (!marked) return {};
    narrowed = bytes;
    std::erase(narrowed, '\0');
    bytes = narrowed;
  }
  std::vector<const lab::Lab*> named;
  std::ranges::copy_if(labs, std::back_inserter(named), [&](const lab::Lab* lab) {
    return support::contains(bytes, lab->kernel.name);
  });
  if (named.empty()) return {};

  const compile::SourceText source(bytes);
  Recognition defined{.defines = true};
  Recognition used;
  for (const lab::Lab* lab : named) {
    if (defines(source, lab->kernel.name)) defined.labs.push_back(lab);
    if (source.mentions(lab->kernel.name)) used.labs.push_back(lab);
  }
  if (!defined.labs.empty()) return defined;
  // Prose can name a kernel too.
  if (!support::contains(bytes, "__global") && !support::contains(bytes, "Idx") &&
      !support::contains(source.code(), "{")) {
    return {};
  }
  return used.labs.empty() ? Recognition{named} : used;
}

bool is_document(std::string_view path) {
  constexpr std::array kEndings{".md",    ".html", ".htm",  ".rtf",  ".pdf",   ".tex",
                                ".ipynb", ".log",  ".json", ".ptx",  ".patch", ".diff",
                                ".py",    ".sh",   ".bak",  ".orig", "~",      "#"};
  const std::string lower = support::lower_case(path);
  return std::ranges::any_of(kEndings, [&](const char* end) { return lower.ends_with(end); });
}

bool is_lab_material(std::string_view path, Labs labs) {
  const std::vector<std::string_view> parts = support::split(path, '/');
  for (std::size_t i = 1; i + 1 < parts.size(); ++i) {
    if (std::ranges::find(labs, parts[i], &lab::Lab::id) == labs.end()) continue;
    const std::string_view below = parts[i + 1];
    if (parts[i - 1] == "solutions" || below == "samples" || below == "lab.cpp") return true;
  }
  return false;
}

}  // namespace clinic::course
