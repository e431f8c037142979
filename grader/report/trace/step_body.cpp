#include <fmt/core.h>

#include <algorithm>

#include "report/trace/tier.hpp"
#include "support/text.hpp"

namespace clinic::report::trace {
namespace {

using sim::kWarpSize;

constexpr int kNodeHeight = 22;
constexpr int kPadding = 6;  // round the threads of a block
constexpr int kRowHeight = kNodeHeight + 2 * kPadding;
constexpr int kArrowRoom = 58;
constexpr int kGutter = 52;  // for "reads", "threads" and "writes"
constexpr std::size_t kMostArrows = 48;
constexpr std::size_t kMostParties = 4;

// "at the barrier on line 9"
std::string doing_text(const sim::Party& party) {
  using State = sim::ThreadState;
  std::string text = party.state == State::running      ? "still running"
                     : party.state == State::at_barrier ? "at the barrier"
                                                        : "in the warp-wide call";
  if (party.line) text += fmt::format(" on line {}", static_cast<int>(party.line.number));
  if (party.outer_line && party.outer_line != party.line) {
    text += fmt::format(", called from line {}", static_cast<int>(party.outer_line.number));
  }
  return text;
}

// The threads, in a box for each warp of each block.
struct ThreadRow {
  explicit ThreadRow(const Trace& trace) {
    const sim::Shape& shape = trace.shape;
    for (const sim::Thread thread : trace.threads) {
      node_width = std::max(node_width, text_width(place_text(thread.rank, shape.block)) + 12);
    }
    const int pitch = node_width + (trace.threads.size() > 8 ? 4 : 12);
    for (auto first = trace.threads.begin(); first != trace.threads.end();) {
      const auto end = std::find_if(first, trace.threads.end(), [&](sim::Thread thread) {
        return thread.block != first->block || thread.rank / kWarpSize != first->rank / kWarpSize;
      });
      const int left = drawing.width == 0 ? 0 : drawing.width + 10;
      const std::string block = "block " + place_text(first->block, shape.grid);
      const bool has_warps = shape.block.count() > kWarpSize;
      drawing.text({left + kPadding, has_warps ? 15 : 21}, block, "i l");
      if (has_warps) {
        drawing.text({left + kPadding, 27}, fmt::format("warp {}", first->rank / kWarpSize), "i l");
      }
      int x = left + text_width(block) * 6 / 7 + 2 * kPadding;
      for (auto thread = first; thread != end; ++thread) {
        if (thread != first && thread->rank != (thread - 1)->rank + 1) {
          drawing.text({x + 4, 19}, "…", "m");
          x += 18;
        }
        middles.push_back(x + node_width / 2);
        x += pitch;
      }
      drawing.width = middles.back() + node_width / 2 + kPadding;
      drawing.box({left, 0}, drawing.width - left, kRowHeight, "block", 8);
      first = end;
    }
    drawing.height = kRowHeight;
  }

  Drawing drawing;           // without the threads themselves
  std::vector<int> middles;  // as Trace::threads
  int node_width = 26;
};

class StepBody {
 public:
  StepBody(const Trace& trace, const Step& step, const Filter& filter)
      : trace_(trace),
        step_(step),
        filter_(filter),
        reads_(trace, step, Tier::Side::reads, filter),
        writes_(trace, step, Tier::Side::writes, filter),
        row_(trace) {}

  Drawing draw(int least_width) && {
    const int width = std::max({reads_.drawing().width, writes_.drawing().width, row_.drawing.width,
                                least_width - kGutter});
    const auto add = [&](const Drawing& part, int room, std::string_view label, int label_y) {
      const Point corner{kGutter + (width - part.width) / 2, drawing_.height + room};
      drawing_.place(part, corner);
      drawing_.text({0, corner.y + label_y}, label, "i l");
      return corner;
    };
    const int room =
        kArrowRoom + (std::max(reads_.drawing().width, writes_.drawing().width) > 600 ? 16 : 0);
    if (!reads_.empty()) {
      reads_at_ = add(reads_.drawing(), 0, "read", reads_.drawing().height - 8);
    }
    // The threads themselves are centred, where there is room, rather than their box.
    row_.drawing.width +=
        std::min(row_.middles.front() - row_.node_width / 2 - kPadding, width - row_.drawing.width);
    row_at_ = add(row_.drawing, reads_.empty() ? 6 : room - kPadding, "threads", 21);
    if (!writes_.touches().empty()) {
      writes_at_ = add(writes_.drawing(), room - kPadding, "written", 16);
    } else if (!writes_.empty()) {
      add(writes_.drawing(), 20, "memory", 16);
    }
    drawing_.width = kGutter + width;
    for (std::size_t i = 0; i < trace_.threads.size(); ++i) draw_thread(i);
    drawing_.svg += blamed_.svg;
    if (step_.halt) draw_halt(*step_.halt);
    if (has_hidden_cells_ || step_.is_cut_short) {
      drawing_.height += 4;
      drawing_.add_line("These threads also touch cells that are not drawn.", "i", kWidest);
    }
    return std::move(drawing_);
  }

 private:
  [[nodiscard]] bool has_rows() const { return reads_.has_rows() || writes_.has_rows(); }

