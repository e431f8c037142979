// The pictures of a trace, for its page and for handouts alike.
#pragma once

#include <set>
#include <span>

#include "report/trace/drawing.hpp"
#include "report/trace/words.hpp"

namespace clinic::report::trace {

// The most that a figure should take across, and the least that text wraps to.
inline constexpr int kWidest = 860;
inline constexpr int kNarrowest = 520;

// What a picture keeps to. An empty part keeps everything.
struct Filter {
  std::set<std::string> arrays;
  std::set<std::int64_t> lines;
  std::set<std::int64_t> arrows;  // the threads that have them, by flat id; by default, chosen

  [[nodiscard]] bool keeps(const Array& array) const {
    return arrays.empty() || arrays.contains(array.name);
  }
  [[nodiscard]] bool keeps(int line, const Array& array) const {
    return (lines.empty() || lines.contains(line)) && keeps(array);
  }
};

// The words stand apart from the drawing, so that a page can wrap them.
struct StepPicture {
  std::string heading;
  std::vector<std::string> faults;
  Drawing drawing;
  std::string hidden_arrows;       // how many, if any
  std::vector<std::string> notes;  // on what else the drawing leaves out
};

// The cells that are read, over the threads, over the cells that are written. It has no heading and
// no faults. What belongs to a thread has its place in `Trace::threads` as `data-thread`.
StepPicture step_body(const Trace& trace, const Step& step, const Filter& filter, int least_width);

// The body, over the barrier that ends it.
StepPicture step_picture(const Trace& trace, const Step& step, const Filter& filter,
                         int least_width);

struct LegendEntry {
  static constexpr int kWidth = 24;
  static constexpr int kHeight = 16;
  Drawing sample;
  std::string_view words;
};

// What each mark in these steps means.
std::vector<LegendEntry> legend_of(const Trace& trace, std::span<const Step> steps);

// The pictures of these steps with their words, and then their legend.
Drawing steps_figure(const Trace& trace, std::span<const Step> steps, const Filter& filter);

// Expected beside actual, round the first element that is wrong.
Drawing output_figure(const Trace& trace, const clinic::trace::Output& output);

// A warp's lanes, and the sectors or banks that they touch.
Drawing request_figure(const Trace& trace, const clinic::trace::Request& request);

// Whether a request costs more than its bytes need.
bool is_wasteful(const Trace& trace, const clinic::trace::Request& request);

// Whether the trace's budget finding blames such a request.
bool blames_a_request(const Trace& trace);

}  // namespace clinic::report::trace
