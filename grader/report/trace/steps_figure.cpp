#include <fmt/core.h>

#include <algorithm>

#include "report/trace/tier.hpp"

namespace clinic::report::trace {
namespace {

std::string heading_of(const Trace& trace, const Step& step, const Filter& filter) {
  std::set<std::int64_t> lines;
  for (const Touch& touch : step.touches) {
    if (filter.keeps(touch.line, trace.arrays[touch.array])) lines.insert(touch.line);
  }
  const bool is_all = window_text(trace).empty() && step.touches.empty();
  const std::string what = lines.empty()
                               ? (is_all ? "no access to memory" : "no access to draw")
                               : fmt::format("{} {}", lines.size() == 1 ? "line" : "lines",
                                             ranges_text(std::vector(lines.begin(), lines.end())));
  return fmt::format("Step {} of {}: {}", step.number + 1, trace.step_count, what);
}

// A broken budget belongs to no one step.
std::string subject_text(const Trace& trace, const Step& step) {
  if (const auto wrong = left_wrong(trace, step)) {
    const std::string element = element_text(trace.arrays[wrong->first], wrong->second);
    return trace.subject && trace.subject->sites.front().action
               ? fmt::format("The last write to {} leaves it wrong", element)
               : fmt::format("No thread {} writes {}", trace.host ? "of this launch" : "ever",
                             element);
  }
  if (!trace.subject || step.number != trace.telling_step) return "";
  const check::Finding& finding = *trace.subject;
  return finding.line() && finding.kind != check::Kind::budget ? finding_text(finding) : "";
}

std::vector<std::string> faults_of(const Trace& trace, const Step& step, const Filter& filter) {
  std::vector<std::string> faults{subject_text(trace, step)};
  std::erase(faults, "");
  for (const auto& [finding, shown_in] : trace.others) {
    const Array named{.name = finding.element ? finding.element->variable.name : ""};
    if (shown_in == step.number && filter.keeps(finding.line().value_or(0), named)) {
      faults.push_back(finding_text(finding));
    }
  }
  return faults;
}

std::string end_text(const Step& step) {
  const std::string line = step.end_line == 0 ? "" : fmt::format(", line {}", step.end_line);
  switch (step.end) {
    case Step::End::barrier: return "barrier" + line;
    case Step::End::warp_sync: return "__syncwarp" + line;
    case Step::End::stopped: return "the kernel is stopped" + line;
    default: return "the kernel ends";
  }
}

Drawing ending(const Step& step, int least_width) {
  const std::string words = end_text(step);
  const int width = std::max(least_width, text_width(words) + 48);
  Drawing bar{.width = width, .height = 30};
  const int side = (width - text_width(words)) / 2 - 12;
  bar.path(fmt::format("M0 14h{0}M{1} 14h-{0}", side, width),
           step.end == Step::End::barrier     ? "first"
           : step.end == Step::End::warp_sync ? "first out"
                                              : "rule");
  bar.text({width / 2, 18}, words, step.end == Step::End::kernel ? "m" : "b");
  return bar;
}

Drawing in_rows(std::span<const LegendEntry> legend, int width) {
  Drawing drawing;
  Point next;
  for (const auto& [sample, words] : legend) {
    const int needed = LegendEntry::kWidth + 6 + text_width(words) * 6 / 7;
    if (next.x > 0 && next.x + needed > width) next = {0, next.y + 20};
    drawing.place(sample, next);
    drawing.text(next + Point{LegendEntry::kWidth + 4, 12}, words, "i l");
    drawing.width = std::max(drawing.width, next.x + needed);
    drawing.height = next.y + 18;
    next.x += needed + 10;
  }
  return drawing;
}

}  // namespace

std::vector<LegendEntry> legend_of(const Trace& trace, std::span<const Step> steps) {
  std::set<Mark> marks;
  bool has_atomic = false;
  bool has_garbage = false;
  bool has_padding = false;
  bool has_rows = false;
  for (const Step& step : steps) {
    for (const Touch& touch : step.touches) {
      marks.insert(touch.mark);
      has_atomic |= is_atomic(touch.action);
      has_garbage |= trace.arrays[touch.array].starts_unwritten;
      has_rows |= trace.arrays[touch.array].row != 0;
      has_padding |= !trace.arrays[touch.array].padding.empty();
    }
  }
  std::vector<LegendEntry> legend;
  const auto add = [&](std::string_view words) -> Drawing& {
    return legend.emplace_back(LegendEntry{.words = words}).sample;
  };
  const auto add_cell = [&](std::string_view words) -> Drawing& {
    add(words).box({4, 0}, 20, LegendEntry::kHeight, "c");
    return legend.back().sample;
  };
  constexpr std::string_view kArrow = "M0 8h22m-5-3l5 3-5 3";
  if (!marks.empty()) add("a read or a write").path(kArrow, "");
  if (has_atomic) add("an atomic").path(kArrow, "atomic");
  for (const auto& [mark, words] : {std::pair{Mark::race, "a race"},
                                    {Mark::stray, "an access that is not allowed"},
                                    {Mark::unwritten, "used, but never written"}}) {
    if (marks.contains(mark)) add(words).badge({16, 8}, glyph_of(mark));
  }
  if (has_garbage) add_cell("garbage").text({14, 12}, "?", "m");
  if (!marks.empty() && !window_text(trace).empty()) {
    add_cell("written by a thread that is not drawn");
  }
  if (has_rows) add("touched by thread 1; with +, by others too").text({12, 12}, "t1", "tag");
  if (has_padding) hatch(add_cell("padding"), {4, 0}, 20, LegendEntry::kHeight);
  return legend;
}

StepPicture step_picture(const Trace& trace, const Step& step, const Filter& filter,
                         int least_width) {
  StepPicture picture = step_body(trace, step, filter, least_width);
  picture.heading = heading_of(trace, step, filter);
  picture.faults = faults_of(trace, step, filter);
  if (step.halts.empty()) {
    picture.drawing.add_below(ending(step, std::max(picture.drawing.width, least_width)));
  }
  return picture;
}

Drawing steps_figure(const Trace& trace, std::span<const Step> steps, const Filter& filter) {
  int width = kNarrowest;
  for (const Step& step : steps) {
    width = std::max(width, step_body(trace, step, filter, 0).drawing.width);
  }
  Drawing figure;
  for (const Step& step : steps) {
    const StepPicture picture = step_picture(trace, step, filter, width);
    figure.add_line(picture.heading, "b", width);
    for (const std::string& fault : picture.faults) figure.add_line(fault, "e", width * 9 / 10);
    figure.height += 4;
    figure.add_below(picture.drawing);
    const int bottom = figure.height;
    if (!picture.hidden_arrows.empty()) figure.add_line(picture.hidden_arrows, "i", width);
    for (const std::string& note : picture.notes) figure.add_line(note, "i", width);
    if (figure.height > bottom) figure.height += 6;
  }
  figure.width = std::max(figure.width, width);
  figure.add_below(in_rows(legend_of(trace, steps), figure.width));
  return figure;
}

}  // namespace clinic::report::trace
