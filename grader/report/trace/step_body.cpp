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

  StepPicture draw(int least_width) && {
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
    if (!step_.halts.empty()) draw_halt(step_.halts.front());
    return {.drawing = std::move(drawing_), .hidden_arrows = hidden_arrows(), .notes = notes()};
  }

 private:
  [[nodiscard]] std::string hidden_arrows() const {
    if (hidden_arrows_ == 0) return "";
    return fmt::format("{} of {} {} hidden.", hidden_arrows_, support::counted(arrows_, "arrow"),
                       hidden_arrows_ == 1 ? "is" : "are");
  }

  [[nodiscard]] std::vector<std::string> notes() const {
    std::vector<std::string> notes;
    if (has_hidden_cells_ || step_.is_cut_short) {
      notes.emplace_back("These threads also touch cells that are not drawn.");
    }
    if (reads_.has_changing_cell()) {
      notes.emplace_back("Where a cell has a list, its reads found different values.");
    }
    if (step_.halts.size() > 1) {
      notes.push_back(fmt::format("The bars are those of block {}. Other blocks halt too.",
                                  place_text(step_.halts.front().block, trace_.shape.grid)));
    }
    if (!step_.halts.empty() && step_.halts.front().parties.size() > kMostParties) {
      notes.push_back(fmt::format("Only {} of {} bars are drawn.", kMostParties,
                                  step_.halts.front().parties.size()));
    }
    return notes;
  }

  // `part` as a whole is dimmed while another thread is followed.
  void add_to_thread(Drawing& layer, sim::Thread thread, const Drawing& part) const {
    if (part.svg.empty()) return;
    layer.svg += fmt::format("<g class=\"thread {}\" data-thread=\"{}\">{}</g>\n",
                             colour_of(trace_, thread), place_of(trace_, thread), part.svg);
  }

  // A finger needs more room than the node takes.
  void draw_node(Drawing& part, sim::Thread thread, Point top, bool is_busy) const {
    const Point corner = top + Point{-row_.node_width / 2, 0};
    part.box(corner + Point{-2, -10}, row_.node_width + 4, kNodeHeight + 20, "");
    part.box(corner, row_.node_width, kNodeHeight, is_busy ? "node t on" : "node c",
             kNodeHeight / 2);
    part.text(top + Point{0, 15}, place_text(thread.rank, trace_.shape.block), is_busy ? "b" : "m");
  }

  [[nodiscard]] bool has_rows() const { return reads_.has_rows() || writes_.has_rows(); }

  // Where all the arrows would be a tangle, only the telling threads keep theirs bold.
  [[nodiscard]] bool has_bold_arrows(sim::Thread thread) const {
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

  void draw_arrows(const Tier& tier, Point tier_at, sim::Thread thread, Point node, Drawing& part) {
    std::map<std::pair<std::size_t, std::int64_t>, const Touch*> by_element;
    for (const Touch* touch : tier.touches()) {
      if (touch->thread != thread) continue;
      const Touch*& kept = by_element[{touch->array, touch->index}];
      if (kept == nullptr ||
          std::pair(touch->is_blamed, touch->mark) > std::pair(kept->is_blamed, kept->mark)) {
        kept = touch;
      }
    }
    const bool is_bold = has_bold_arrows(thread);
    Drawing blamed;
    for (const auto& [element, touch] : by_element) {
      const std::optional<Point> anchor = tier.anchor(*touch);
      has_hidden_cells_ |= !anchor;
      if (!anchor) continue;
      const bool is_spare =
          !is_bold && (!filter_.arrows.empty() || (has_rows() && !touch->is_blamed));
      ++arrows_;
      hidden_arrows_ += is_spare ? 1 : 0;
      std::string style = is_atomic(touch->action) ? "atomic" : "";
      if (touch->mark != Mark::none) style += touch->is_blamed ? " x first" : " x";
      if (is_spare) {
        style += " spare";
      } else if (!is_bold && !touch->is_blamed) {
        style += " faint";
      }
      Drawing& layer = touch->is_blamed ? blamed : part;
      if (writes(touch->action)) {
        layer.arrow(node + Point{0, kNodeHeight}, tier_at + *anchor + Point{0, -2}, style);
      } else {
        layer.arrow(tier_at + *anchor, node + Point{0, -2}, style);
      }
    }
    add_to_thread(blamed_, thread, blamed);
  }

  void draw_thread(std::size_t place) {
    const sim::Thread thread = trace_.threads[place];
    const Point node = row_at_ + Point{row_.middles[place], kPadding};
    const auto is_busy = [&](const Tier& tier) {
      return std::ranges::count(tier.touches(), thread, &Touch::thread) != 0;
    };
    Drawing part;
    draw_arrows(reads_, reads_at_, thread, node, part);
    draw_arrows(writes_, writes_at_, thread, node, part);
    draw_node(part, thread, node, is_busy(reads_) || is_busy(writes_));
    add_to_thread(drawing_, thread, part);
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
        const sim::Thread thread = trace_.threads[i];
        if (halt.party_of(thread) != &party) continue;
        Drawing part;
        draw_node(part, thread, {left + row_.middles[i], y - kNodeHeight - 1}, true);
        add_to_thread(drawing_, thread, part);
      }
      const std::string words = party_text(trace_, party);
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
  std::size_t arrows_ = 0;
  std::size_t hidden_arrows_ = 0;
  bool has_hidden_cells_ = false;
};

}  // namespace

StepPicture step_body(const Trace& trace, const Step& step, const Filter& filter, int least_width) {
  const bool is_idle = std::ranges::none_of(step.touches, [&](const Touch& touch) {
    return filter.keeps(touch.line, trace.arrays[touch.array]);
  });
  if (is_idle && step.halts.empty() && !left_wrong(trace, step)) return {};
  return StepBody(trace, step, filter).draw(least_width);
}

}  // namespace clinic::report::trace
