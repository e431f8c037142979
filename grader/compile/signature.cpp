#include "compile/signature.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "compile/job.hpp"
#include "compile/source.hpp"
#include "support/text.hpp"

namespace clinic::compile {
namespace {

using support::between;
using support::contains;

constexpr std::size_t kLongestDeclaration = 300;
constexpr std::size_t kMostDeclarations = 200;
constexpr std::size_t kMostShown = 4;

// Qualifiers change nothing about how a kernel is launched, nor does a second `long`.
constexpr std::string_view kComparison = R"(
template <class T> struct bare { using type = T; };
template <> struct bare<long> { using type = long long; };
template <> struct bare<unsigned long> { using type = unsigned long long; };
template <class T> struct bare<const T> : bare<T> {};
template <class T> struct bare<volatile T> : bare<T> {};
template <class T> struct bare<const volatile T> : bare<T> {};
template <class T> struct bare<T*> { using type = typename bare<T>::type*; };
template <class T> struct bare<T* __restrict__> : bare<T*> {};
template <class R, class... P> struct bare<R(P...)> { using type = R(typename bare<P>::type...); };
template <class R, class... P> struct bare<R(P...) noexcept> : bare<R(P...)> {};
template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;
template <class Found> struct __clinic_check {
  static_assert(same<typename bare<Found>::type, bare<wanted>::type>, "another signature");
};
)";

// Turns into the argument that its bits are.
constexpr std::string_view kArgument = R"(struct __clinic_word {
  const unsigned long long* at;
  template <class T> operator T() const { T value; __builtin_memcpy(&value, at, sizeof value); return value; }
};
)";

// A function outside all others, as it is written.
struct Declaration {
  std::string name;
  std::string text;   // up to the end of its parameters, on one line
  std::string scope;  // "namespace lab"; empty at file scope
  int line = 0;
  bool has_body = false;
};

std::string on_one_line(std::string_view code) {
  std::string text;
  for (const std::string_view whole : support::split_lines(code)) {
    const std::string_view line = support::trim(whole);
    if (line.starts_with('#')) continue;
    for (const char c : std::string(line) + ' ') {
      const bool blank = c == ' ' || c == '\t';
      if (!blank || (!text.empty() && text.back() != ' ')) text += blank ? ' ' : c;
    }
  }
  return std::string(support::trim(text));
}

std::size_t closing(std::string_view code, std::size_t at, char open, char close) {
  for (int depth = 0; at < code.size(); ++at) {
    if (code[at] == open) ++depth;
    if (code[at] == close && --depth == 0) break;
  }
  return at;
}

// The function that `code[start, end)` declares, where `end` is at a `{` or a `;`.
std::optional<Declaration> declaration_in(const SourceText& source, std::size_t start,
                                          std::size_t end) {
  const std::string_view code = std::string_view(source.code()).substr(0, end);
  const auto offset_of = [&](std::string_view word) -> std::size_t {
    return word.data() - code.data();
  };
  for (auto word = std::ranges::lower_bound(source.words(), start, {}, offset_of);
       word != source.words().end() && offset_of(*word) < end; ++word) {
    const std::size_t at = offset_of(*word);
    const std::size_t open = code.find_first_not_of(" \t\n", at + word->size());
    if (open == kNowhere || code[open] != '(' || word->starts_with("__")) continue;
    const std::size_t line_start = code.rfind('\n', at) + 1;
    if (support::trim(code.substr(line_start, at - line_start)).starts_with('#')) continue;
    std::string text = on_one_line(code.substr(start, closing(code, open, '(', ')') + 1 - start));
    if (text.starts_with("extern ")) text.insert(7, "\"C\" ");  // Literals were blanked.
    return Declaration{.name = std::string(*word),
                       .text = text.substr(0, kLongestDeclaration),
                       .line = source.line_at(at),
                       .has_body = source.code()[end] == '{'};
  }
  return std::nullopt;
}

std::vector<Declaration> declarations_of(const SourceText& source) {
  const std::string_view code = source.code();
  std::vector<Declaration> found;
  std::vector<std::string> scopes{""};
  for (std::size_t start = 0, end = 0; found.size() < kMostDeclarations; start = end + 1) {
    end = code.find_first_of("{};", start);
    if (end == kNowhere) break;
    if (code[end] == '}') {
      if (scopes.size() > 1) scopes.pop_back();
    } else if (std::optional<Declaration> declaration = declaration_in(source, start, end)) {
      declaration->scope = scopes.back();
      if (declaration->has_body) end = closing(code, end, '{', '}');
      found.push_back(std::move(*declaration));
    } else if (code[end] == '{') {
      const std::string head = on_one_line(code.substr(start, end - start));
      const bool is_named = contains(head, " ");  // unlike `extern "C" {` and `namespace {`
      scopes.push_back(is_named ? head.substr(0, kLongestDeclaration) : scopes.back());
    }
  }
  return found;
}

bool is_kernel(const Declaration& declaration) { return contains(declaration.text, "__global__"); }

// "void (float *, int)", if the check got as far as comparing types.
std::string type_found(std::span<const Diagnostic> errors) {
  for (const Diagnostic& error : errors) {
    for (const std::string& detail : error.details) {
      const std::string_view type = between(detail, "[with Found=", "]\"");
      if (!type.empty() && !contains(type, "<error")) return std::string(type);
    }
  }
  return {};
}

struct Fault {
  std::string title;
  std::string advice;
};

