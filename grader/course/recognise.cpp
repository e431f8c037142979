#include "course/recognise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compile/source.hpp"
#include "report/wording/wording.hpp"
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

// It returns nothing, is no helper of a kernel's, and a body follows its parameters.
bool defines_function(const compile::SourceText& source, std::string_view name) {
  const std::string_view code = source.code();
  const std::vector<std::string_view>& words = source.words();
  return std::ranges::any_of(words, [&](const std::string_view& word) {
    const std::ptrdiff_t at = &word - words.data();
    if (word != name || at < 1 || words[at - 1] != "void" ||
        (at >= 2 && words[at - 2] == "__device__")) {
      return false;
    }
    const std::string_view rest = support::trim(code.substr(word.end() - code.begin()));
    const std::size_t end = rest.find_first_of(";{}");
    return rest.starts_with('(') && end != std::string_view::npos && rest[end] == '{';
  });
}

bool launches(const compile::SourceText& source, std::string_view kernel) {
  const std::string_view code = source.code();
  return std::ranges::any_of(source.words(), [&](std::string_view word) {
    return word == kernel && support::trim(code.substr(word.end() - code.begin())).starts_with('<');
  });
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
    if ((lab->kernel.is_host() ? defines_function : defines)(source, lab->kernel.name))
      defined.labs.push_back(lab);
    if (source.mentions(lab->kernel.name)) used.labs.push_back(lab);
  }
  // A host function's own kernels may have any name, also that of another lab's.
  if (std::ranges::any_of(defined.labs,
                          [](const lab::Lab* lab) { return lab->kernel.is_host(); })) {
    std::erase_if(defined.labs, [&](const lab::Lab* lab) {
      return !lab->kernel.is_host() && launches(source, lab->kernel.name);
    });
  }
  if (!defined.labs.empty()) return defined;
  // Prose can name a kernel too.
  if (!support::contains(bytes, "__global") && !support::contains(bytes, "Idx") &&
      !support::contains(source.code(), "{")) {
    return {};
  }
  return used.labs.empty() ? Recognition{named} : used;
}

std::vector<std::string> kernels_in(std::string_view bytes) {
  constexpr std::size_t kMostNamed = 5;
  const compile::SourceText source(bytes);
  const std::string_view code = source.code();
  std::vector<std::string> kernels;
  bool is_sought = false;
  for (const std::string_view word : source.words()) {
    is_sought |= word == "__global__";
    const std::size_t next = code.find_first_not_of(" \t\n", word.end() - code.begin());
    if (!is_sought || word.starts_with("__") || next == compile::kNowhere || code[next] != '(') {
      continue;
    }
    is_sought = false;
    if (std::ranges::count(kernels, word) == 0) kernels.emplace_back(word);
    if (kernels.size() == kMostNamed) break;
  }
  return kernels;
}

std::string why_unrecognised(std::string_view path, std::string_view bytes) {
  if (support::lower_case(path).ends_with(".ipynb")) return "it is a notebook, not a source file";
  if (const auto refusal = compile::refusal_of(bytes)) return report::title_of(*refusal);
  if (is_document(path)) return "it is a write-up or a script, not a source file";
  const std::vector<std::string> kernels = kernels_in(bytes);
  if (kernels.empty()) return "it defines no kernel";
  return fmt::format("it defines only {}, and no lab's kernel has that name",
                     support::listed(kernels));
}

bool is_backup(std::string_view path) {
  constexpr std::string_view kMark = ".cu.saved-";
  const std::size_t at = path.rfind(kMark);
  return at != std::string_view::npos && !support::contains(path.substr(at), "/");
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
