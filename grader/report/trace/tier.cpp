#include "report/trace/tier.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/wording/wording.hpp"
#include "support/text.hpp"

namespace clinic::report::trace {
namespace {

constexpr int kColours = 6;
constexpr int kBetween = 26;
constexpr int kHeading = 36;  // a name over the columns' numbers
constexpr std::size_t kMostColumns = 24;
constexpr std::size_t kFewElements = 16;

std::string memory_text(const Trace& trace, const Array& array) {
  if (array.block) return "shared, block " + place_text(*array.block, trace.shape.grid);
  const std::string_view memory = name_of(array.space);
  return std::string(memory.substr(0, memory.find(' ')));
}

// The different values that these reads found, in order.
std::vector<std::string> values_read(std::span<const Touch* const> reads, const Array& array) {
  std::vector<std::string> values;
  for (const Touch* read : reads) {
    std::string value = value_text(read->value, array);
    if (std::ranges::count(values, value) == 0) values.push_back(std::move(value));
  }
  return values;
}

// "0, 1", or "1024, …" where a list would widen every cell of the array
std::string reads_text(std::span<const Touch* const> reads, const Array& array) {
  constexpr std::size_t kLongest = 6;
  const std::vector<std::string> values = values_read(reads, array);
  if (values.size() == 1) return values[0];
  const std::string pair = values[0] + ", " + values[1];
  return values.size() == 2 && pair.size() <= kLongest ? pair : values[0] + ", …";
}

}  // namespace

std::string colour_of(const Trace& trace, sim::Thread thread) {
  return fmt::format("k{}", place_of(trace, thread) % kColours);
}

std::string_view glyph_of(Mark mark) {
  constexpr std::array<std::string_view, 4> kGlyphs{"", "?", "!", "×"};
  return kGlyphs.at(static_cast<std::size_t>(mark));
}

Tier::Tier(const Trace& trace, const Step& step, Side side, const Filter& filter)
    : trace_(trace), step_(step), side_(side) {
  std::map<std::size_t, std::pair<double, double>> pulls;  // the sum of threads' places; how many
  for (const Touch& touch : step.touches) {
    if (writes(touch.action) != (side == Side::writes)) continue;
    if (!filter.keeps(touch.line, trace.arrays[touch.array])) continue;
    touches_.push_back(&touch);
    pulls[touch.array].first += touch.thread.block;
    ++pulls[touch.array].second;
  }
  if (side == Side::writes) left_wrong_ = left_wrong(trace, step);
  if (left_wrong_ && filter.keeps(trace.arrays[left_wrong_->first])) {
    pulls.try_emplace(left_wrong_->first, 0, 1);
  }

  // Each array goes near the blocks that touch it, so that few arrows cross.
  std::vector<std::size_t> arrays;
  for (const auto& [array, pull] : pulls) arrays.push_back(array);
  std::ranges::stable_sort(
      arrays, {}, [&](std::size_t array) { return pulls[array].first / pulls[array].second; });
  for (std::size_t columns = kMostColumns; columns >= 3; --columns) {
    lay_out(arrays, columns);
    if (drawing_.width <= kWidest) break;
  }
}

void Tier::lay_out(std::span<const std::size_t> arrays, std::size_t most_columns) {
  parts_.clear();
  drawing_ = {};
  int tallest = 0;
  for (const std::size_t array : arrays) {
    const std::vector<std::int64_t> elements = wanted(array);
    const Grid grid(trace_.arrays[array], {elements, most_columns}, [&](std::int64_t index) {
      Grid::Cell drawn = cell(array, index);
      if (left_wrong_ == std::pair(array, index)) {
        drawn.style = "x";
        drawn.badge = "≠";
      }
      return drawn;
    });
    tallest = std::max(tallest, grid.height());
    parts_.push_back({array, grid});
  }
  int x = 0;
  for (auto& [number, grid, corner] : parts_) {
    const Array& array = trace_.arrays[number];
    std::string memory = memory_text(trace_, array);
    const auto misses = [&, number = number](const Touch* touch) {
      return touch->array == number && !array.holds(touch->index);
    };
    if (array.space != check::Space::none && std::ranges::any_of(touches_, misses)) {
      memory += ", " + support::counted(array.count, "element");
    }
    const int name_width = text_width(array.name) * 8 / 7 + 6;
    const int heading_width = name_width + text_width(memory) * 6 / 7;
    const int width = std::max(grid.width(), heading_width);
    const bool above = side_ == Side::reads;
    corner = {x + (width - grid.width()) / 2, above ? kHeading + tallest - grid.height() : 0};
    drawing_.place(grid.draw(above ? Grid::Labels::above : Grid::Labels::below), corner);
    const Point heading{x + (width - heading_width) / 2 + name_width,
                        above ? corner.y - 23 : grid.height() + 30};
    drawing_.text(heading + Point{-6, 0}, array.name, "b r");
    drawing_.text(heading, memory, "i l");
    drawing_.width = x + width;
    drawing_.height = kHeading + tallest;
    x += width + kBetween;
  }
}

// Every thread's first element comes before any thread's second.
std::vector<std::int64_t> Tier::wanted(std::size_t array) const {
  std::vector<std::pair<int, std::int64_t>> ranked;
  std::map<std::int64_t, int> turns;
  for (const Touch* touch : touches_) {
    if (touch->array != array) continue;
    const int turn = ++turns[flat_id(trace_, touch->thread)];
    ranked.emplace_back(touch->is_blamed ? -1 : turn, touch->index);
  }
  if (left_wrong_ && left_wrong_->first == array) ranked.emplace_back(-1, left_wrong_->second);
  std::ranges::sort(ranked);
  std::vector<std::int64_t> elements;
  for (const auto& [turn, index] : ranked) elements.push_back(index);

  // Where they are few, the same cells stand in every step, above and below the threads.
  std::set<std::int64_t> ever;
  for (const Step& step : trace_.steps) {
    for (const Touch& touch : step.touches) {
      if (touch.array == array && touch.mark != Mark::stray && ever.size() <= kFewElements) {
        ever.insert(touch.index);
      }
    }
  }
  if (ever.size() <= kFewElements) elements.insert(elements.end(), ever.begin(), ever.end());
  return elements;
}

Value Tier::value_before(std::size_t array, std::int64_t index) const {
  const Array& held = trace_.arrays[array];
  const std::uint32_t until = step_.number + (side_ == Side::writes ? 1 : 0);
  if (!held.holds(index) ||
      (!held.first_unseen_write.empty() && held.first_unseen_write[index] < until)) {
    return {};
  }
  const Touch* last = nullptr;
  for (const Step& step : trace_.steps) {
    if (step.number >= until) break;
    for (const Touch& touch : step.touches) {
      if (touch.array == array && touch.index == index && writes(touch.action) &&
          touch.mark != Mark::stray && (last == nullptr || touch.time > last->time)) {
        last = &touch;
      }
    }
  }
  if (last != nullptr) return last->value;
  if (held.starts_as_garbage(index)) return {Value::State::garbage};
  if (held.start.empty() || !held.type) return {};
  return {Value::State::known, held.type->number(&held.start[index * held.element_size])};
}

// In the simulator's order.
std::vector<const Touch*> Tier::touches_of(std::size_t array, std::int64_t index) const {
  std::vector<const Touch*> touches;
  std::ranges::copy_if(touches_, std::back_inserter(touches), [&](const Touch* touch) {
    return touch->array == array && touch->index == index;
  });
  std::ranges::sort(touches, {}, &Touch::time);
  return touches;
}

Grid::Cell Tier::cell(std::size_t array, std::int64_t index) const {
  const Array& held = trace_.arrays[array];
  const std::vector<const Touch*> touches = touches_of(array, index);
  if (touches.empty()) {
    return {held.is_padding(index) ? "" : value_text(value_before(array, index), held)};
  }
  const bool is_read = side_ == Side::reads;
  const Touch& telling = is_read ? *touches.front() : *touches.back();
  Mark mark = Mark::none;
  std::map<std::size_t, std::vector<const Touch*>> by_place;
  for (const Touch* touch : touches) {
    mark = std::max(mark, touch->mark);
    by_place[place_of(trace_, touch->thread)].push_back(touch);
  }
  const bool is_one_threads = by_place.size() == 1;
  Grid::Cell cell{is_read ? reads_text(touches, held) : value_text(telling.value, held),
                  mark != Mark::none ? "x"
                  : is_one_threads   ? "on " + colour_of(trace_, telling.thread)
                                     : "on",
                  std::string(glyph_of(mark)),
                  fmt::format("t{}{}", place_text(telling.thread.rank, trace_.shape.block),
                              is_one_threads ? "" : "+")};
  for (const auto& [place, own] : by_place) {
    const std::string text = is_read ? reads_text(own, held) : value_text(own.back()->own, held);
    if (!text.empty() && text != cell.text) cell.own[place] = text;
  }
  return cell;
}

bool Tier::has_changing_cell() const {
  return std::ranges::any_of(touches_, [&](const Touch* touch) {
    return anchor(*touch) &&
           values_read(touches_of(touch->array, touch->index), trace_.arrays[touch->array]).size() >
               1;
  });
}

bool Tier::has_rows() const {
  return std::ranges::any_of(parts_, [](const Part& part) { return part.grid.has_rows(); });
}

std::optional<Point> Tier::anchor(const Touch& touch) const {
  const Part& part = *std::ranges::find(parts_, touch.array, &Part::array);
  const std::optional<Point> top = part.grid.top_of(touch.index);
  if (!top) return std::nullopt;
  // Between two rows an arrow would belong to either, so it reaches into its cell.
  const int inset = part.grid.has_rows() ? 6 : 0;
  return part.corner + *top +
         Point{2 * inset, side_ == Side::reads ? part.grid.cell_height() - inset : inset * 2};
}

}  // namespace clinic::report::trace