  // Where all the arrows would be a tangle, only the telling threads keep theirs bold.
  [[nodiscard]] bool is_followed(sim::Thread thread) const {
    if (!filter_.arrows.empty()) return filter_.arrows.contains(flat_id(trace_, thread));
    const std::size_t arrows = reads_.touches().size() + writes_.touches().size();
    if (arrows <= (has_rows() ? kMostArrows / 4 : kMostArrows)) return true;
    if (!trace_.subject || std::ranges::count(trace_.threads, trace_.blamed()) == 0) {
      return thread == trace_.threads.front();
    }
    // Arrows into rows cross other cells, whose tags say as much.
    if (has_rows()) {
      return thread == trace_.blamed() && std::ranges::none_of(step_.touches, &Touch::is_blamed);
    }
    return thread == trace_.blamed() || thread == trace_.counterpart();
  }

  void draw_arrows(const Tier& tier, Point tier_at, sim::Thread thread, Point node) {
    std::map<std::pair<std::size_t, std::int64_t>, const Touch*> by_element;
    for (const Touch* touch : tier.touches()) {
      if (touch->thread != thread) continue;
      const Touch*& kept = by_element[{touch->array, touch->index}];
      if (kept == nullptr ||
          std::pair(touch->is_blamed, touch->mark) > std::pair(kept->is_blamed, kept->mark)) {
        kept = touch;
      }
    }
    const bool followed = is_followed(thread);
    for (const auto& [element, touch] : by_element) {
      const std::optional<Point> anchor = tier.anchor(*touch);
      has_hidden_cells_ |= !anchor;
      if (!anchor || (!followed && !filter_.arrows.empty())) continue;
      std::string style = is_atomic(touch->action) ? "atomic" : "";
      if (touch->mark != Mark::none) style += touch->is_blamed ? " x first" : " x";
      if (!followed && !touch->is_blamed) style += has_rows() ? " spare" : " faint";
      Drawing& layer = touch->is_blamed ? blamed_ : drawing_;
      if (writes(touch->action)) {
        layer.arrow(node + Point{0, kNodeHeight}, tier_at + *anchor + Point{0, -2}, style);
      } else {
        layer.arrow(tier_at + *anchor, node + Point{0, -2}, style);
      }
    }
  }

  void draw_thread(std::size_t place) {
    const sim::Thread thread = trace_.threads[place];
    const Point node = row_at_ + Point{row_.middles[place], kPadding};
    const auto is_busy = [&](const Tier& tier) {
      return std::ranges::count(tier.touches(), thread, &Touch::thread) != 0;
    };
    const bool busy = is_busy(reads_) || is_busy(writes_);
    drawing_.svg += fmt::format(R"(<g class="thread {}">)", colour_of(trace_, thread));
    draw_arrows(reads_, reads_at_, thread, node);
    draw_arrows(writes_, writes_at_, thread, node);
    drawing_.box(node + Point{-row_.node_width / 2, 0}, row_.node_width, kNodeHeight,
                 busy ? "t on" : "c", kNodeHeight / 2);
    drawing_.text(node + Point{0, 15}, place_text(thread.rank, trace_.shape.block),
                  busy ? "b" : "m");
    drawing_.svg += "</g>\n";
  }

  // A line for each place where threads have come to a stand, with those threads on it.
  void draw_halt(const clinic::trace::Halt& halt) {
    const int left = row_at_.x;
    const int right = left + row_.middles.back() + row_.node_width;
    for (const sim::Party& party :
         std::span(halt.parties).first(std::min(halt.parties.size(), kMostParties))) {
      const int y = drawing_.height + 28;
      drawing_.path(fmt::format("M{} {}H{}", left, y, right), "x first");
      for (std::size_t i = 0; i < trace_.threads.size(); ++i) {
        const auto [block, rank] = trace_.threads[i];
        if (block != halt.block ||
            !sim::has_lane(party.lanes.at(rank / kWarpSize), rank % kWarpSize)) {
          continue;
        }
        const Point node{left + row_.middles[i], y - kNodeHeight - 1};
        drawing_.box(node + Point{-row_.node_width / 2, 0}, row_.node_width, kNodeHeight,
                     "t on " + colour_of(trace_, trace_.threads[i]), kNodeHeight / 2);
        drawing_.text(node + Point{0, 15}, place_text(rank, trace_.shape.block), "b");
      }
      const std::string words = fmt::format(
          "{} {}",
          party.threads == 1 ? "thread " + place_text(party.first.rank, trace_.shape.block)
                             : support::counted(party.threads, "thread"),
          doing_text(party));
      drawing_.text({left, y + 16}, words, "e l");
      drawing_.width = std::max(drawing_.width, left + text_width(words) * 15 / 14);
      drawing_.height = y + 26;
    }
  }

  const Trace& trace_;
  const Step& step_;
  const Filter& filter_;
  Tier reads_;
  Tier writes_;
  ThreadRow row_;
  Point reads_at_;
  Point writes_at_;
  Point row_at_;
  Drawing drawing_;
  Drawing blamed_;  // arrows that lie over all others
  bool has_hidden_cells_ = false;
};

}  // namespace

Drawing step_body(const Trace& trace, const Step& step, const Filter& filter, int least_width) {
  const bool is_idle = std::ranges::none_of(step.touches, [&](const Touch& touch) {
    return filter.keeps(touch.line, trace.arrays[touch.array]);
  });
  if (is_idle && !step.halt && !left_wrong(trace, step)) return {};
  return StepBody(trace, step, filter).draw(least_width);
}

}  // namespace clinic::report::trace