// `named` are the declarations with the kernel's name, definitions first.
Fault fault_of(const Signature& signature, std::span<const Declaration> named, bool check_failed,
               bool other_type) {
  const std::string& name = signature.name;
  const char* noun = signature.is_host() ? "host function" : "kernel";
  const auto fault = [&](std::string_view what, std::string advice) {
    return Fault{fmt::format("{} {}", name, what), std::move(advice)};
  };
  const auto any = [&](auto test) { return std::ranges::any_of(named, test); };
  if (signature.is_host() && any(is_kernel)) {
    return fault("is a kernel",
                 "In this lab the grader calls a host function, which launches your kernels.");
  }
  if (!signature.is_host() && !named.empty() && !any(is_kernel)) {
    return fault("is not a __global__ function", "Only a __global__ function can be launched.");
  }
  if (other_type) {
    return fault("has other parameters than the lab's",
                 fmt::format("The grader {} the {}, so the types and their order are fixed. Names, "
                             "const and __restrict__ are up to you.",
                             signature.is_host() ? "calls" : "launches", noun));
  }
  if (!check_failed) return fault("is declared but never defined", "Give it a body.");
  if (any([](const Declaration& d) { return d.text.starts_with("template"); })) {
    return fault(
        "is a template",
        signature.is_host()
            ? "Give the template another name, and call it from the host function."
            : "Move the template into a __device__ function, and call that from the kernel.");
  }
  if (!named.empty() && !named[0].scope.empty()) {
    return fault("is inside " + named[0].scope, "Move it out, to the top level of the file.");
  }
  if (named.size() > 1) {
    return fault("names more than one function", "Keep one, and rename or remove the others.");
  }
  return {fmt::format("no {} is named {}", noun, name),
          named.empty()
              ? fmt::format("The grader finds the {} by its name. Check the spelling, and that "
                            "this is the file for this lab.",
                            noun)
              : "The compiler does not see it. Check the #if and #define lines above it."};
}

// "(anonymous namespace)::f(int)" and "f" both give "f".
std::string function_name(const std::string& symbol) {
  const std::string whole = demangled(symbol);
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  std::string_view text = whole;
  if (text.starts_with(kAnonymous)) text.remove_prefix(kAnonymous.size());
  return std::string(text.substr(0, text.find('(')));
}

}  // namespace

std::string signature_preamble(const Signature& signature) {
  // This comes before the file's own headers.
  const char* half = contains(signature.parameters, "half*")
                         ? "struct __half;\nnamespace __clinic { using half = __half; }\n"
                         : "";
  return fmt::format("{}namespace __clinic {{\nusing wanted = void({});{}{}}}\n", half,
                     signature.parameters, kComparison, signature.is_host() ? kArgument : "");
}

std::string signature_check(const Signature& signature) {
  std::string check =
      fmt::format("template struct __clinic::__clinic_check<decltype(::{})>;\n", signature.name);
  if (signature.is_host()) {
    std::string arguments;
    for (std::size_t i = 0; i < support::split(signature.parameters, ',').size(); ++i) {
      arguments += fmt::format("{}__clinic::__clinic_word{{words + {}}}", i == 0 ? "" : ", ", i);
    }
    check += fmt::format(
        "extern \"C\" void __clinic_call(const unsigned long long* words) {{ ::{}({}); }}\n",
        signature.name, arguments);
  }
  // The file may have made a macro of any word of it.
  std::string text;
  const SourceText scanned(check);
  for (const std::string_view word : scanned.words()) {
    if (!support::is_digits(word)) text += fmt::format("#undef {}\n", word);
  }
  return text + fmt::format("#line 1 \"{}\"\n{}", kSignatureFile, check);
}

std::optional<std::string> entry_name(std::string_view ptx, const Signature& signature) {
  // The check passed, so a kernel in a namespace can be the one only through a `using`.
  std::optional<std::string> in_namespace;
  constexpr std::string_view kEntry = ".entry ";
  for (std::size_t at = ptx.find(kEntry); at != kNowhere; at = ptx.find(kEntry, at + 1)) {
    const std::string symbol(support::trim(between(ptx.substr(at), kEntry, "(")));
    const std::string name = function_name(symbol);
    if (name == signature.name) return symbol;
    if (name.ends_with("::" + signature.name)) in_namespace = symbol;
  }
  return in_namespace;
}

check::Finding signature_finding(const SourceText& source, const Signature& signature,
                                 std::span<const Diagnostic> errors) {
  std::vector<Declaration> shown = declarations_of(source);
  const auto has_name = [&](const Declaration& d) { return d.name == signature.name; };
  const bool is_named = std::ranges::any_of(shown, has_name);
  std::erase_if(shown, [&](const Declaration& d) {
    return is_named ? !has_name(d) : is_kernel(d) == signature.is_host();
  });
  std::ranges::stable_sort(shown, std::greater(), &Declaration::has_body);
  shown.resize(std::min(shown.size(), kMostShown));

  const std::string type = type_found(errors);
  const Fault fault = fault_of(signature, std::span(shown).first(is_named ? shown.size() : 0),
                               !errors.empty(), !type.empty());
  const std::string wanted = fmt::format("{}void {}({})", signature.is_host() ? "" : "__global__ ",
                                         signature.name, signature.parameters);
  std::string explanation = "wanted  " + wanted;
  std::vector<check::Site> sites;
  for (const Declaration& declaration : shown) {
    explanation += "\nfound   " + declaration.text;
    sites.push_back({{std::string(kStudentFileInPtx), declaration.line}});
  }
  if (!type.empty() && (!is_named || contains(shown[0].text, wanted))) {
    explanation += "\nfound   " + type + ", once macros are expanded";
  } else if (shown.empty()) {
    explanation +=
        signature.is_host() ? "\nfound   no host function" : "\nfound   no __global__ function";
  }
  return check::quoted(check::Kind::compile_error, support::printable(fault.title),
                       support::printable(explanation + "\n" + fault.advice), sites);
}

}  // namespace clinic::compile
