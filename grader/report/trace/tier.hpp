// The arrays that one step reads, or those that it writes, side by side.
#pragma once

#include "report/trace/figures.hpp"
#include "report/trace/grid.hpp"

namespace clinic::report::trace {

// The class that gives a thread its colour.
std::string colour_of(const Trace& trace, sim::Thread thread);

// "!", "×" or "?"
std::string_view glyph_of(Mark mark);

class Tier {
 public:
  enum class Side { reads, writes };

  Tier(const Trace& trace, const Step& step, Side side, const Filter& filter);

  [[nodiscard]] bool empty() const { return parts_.empty(); }
  [[nodiscard]] bool has_rows() const;
  [[nodiscard]] bool has_changing_cell() const;  // whose reads found different values
  [[nodiscard]] const Drawing& drawing() const { return drawing_; }
  [[nodiscard]] const std::vector<const Touch*>& touches() const { return touches_; }

  // Where the touch's arrow meets its cell, if that is drawn.
  [[nodiscard]] std::optional<Point> anchor(const Touch& touch) const;

 private:
  struct Part {
    std::size_t array;
    Grid grid;
    Point corner;
  };

  [[nodiscard]] std::vector<std::int64_t> wanted(std::size_t array) const;
  [[nodiscard]] std::vector<const Touch*> touches_of(std::size_t array, std::int64_t index) const;
  [[nodiscard]] Value value_before(std::size_t array, std::int64_t index) const;
  [[nodiscard]] Grid::Cell cell(std::size_t array, std::int64_t index) const;
  void lay_out(std::span<const std::size_t> arrays, std::size_t most_columns);

  const Trace& trace_;
  const Step& step_;
  Side side_;
  std::optional<std::pair<std::size_t, std::int64_t>> left_wrong_;
  std::vector<const Touch*> touches_;
  std::vector<Part> parts_;
  Drawing drawing_;
};

}  // namespace clinic::report::trace
