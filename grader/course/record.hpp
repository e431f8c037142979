// One graded source as it is stored, so that nothing is graded twice.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "grade/result.hpp"

namespace clinic::course {

// Students who hand in the same bytes share a record, so it must not hold one of their names.
inline constexpr const char* kNeutralName = "kernel.cu";

struct Record {
  std::string program;  // the `grader_hash` of whatever graded it
  bool gpu_offered = false;
  std::string graded_at;
  grade::Result result;

  [[nodiscard]] bool missed_the_gpu() const {
    return gpu_offered && !result.gpu && result.cases_run > 0;
  }
};

// The hash of this program's file, which holds the simulator, the scoring and its labs' cases.
const std::string& program_hash();

// The hash of all that grades that lab: the program, and the lab.cpp of a workbook's own lab.
std::string grader_hash(std::string_view lab_id);

std::string to_stored(const Record& record);

// None if it is damaged or another program's: it is then graded again.
std::optional<Record> from_stored(std::string_view stored);

}  // namespace clinic::course
