// Some of an array's elements as cells, in rows if it has them, with "…" where others are left out.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>

#include "report/trace/drawing.hpp"
#include "report/trace/words.hpp"

namespace clinic::report::trace {

// At most `most` places, ascending: all of `extent` if they fit, or else the first of `wanted` and
// their neighbours. Those wanted may lie outside the extent.
std::vector<std::int64_t> choose_places(std::span<const std::int64_t> wanted, std::int64_t extent,
                                        std::size_t most);

class Grid {
 public:
  struct Cell {
    std::string text;
    std::string style;
    std::string badge;
    std::string tag;  // who touches it; drawn only in rows, where arrows cannot say it
    std::map<std::size_t, std::string> own;  // by a thread's place: the text while it is followed
  };
  struct Layout {
    std::span<const std::int64_t> wanted;  // elements, the most wanted first
    std::size_t most_columns = 16;
    std::size_t least_characters = 0;  // that a cell has room for
  };
  enum class Labels { above, below, none };

  Grid(const Array& array, const Layout& layout, const std::function<Cell(std::int64_t)>& cell_at);

  [[nodiscard]] int width() const { return columns_.length + left_; }
  [[nodiscard]] int height() const { return rows_.length; }
  [[nodiscard]] int cell_height() const { return cell_height_; }
  [[nodiscard]] bool has_rows() const { return rows_.starts.size() > 1; }
  [[nodiscard]] std::size_t longest_text() const { return longest_text_; }

  // The middle of the top edge of the element's cell, if it has one.
  [[nodiscard]] std::optional<Point> top_of(std::int64_t index) const;

  // The columns' numbers lie outside the drawing's size.
  [[nodiscard]] Drawing draw(Labels labels) const;

 private:
  struct Axis {
    Axis() = default;
    Axis(std::span<const std::int64_t> places, std::int64_t extent, int pitch);

    std::map<std::int64_t, int> starts;
    std::vector<int> gaps;  // their middles
    int length = 0;
  };

  [[nodiscard]] std::pair<std::int64_t, std::int64_t> row_and_column(std::int64_t index) const;
  [[nodiscard]] std::string row_label(std::int64_t row) const;

  const Array* array_;
  std::map<std::int64_t, Cell> cells_;
  Axis rows_;
  Axis columns_;
  std::size_t longest_text_ = 0;
  int cell_width_ = 0;
  int cell_height_ = 24;
  int left_ = 0;  // for the rows' numbers
};

// Strokes across a cell, for padding.
void hatch(Drawing& drawing, Point corner, int width, int height);

}  // namespace clinic::report::trace
