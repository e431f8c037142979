// A graded lab as the commands that grade print it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "grade/result.hpp"
#include "lab/workbook.hpp"
#include "report/terminal.hpp"

namespace clinic::cli {

constexpr Exit exit_for(grade::Verdict verdict) {
  if (verdict == grade::Verdict::not_graded) return Exit::not_graded;
  return verdict == grade::Verdict::pass ? Exit::pass : Exit::fail;
}

// What was typed that a result does not record.
struct Invocation {
  std::optional<std::string> file;  // in place of the lab's kernel.cu
  std::string backend_name = "auto";
};

// "build/clinic hint 03", as it runs in the current folder.
std::string command_line(std::string_view name, std::string_view lab_id = "");

// A path as it can be pasted, in the current folder.
std::string path_word(const std::filesystem::path& path);

// The step that names a lab's handout.
report::NextStep reading(const lab::Workbook& workbook, const lab::Lab& lab);

// What to do next. Each command runs as pasted, in the current folder.
std::vector<report::NextStep> steps_after(const grade::Result& result,
                                          const lab::Workbook& workbook,
                                          const Invocation& invocation = {});

// One line, with no newline, for a lab that failed and that its student has yet to reach.
std::string unstarted_line(const grade::Result& result, const lab::Workbook& workbook,
                           const report::Style& style);

// For a command that takes LAB and then FILE, where leaving out the lab is an easy slip.
const lab::Lab& lab_before_file(std::string_view command, const std::string& name);

// The lab's kernel.cu. If it is gone, the error says how to get it back.
compile::Source read_kernel(const lab::Workbook& workbook, const lab::Lab& lab);

}  // namespace clinic::cli
