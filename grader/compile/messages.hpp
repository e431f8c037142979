// Diagnostics in the student's terms, at the student's lines.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "check/finding.hpp"
#include "compile/diagnostics.hpp"
#include "compile/job.hpp"
#include "compile/source.hpp"

namespace clinic::compile {

// The file of whatever follows the student's. Errors there mean that theirs was left unfinished.
inline constexpr std::string_view kEndFile = "clinic-end";

// The first few errors. `ptx` gives a line to those of the assembler.
std::vector<check::Finding> error_findings(std::span<const Diagnostic> errors,
                                           const SourceText& source, std::string_view ptx);

// One error of the assembler's, at the line of `file` that most likely caused it.
check::Finding assembler_finding(const Diagnostic& error, const SourceText& source,
                                 std::string_view file, std::string_view ptx = {});

// The first few warnings that may point at a bug, each as "line 7: ...".
std::vector<std::string> warning_notes(std::span<const Diagnostic> warnings);

// For a compile that ended on one of `limits`.
check::Finding exhaustion_finding(Outcome::Ending ending, const Limits& limits);

// The file that an `#include` failed to open, if that is the error.
std::string_view missing_include(const Diagnostic& error);

}  // namespace clinic::compile
