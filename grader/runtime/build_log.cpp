#include "runtime/build_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "compile/messages.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clinic::runtime {
namespace {

using check::Finding;
using check::Kind;

constexpr std::size_t kMostErrors = 5;
constexpr std::size_t kLongestQuote = 2000;

Finding quoting(std::string title, std::string_view log) {
  return check::quoted(Kind::compile_error, std::move(title),
                       std::string(support::trim(log.substr(0, kLongestQuote))));
}

Finding finding_for(const compile::Diagnostic& error, const UsersFiles& users_files) {
  std::string explanation;
  for (const std::string& detail : error.details) explanation += detail + '\n';
  if (support::contains(error.message, "No such file")) {
    explanation += "Name the folder that holds it with -I FOLDER.";
  }
  Finding finding =
      check::quoted(Kind::compile_error, error.message, std::string(support::trim(explanation)));
  std::vector<compile::Place> places{error.place};
  places.insert(places.end(), error.context.begin(), error.context.end());
  const auto users = std::ranges::find_if(places, users_files, &compile::Place::file);
  if (users != places.end()) finding.sites = {{{support::display_path(users->file), users->line}}};
  return finding;
}

}  // namespace

std::vector<Finding> compile_errors(std::string_view log, const std::string& source,
                                    const UsersFiles& users_files) {
  std::vector<Finding> findings;
  for (const compile::Diagnostic& error : compile::parse_log(compile::condensed(log))) {
    if (!error.is_error || findings.size() == kMostErrors) continue;
    findings.push_back(error.from_assembler
                           ? compile::assembler_finding(
                                 error, compile::SourceText(support::read_file(source)), source)
                           : finding_for(error, users_files));
  }
  if (findings.empty()) findings.push_back(quoting("the program does not compile", log));
  return findings;
}

std::set<std::string> undefined_symbols(std::string_view log) {
  std::set<std::string> symbols;
  for (const std::string_view line : support::split_lines(log)) {
    // GNU ld, gold, and then lld and mold.
    constexpr std::string_view kUndefined = "undefined symbol: ";
    symbols.emplace(support::between(line, "undefined reference to `", "'"));
    symbols.emplace(support::between(line, "undefined reference to '", "'"));
    if (const std::size_t at = line.find(kUndefined); at != std::string_view::npos) {
      symbols.emplace(line.substr(at + kUndefined.size()));
    }
  }
  symbols.erase("");
  return symbols;
}

bool is_nvidias(std::string_view symbol) {
  constexpr std::array<std::string_view, 15> kPrefixes{
      "__cuda",   "cuda", "cu",  "cublas", "cudnn", "cufft", "curand", "cusolver",
      "cusparse", "nccl", "npp", "nppi",   "nvml",  "nvrtc", "nvtx"};
  const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return std::ranges::all_of(symbol, is_word) &&
         std::ranges::any_of(kPrefixes, [&](std::string_view prefix) {
           return symbol.starts_with(prefix) && symbol.size() > prefix.size() &&
                  std::isupper(static_cast<unsigned char>(symbol[prefix.size()])) != 0;
         });
}

std::vector<Finding> link_errors(std::string_view log) {
  std::vector<Finding> findings;
  for (const std::string& symbol : undefined_symbols(log)) {
    if (findings.size() == kMostErrors) break;
    findings.push_back(
        symbol == "main"
            ? check::quoted(Kind::compile_error, "the program has no main()",
                            "check takes a whole program. A lab's kernel is for the grade command.")
            : check::quoted(
                  Kind::compile_error, fmt::format("nothing defines {}", symbol),
                  "Name every source file of the program, and any library as --nvcc=-lNAME."));
  }
  if (findings.empty()) findings.push_back(quoting("the program does not link", log));
  return findings;
}

}  // namespace clinic::runtime
