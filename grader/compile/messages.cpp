#include "compile/messages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>

#include "support/text.hpp"

namespace clinic::compile {
namespace {

using check::Finding;
using support::between;
using support::contains;

constexpr std::size_t kMostErrors = 8;
constexpr std::size_t kMostWarnings = 5;

// Unused names (177, 550), a macro defined again (47), a stray byte in a comment (870), and uses
// of `volatile` that C++20 frowns on (3012, 3013).
constexpr std::array kIdleWarnings{47, 177, 550, 870, 3012, 3013};

struct Message {
  std::string title;
  std::string explanation;
  std::optional<int> line;
};

// The last `.loc` of the student's file at or before this line of the PTX.
std::optional<int> line_behind(std::string_view ptx, int ptx_line) {
  const std::vector<std::string_view> lines = support::split_lines(ptx);
  const auto file = std::ranges::find_if(lines, [](std::string_view line) {
    return contains(line, ".file") && between(line, "\"", "\"") == kStudentFileInPtx;
  });
  if (file == lines.end()) return std::nullopt;
  const std::string loc = fmt::format(".loc\t{} ", between(*file, ".file\t", " "));
  for (std::size_t i = std::min<std::size_t>(ptx_line, lines.size()); i-- > 0;) {
    const std::string_view number = between(lines[i], loc, " ");
    if (!number.empty()) return support::leading_number(number);
  }
  return std::nullopt;
}

Message assembler_message(const Diagnostic& error, const SourceText& source, std::string_view ptx) {
  const std::string_view message = error.message;
  const std::string function = demangled(between(message, "'", "'"));
  std::string name = function.substr(0, function.find_first_of("<("));
  name.erase(0, name.find_last_of(": ") + 1);
  if (contains(message, "too much shared data")) {
    const auto bytes = [](std::string_view hex) {
      return support::with_commas(std::strtoull(std::string(hex).c_str(), nullptr, 16));
    };
    return {
        "too much shared memory",
        fmt::format("The __shared__ arrays of {} take {} bytes, and a block may declare {}.\nEach "
                    "block has its own copy, so size them for one block, not for all of the "
                    "data.",
                    name, bytes(between(message, "data (", " ")),
                    bytes(between(message, ", ", " max"))),
        source.first_line_with("__shared__", name)
            .value_or(source.first_line_with("__shared__").value_or(1))};
  }
  if (contains(message, "too much global constant data")) {
    return {"too much constant memory",
            "A file's __constant__ variables may take 64 KB in all. Keep larger data in global "
            "memory.",
            source.first_line_with("__constant__")};
  }
  if (contains(message, "Unresolved extern function")) {
    return {function + " is called but never defined",
            "Give it a body in this file: no other file is linked in.",
            source.first_line_with(name)};
  }
  if (error.place.line == 0)
    return {"the kernel cannot be assembled for the GPU", error.message + "."};
  const std::optional<int> line = line_behind(ptx, error.place.line);
  return {"the assembler refuses an instruction", error.message + ".",
          line ? line : source.first_line_with("asm")};
}

// The innermost place in the student's file, or else the `#include` that brought the error in.
std::optional<int> student_line(const Diagnostic& diagnostic, const SourceText& source) {
  if (diagnostic.place.file == kStudentFile) return diagnostic.place.line;
  for (const Place& place : diagnostic.context) {
    if (place.file == kStudentFile) return place.line;
  }
  if (diagnostic.place.file.empty() || diagnostic.place.file == kEndFile) {
    return source.line_count();
  }
  for (const Include& include : source.includes()) {
    if (!include.name.empty() && diagnostic.place.file.ends_with(include.name)) return include.line;
  }
  return std::nullopt;
}

bool has_foreign_character(const SourceText& source, int line) {
  const std::vector<std::string_view> lines = support::split_lines(source.code());
  return line >= 1 && line <= std::ssize(lines) &&
         std::ranges::any_of(lines[line - 1], [](unsigned char c) { return c >= 0x80; });
}

Message worded(const Diagnostic& error) {
  if (const std::string_view name = missing_include(error); !name.empty()) {
    return {fmt::format("{} cannot be included", name),
            "A submission is one file. It may include CUDA's headers and the standard "
            "ones;\ncopy anything else that it needs into it."};
  }
  if (error.place.file == kEndFile || (error.place.file.empty() && contains(error.message, "}"))) {
    return {"the file ends in the middle of something",
            "A closing brace or a semicolon is missing."};
  }
  Message message{error.message};
  const auto add = [&](std::string_view line) {
    message.explanation.append(message.explanation.empty() ? "" : "\n").append(line);
  };
  for (const std::string& detail : error.details) {
    if (detail.starts_with("argument types are")) add("The " + detail + ".");
  }
  if (error.place.file != kStudentFile && !error.place.file.empty()) {
    const std::string_view file = error.place.file;
    add(fmt::format("The compiler met this inside {}, at line {}.",
                    file.substr(file.rfind('/') + 1), error.place.line));
  }
  if (contains(error.message, "calling a __host__ function")) {
    add("A kernel can call only __device__ functions. If this one is yours, mark it so.");
  }
  return message;
}

Message message_of(const Diagnostic& error, const SourceText& source) {
  Message message = worded(error);
  message.line = student_line(error, source);
  if (message.line && message.explanation.empty() && has_foreign_character(source, *message.line)) {
    message.explanation =
        "This line has a character outside ASCII, such as a curly quote, a long dash or a no-break "
        "space.\nThey come with text pasted from slides or the web. Type the line again.";
  }
  return message;
}

Finding finding_of(const Message& message, const SourceText& source, std::string_view file) {
  Finding finding = check::quoted(check::Kind::compile_error, support::printable(message.title),
                                  support::printable(message.explanation));
  // `#line` can claim any number.
  if (message.line >= 1 && message.line <= source.line_count()) {
    finding.sites = {{{std::string(file), *message.line}}};
  }
  return finding;
}

}  // namespace

std::string_view missing_include(const Diagnostic& error) {
  const std::string_view message = error.message;
  if (contains(message, "open source file")) return between(message, "\"", "\"");
  for (const std::string_view cause :
       {": No such file or directory", ": Permission denied", ": No such device or address"}) {
    if (message.ends_with(cause)) return message.substr(0, message.size() - cause.size());
  }
  return {};
}

Finding assembler_finding(const Diagnostic& error, const SourceText& source, std::string_view file,
                          std::string_view ptx) {
  return finding_of(assembler_message(error, source, ptx), source, file);
}

std::vector<Finding> error_findings(std::span<const Diagnostic> errors, const SourceText& source,
                                    std::string_view ptx) {
  std::vector<Finding> findings;
  for (const Diagnostic& error : errors) {
    // A second error on a line is nearly always an echo of the first, and is not counted.
    Finding finding = error.from_assembler
                          ? assembler_finding(error, source, kStudentFileInPtx, ptx)
                          : finding_of(message_of(error, source), source, kStudentFileInPtx);
    if (std::ranges::any_of(findings, std::bind_front(check::is_same_cause, finding))) continue;
    if (findings.size() == kMostErrors) {
      std::string& last = findings.back().details.back();
      last.append(last.empty() ? "" : "\n").append("More errors follow. Mend these first.");
      break;
    }
    findings.push_back(std::move(finding));
  }
  return findings;
}

std::vector<std::string> warning_notes(std::span<const Diagnostic> warnings) {
  std::vector<std::string> notes;
  for (const Diagnostic& warning : warnings) {
    if (warning.place.file != kStudentFile || warning.number == 0) continue;
    if (std::ranges::find(kIdleWarnings, warning.number) != kIdleWarnings.end()) continue;
    std::string note =
        support::printable(fmt::format("line {}: {}", warning.place.line, warning.message));
    if (std::ranges::find(notes, note) == notes.end()) notes.push_back(std::move(note));
    if (notes.size() == kMostWarnings) break;
  }
  return notes;
}

Finding exhaustion_finding(Outcome::Ending ending, const Limits& limits) {
  std::string cause = "It crashed, as it does when it runs out of stack or memory.";
  if (ending == Outcome::Ending::out_of_cpu_time) {
    cause = fmt::format("It was stopped after {} of CPU time.",
                        support::counted(limits.cpu_time.count(), "second"));
  } else if (ending == Outcome::Ending::out_of_memory) {
    cause = fmt::format("It ran out of its {} MB of memory.", limits.memory >> 20);
  } else if (ending == Outcome::Ending::too_much_output) {
    cause = fmt::format("It wrote more than {} MB.", limits.output >> 20);
  }
  return check::quoted(check::Kind::compile_error, "the file exhausts the compiler",
                       cause +
                           "\nLook for a macro or template that expands without end, very "
                           "deep nesting, a huge #pragma unroll or a huge initialised array.");
}

}  // namespace clinic::compile
