// Where a check tells of its findings as they come, and a long launch gives signs of life.
#pragma once

#include <string_view>

#include "report/program.hpp"

namespace clinic::runtime {

class Progress {
 public:
  virtual ~Progress() = default;

  [[nodiscard]] virtual bool is_due() const = 0;
  virtual void show(std::string_view text) = 0;

  virtual void found(const report::ProgramFinding& finding) = 0;

  // Before the program, which may share the terminal, goes on.
  virtual void clear() = 0;
};

}  // namespace clinic::runtime
