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

// The cells that are read, over the threads, over the cells that are written.
Drawing step_body(const Trace& trace, const Step& step, const Filter& filter, int least_width);

// The bodies of these steps, each under its heading and over the barrier that ends it, and then
// a legend of their marks.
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
