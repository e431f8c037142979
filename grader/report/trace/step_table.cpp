#include "report/trace/step_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/html.hpp"
#include "support/text.hpp"
#include "trace/recorder.hpp"

namespace clinic::report::trace {
namespace {

constexpr std::size_t kMostListed = 6;  // of one line's reads or writes, beside those blamed

// "s[0] = 5 (race)", or for an atomic update "s[0] from 4"
std::string touch_html(const Trace& trace, const Touch& touch) {
  constexpr std::array<std::string_view, 4> kMarks{"", "never written", "race", "not allowed"};
  const Array& array = trace.arrays[touch.array];
  const bool is_update = touch.action == sim::Action::atomic_write;
  const Value shown = is_update ? touch.found : touch.own;
  const std::string value =
      shown.state == Value::State::garbage ? "garbage" : value_text(shown, array);
  std::string html = escape_html(element_text(array, touch.index));
  if (!value.empty()) html += (is_update ? " from " : " = ") + escape_html(value);
  if (touch.count > 1) {
    const char* which = value.empty() ? "" : writes(touch.action) ? "last of " : "first of ";
    html += fmt::format(" ({}{} times)", which, support::with_commas(touch.count));
  }
  if (touch.mark == Mark::none) return html;
  return fmt::format(R"(<b class="bad">{} ({})</b>)", html,
                     kMarks.at(static_cast<std::size_t>(touch.mark)));
}

// Of touches that have one line and one action.
std::string line_html(const Trace& trace, std::span<const Touch* const> touches) {
  constexpr std::array<std::string_view, 4> kVerbs{"reads", "writes", "atomically reads",
                                                   "atomically updates"};
  std::vector<std::string> items;
  for (const Touch* touch : touches) {
    if (items.size() < kMostListed || touch->is_blamed) items.push_back(touch_html(trace, *touch));
  }
  if (items.size() < touches.size()) {
    items.push_back(fmt::format("{} more", touches.size() - items.size()));
  }
  return fmt::format("<li>Line {} {} {}.", touches.front()->line,
                     kVerbs.at(static_cast<std::size_t>(touches.front()->action)),
                     support::listed(items));
}

std::string deeds_html(const Trace& trace, const Step& step, sim::Thread thread) {
  std::vector<std::vector<const Touch*>> lines;  // in the order of their first accesses
  std::size_t count = 0;
  for (const Touch& touch : step.touches) {
    if (touch.thread != thread) continue;
    ++count;
    const auto same = std::ranges::find_if(lines, [&](const auto& line) {
      return line.front()->line == touch.line && line.front()->action == touch.action;
    });
    (same == lines.end() ? lines.emplace_back() : *same).push_back(&touch);
  }
  std::string html = lines.empty() ? "<li>No access to memory." : "";
  for (const auto& line : lines) html += line_html(trace, line);
  if (step.is_cut_short && count >= clinic::trace::Recorder::kMostTouches) {
    html += fmt::format("<li>Only {} of its accesses are recorded.", count);
  }
  for (const clinic::trace::Halt& halt : step.halts) {
    if (const sim::Party* party = halt.party_of(thread)) {
      html += fmt::format(R"(<li><b class="bad">It is {}.</b>)", doing_text(*party));
    }
  }
  return "<ul>" + html + "</ul>";
}

}  // namespace

std::string step_table(const Trace& trace, const Step& step, std::span<const std::string> faults) {
  std::string caption;
  for (const std::string& fault : faults) caption += fmt::format("<p>{}", escape_html(fault));
  for (const auto& [block, halted] : step.halts) {
    std::vector<std::string> parties;
    for (const sim::Party& party : halted) parties.push_back(party_text(trace, party));
    caption += fmt::format("<p>Block {} has {}.", place_text(block, trace.shape.grid),
                           support::listed(parties));
  }
  std::string html = "<table>";
  if (!caption.empty()) html += fmt::format(R"(<caption class="bad">{}</caption>)", caption);
  html += "<thead><tr><th>thread<th>what it does<tbody>";
  for (const sim::Thread thread : trace.threads) {
    html += fmt::format(R"(<tr><th scope="row">{}<td>{})", thread_text(trace, thread),
                        deeds_html(trace, step, thread));
  }
  return html + "</table>";
}

}  // namespace clinic::report::trace
