#include "report/trace/grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "report/columns.hpp"

namespace clinic::report::trace {
namespace {

constexpr std::size_t kMostRows = 8;
constexpr int kGap = 18;
constexpr int kTaggedHeight = 32;

// The page's style hides the common text where that of the followed thread stands before it.
void draw_value(Drawing& drawing, Point baseline, const Grid::Cell& cell) {
  if (!cell.own.empty()) drawing.svg += "<g>";
  for (const auto& [place, text] : cell.own) {
    drawing.svg += fmt::format(R"(<g class="own" data-thread="{}">)", place);
    drawing.text(baseline, text, "b");
    drawing.svg += "</g>";
  }
  drawing.text(baseline, cell.text, cell.style.empty() ? "m" : "");
  if (!cell.own.empty()) drawing.svg += "</g>";
}

}  // namespace

std::vector<std::int64_t> choose_places(std::span<const std::int64_t> wanted, std::int64_t extent,
                                        std::size_t most) {
  std::set<std::int64_t> places;
  const auto add = [&](std::int64_t place) {
    if (places.size() < most) places.insert(place);
  };
  const auto add_inside = [&](std::int64_t place) {
    if (place >= 0 && place < extent) add(place);
  };
  std::ranges::for_each(wanted, add);
  const std::vector<std::int64_t> chosen(places.begin(), places.end());
  const auto outside =
      std::ranges::count_if(chosen, [&](auto at) { return at < 0 || at >= extent; });
  if (chosen.empty() || extent + outside <= static_cast<std::int64_t>(most)) {
    for (std::int64_t place = 0; place < extent && places.size() < most; ++place) add(place);
  }
  for (const std::int64_t place : chosen) {
    // A stray access is measured against the end that it missed.
    add_inside(std::clamp<std::int64_t>(place, 0, std::max<std::int64_t>(extent - 1, 0)));
    add_inside(place + 1);
    add_inside(place - 1);
  }
  // A cell says more than the "…" that would stand for it.
  for (const std::int64_t place : std::vector(places.begin(), places.end())) {
    if (place == 1) add_inside(0);
    if (places.contains(place + 2) || place + 2 == extent) add_inside(place + 1);
  }
  return {places.begin(), places.end()};
}

Grid::Axis::Axis(std::span<const std::int64_t> places, std::int64_t extent, int pitch) {
  const auto skip = [&] {
    gaps.push_back(length + kGap / 2);
    length += kGap;
  };
  std::int64_t next = places.empty() ? 0 : std::min<std::int64_t>(places.front(), 0);
  for (const std::int64_t place : places) {
    if (place != next) skip();
    starts[place] = length;
    length += pitch;
    next = place + 1;
  }
  if (next < extent) skip();
}

Grid::Grid(const Array& array, const Layout& layout,
           const std::function<Cell(std::int64_t)>& cell_at)
    : array_(&array) {
  std::vector<std::int64_t> rows;
  std::vector<std::int64_t> columns;
  for (const std::int64_t index : layout.wanted) {
    const auto [row, column] = row_and_column(index);
    rows.push_back(row);
    columns.push_back(column);
  }
  const std::int64_t row_count = array.row == 0 ? 1 : (array.count + array.row - 1) / array.row;
  const std::int64_t column_count = array.row == 0 ? array.count : array.row;
  rows = choose_places(rows, row_count, kMostRows);
  columns = choose_places(columns, column_count, layout.most_columns);

  int label_width = 0;
  for (const std::int64_t row : rows) {
    if (array.row != 0) left_ = std::max(left_, text_width(row_label(row)) + 4);
    for (const std::int64_t column : columns) {
      const std::int64_t index = row * array.row + column;
      if (!array.holds(index) && std::ranges::count(layout.wanted, index) == 0) continue;
      Cell& cell = cells_[index] = cell_at(index);
      if (rows.size() == 1) cell.tag.clear();
      if (!cell.tag.empty()) cell_height_ = kTaggedHeight;
      longest_text_ = std::max(longest_text_, columns_of(cell.text));
      for (const auto& [place, text] : cell.own) {
        longest_text_ = std::max(longest_text_, columns_of(text));
      }
      label_width = std::max(label_width, text_width(cell.tag) * 5 / 7 + 8);
      label_width = std::max(label_width, text_width(std::to_string(column)) + 2);
    }
  }
  const std::string widest(std::max(longest_text_, layout.least_characters), '0');
  cell_width_ = std::max({30, label_width, text_width(widest) * 11 / 10 + 8});
  rows_ = Axis(rows, row_count, cell_height_);
  columns_ = Axis(columns, column_count, cell_width_);
}

std::pair<std::int64_t, std::int64_t> Grid::row_and_column(std::int64_t index) const {
  const std::int64_t row = array_->row;
  if (row == 0) return {0, index};
  const std::int64_t column = (index % row + row) % row;
  return {(index - column) / row, column};
}

// A flat array's rows go by their first index, so that a cell's is that plus its column.
std::string Grid::row_label(std::int64_t row) const {
  return array_->has_two_subscripts ? fmt::format("[{}]", row)
                                    : fmt::format("{} +", row * array_->row);
}

std::optional<Point> Grid::top_of(std::int64_t index) const {
  if (!cells_.contains(index)) return std::nullopt;
  const auto [row, column] = row_and_column(index);
  return Point{left_ + columns_.starts.at(column) + cell_width_ / 2, rows_.starts.at(row)};
}

Drawing Grid::draw(Labels labels) const {
  Drawing drawing{.width = width(), .height = height()};
  Drawing badges;
  for (const auto& [index, cell] : cells_) {
    const Point top = top_of(index).value_or(Point{});
    const Point corner = top + Point{-cell_width_ / 2, 0};
    if (array_->is_padding(index)) hatch(drawing, corner, cell_width_, cell_height_);
    (cell.badge.empty() ? drawing : badges)
        .box(corner, cell_width_, cell_height_,
             fmt::format("c {}{}", cell.style, array_->holds(index) ? "" : " out"));
    draw_value(drawing, top + Point{0, cell_height_ == kTaggedHeight ? 26 : 16}, cell);
    drawing.text(corner + Point{3, 11}, cell.tag, "tag");
  }
  for (const auto& [index, cell] : cells_) {
    if (cell.badge.empty()) continue;
    badges.badge(top_of(index).value_or(Point{}) + Point{cell_width_ / 2 - 3, 0}, cell.badge);
  }
  for (const auto& [column, x] : columns_.starts) {
    if (labels == Labels::none || (array_->is_scalar && columns_.starts.size() == 1)) break;
    drawing.text({left_ + x + cell_width_ / 2, labels == Labels::above ? -7 : height() + 13},
                 std::to_string(column), "i");
  }
  for (const auto& [row, y] : rows_.starts) {
    if (array_->row != 0)
      drawing.text({left_ - 4, y + cell_height_ / 2 + 4}, row_label(row), "i r");
  }
  for (const int x : columns_.gaps) drawing.text({left_ + x, height() / 2 + 2}, "…", "m");
  for (const int y : rows_.gaps) drawing.text({left_ + columns_.length / 2, y + 2}, "…", "m");
  drawing.svg += badges.svg;
  return drawing;
}

void hatch(Drawing& drawing, Point corner, int width, int height) {
  drawing.path(fmt::format("M{0} {1}m0 {3}l{2}-{3}M{0} {1}m0 {5}l{4}-{5}M{0} {1}m{2} {5}l{2}-{3}",
                           corner.x, corner.y, width / 2, height / 2, width, height),
               "rule");
}

}  // namespace clinic::report::trace
