#include "report/trace/stepper.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "report/html.hpp"
#include "report/trace/step_table.hpp"
#include "support/text.hpp"

namespace clinic::report::trace {
namespace {

constexpr int kPhoneWidth = 264;  // of a drawing that needs no scrolling on the narrowest phone

// For the script, which labels them in the source: {"9":"reads, writes"}.
std::string lines_json(const Trace& trace, const Step& step) {
  std::map<int, std::set<std::string_view>> acts;
  for (const Touch& touch : step.touches) {
    acts[touch.line].insert(is_atomic(touch.action) ? "atomic"
                            : writes(touch.action)  ? "writes"
                                                    : "reads");
  }
  for (const clinic::trace::Halt& halt : step.halts) {
    for (const sim::Party& party : halt.parties) {
      acts[party.line.number].insert(party.state == sim::ThreadState::running ? "runs" : "waits");
    }
  }
  if (step.halts.empty() && step.end_line != 0) {
    acts[step.end_line].insert(step.end == Step::End::stopped ? "stops" : "waits");
  }
  const auto add_fault = [&](const check::Finding& finding) {
    if (finding.line() && finding.kind != check::Kind::budget) {
      acts.try_emplace(*finding.line(), std::set<std::string_view>{"at fault"});
    }
  };
  if (trace.subject && step.number == trace.telling_step) add_fault(*trace.subject);
  for (const auto& [finding, shown_in] : trace.others) {
    if (shown_in == step.number) add_fault(finding);
  }
  std::string json;
  for (const auto& [line, words] : acts) {
    std::string text;
    for (const std::string_view word : words)
      text += fmt::format("{}{}", text.empty() ? "" : ", ", word);
    json += fmt::format(R"({}"{}":"{}")", json.empty() ? "" : ",", line, text);
  }
  return "{" + json + "}";
}

bool has_fault(const Step& step, const StepPicture& picture) {
  const auto is_marked = [](const Touch& touch) { return touch.mark != Mark::none; };
  return !step.halts.empty() || std::ranges::any_of(step.touches, is_marked) ||
         !picture.faults.empty();
}

// Empty if the steps show all of the finding.
std::string absence_html(const Trace& trace, const clinic::trace::OtherFinding& other) {
  const std::span sites = other.finding.sites;
  std::set<std::int64_t> ids;
  bool has_threads = true;
  for (const check::Site& site : sites.first(std::min<std::size_t>(sites.size(), 2))) {
    if (!site.threads) continue;
    ids.insert(flat_id(trace, site.threads->id));
    has_threads &= std::ranges::count(trace.threads, site.threads->id) != 0;
  }
  if (has_threads && std::ranges::count(trace.steps, other.step, &Step::number) != 0) return "";
  std::string option;
  if (!has_threads) {
    for (const std::int64_t id : ids) {
      option += fmt::format("{}{}", option.empty() ? "--threads " : ",", id);
    }
  } else if (other.step) {
    option = fmt::format("--steps {}", *other.step + 1);
  }
  return fmt::format(R"(<p class="window">These steps leave out a finding. {}.{}</p>)",
                     escape_html(finding_text(other.finding)),
                     option.empty() ? "" : " To draw it, add <code>" + option + "</code>.");
}

std::string limits_html(const Trace& trace) {
  std::string text = window_text(trace);
  if (trace.steps.size() < trace.step_count) {
    text += fmt::format(" Showing steps {} to {} of {}.", trace.steps.front().number + 1,
                        trace.steps.back().number + 1, support::with_commas(trace.step_count));
  }
  std::string html;
  if (!text.empty()) {
    html = fmt::format(R"(<p class="window">This launch is too large to draw whole. {} )"
                       "To choose others, add <code>--threads</code> or <code>--steps</code>.</p>",
                       text);
  }
  for (const auto& other : trace.others) html += absence_html(trace, other);
  return html;
}

std::string legend_html(const Trace& trace, const Step& step) {
  std::string html = R"(<ul class="legend">)";
  for (const auto& [sample, words] : legend_of(trace, {&step, 1})) {
    html +=
        fmt::format(R"(<li><svg class="fig" width="{}" height="{}" aria-hidden="true">{}</svg>{})",
                    LegendEntry::kWidth, LegendEntry::kHeight, sample.svg, words);
  }
  return html + "</ul>";
}

// The script fills `.excerpt` with the step's lines, and `.account` with the followed thread's row.
std::string section_html(const Trace& trace, const Step& step, const StepPicture& picture) {
  std::string html = fmt::format(R"(<section class="step{}" data-lines="{}"><h3>{}</h3>)",
                                 step.number == trace.telling_step ? " telling" : "",
                                 escape_html(lines_json(trace, step)), picture.heading);
  for (const std::string& fault : picture.faults) {
    html += fmt::format(R"(<p class="fault bad">{}</p>)", escape_html(fault));
  }
  html += R"(<ol class="source excerpt"></ol>)";
  html += scrolling_svg(picture.drawing, fmt::format("Step {}", step.number + 1));
  html += R"(<div class="account" role="status"></div>)";
  if (!picture.hidden_arrows.empty()) {
    html += fmt::format(
        R"(<p class="crowded window">{} <span class="help">Follow a thread to see its own.</span></p>)",
        picture.hidden_arrows);
  }
  for (const std::string& note : picture.notes) html += R"(<p class="note">)" + note + "</p>";
  return fmt::format("{}{}<details><summary>This step as a table</summary>{}</details></section>",
                     html, legend_html(trace, step), step_table(trace, step, picture.faults));
}

}  // namespace

std::string stepper_html(const Trace& trace, const Filter& filter) {
  if (trace.steps.empty()) return "";
  std::string buttons;
  std::string sections;
  for (const Step& step : trace.steps) {
    const StepPicture picture = step_picture(trace, step, filter, kPhoneWidth);
    const bool faulty = has_fault(step, picture);
    buttons += fmt::format(R"(<button{1} aria-label="Step {0}{2}">{0}{3}</button>)",
                           step.number + 1, faulty ? R"( class="bad")" : "",
                           faulty ? ", with a fault" : "", faulty ? " !" : "");
    sections += section_html(trace, step, picture);
  }
  std::string options;
  for (const sim::Thread thread : trace.threads) options += "<option>" + thread_text(trace, thread);
  return fmt::format(
      R"(<div id="steps">{}<nav hidden aria-label="Steps"><button id="back">← Back</button>)"
      R"(<button id="next">Next →</button><span id="numbers">{}</span></nav>)"
      R"(<label hidden id="chooser">Follow <select><option>all threads{}</select></label>{})"
      R"(<p class="muted help">A step runs from one barrier or <code>__syncwarp</code> to the next. )"
      "Within it, threads run in any order. Tap or click a thread to follow it, and again to stop. "
      "Keys: ← and → change the step, T follows each thread in turn, and Esc shows all.</p></div>",
      limits_html(trace), buttons, options, sections);
}

}  // namespace clinic::report::trace
