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
  std::string program;  // `program_hash()` of whatever graded it
  bool gpu_offered = false;
  std::string graded_at;
  grade::Result result;

  [[nodiscard]] bool missed_the_gpu() const {
    return gpu_offered && !result.gpu && result.cases_run > 0;
  }
};

// The hash of this program's file, which holds the labs' cases, the simulator and the scoring.
const std::string& program_hash();

std::string to_stored(const Record& record);

// None if it is damaged or another program's: it is then graded again.
std::optional<Record> from_stored(std::string_view stored);

}  // namespace clinic::course
