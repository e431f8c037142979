#include "report/trace/page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/html.hpp"
#include "report/trace/history_table.hpp"
#include "report/trace/stepper.hpp"
#include "support/text.hpp"

namespace clinic::embedded {
extern const std::string_view figure_css;
extern const std::string_view trace_css;
extern const std::string_view trace_js;
}  // namespace clinic::embedded

namespace clinic::report::trace {
namespace {

constexpr std::size_t kMostRequests = 12;

// Why this is not the smallest launch that fails, or how to get one that shows more.
std::string drawback_html(const Trace& trace) {
  using clinic::trace::Drawback;
  const Drawback drawback = trace.fuller_case.empty() ? trace.of_smallest : trace.drawback();
  if (drawback == Drawback::none) return "";
  const char* words = drawback == Drawback::no_access ? "has no access to draw"
                                                      : "gets the right output despite its race";
  if (trace.fuller_case.empty()) {
    return fmt::format(R"(<p class="muted">The smallest launch that fails {}.</p>)", words);
  }
  return fmt::format(
      R"(<p class="window">This launch {}. To see more, use <code>--case {}</code>.</p>)", words,
      escape_html(trace.fuller_case));
}

std::string header_html(const grade::Result& result, const Trace& trace) {
  const bool fails = !trace.findings.empty();
  const char* noun = trace.host ? "call" : "launch";
  const std::string which =
      result.only_case ? fmt::format("This {} {}", noun, fails ? "fails" : "passes")
      : trace.of_smallest != clinic::trace::Drawback::none ? "A launch that fails"
      : fails ? fmt::format("The smallest {} that fails", noun)
              : fmt::format("Every {} passes; this is {}", noun,
                            trace.host ? "one of them" : "a small one");
  std::string html = fmt::format(
      R"(<h1>{}</h1><p><b class="{}">{}:</b> <code>{}</code> )"
      R"(<span class="muted">· case <span id="case">{}</span> · seed {} · on the simulator</span></p>)",
      escape_html(result.lab), fails ? "bad" : "good", which, escape_html(case_text(trace)),
      escape_html(trace.case_id), result.seed);
  html += drawback_html(trace);
  for (const check::Finding& finding : trace.findings) {
    html += finding_html(finding, finding.line() ? fmt::format("Line {}: ", *finding.line()) : "");
  }
  return html;
}

std::string requests_html(const Trace& trace) {
  std::vector<clinic::trace::Request> requests = trace.requests;
  std::stable_partition(requests.begin(), requests.end(),
                        [&](const auto& one) { return is_wasteful(trace, one); });
  requests.resize(std::min(requests.size(), kMostRequests));
  if (requests.empty()) return "";
  std::string html = fmt::format(
      "<details{}><summary><h2>What one warp asks of memory</h2></summary>"
      R"(<p class="muted">The costliest request from each line to each array.</p>)",
      blames_a_request(trace) ? " open" : "");
  for (const auto& request : requests) {
    const int line = request.by.line.number;
    html +=
        fmt::format(R"(<div data-lines='{{"{}":"{}"}}'><ol class="source excerpt"></ol>{}</div>)",
                    line, writes(request.action) ? "writes" : "reads",
                    scrolling_svg(request_figure(trace, request),
                                  fmt::format("A warp's request on line {}", line)));
  }
  return html + "</details>";
}

std::string outputs_html(const Trace& trace) {
  std::string html = "<h2>Expected and actual output</h2>";
  if (trace.outputs.empty()) {
    html += trace.host ? "<p>The function did not return, so it left no output.</p>"
                       : "<p>The kernel was stopped, so it left no output.</p>";
  }
  for (const clinic::trace::Output& output : trace.outputs) {
    html += scrolling_svg(output_figure(trace, output),
                          fmt::format("{}: {} wrong", trace.arrays[output.array].name,
                                      support::counted(output.wrong.size(), "element")));
  }
  return html;
}

std::string host_html(const Trace& trace) {
  if (!trace.host) return "";
  std::string help;
  for (const Array& array : trace.arrays) {
    for (const auto& [parameter, index] : array.pointers) {
      help += fmt::format("<code>{}</code> points at <code>{}</code>. ", escape_html(parameter),
                          escape_html(element_text(array, index)));
    }
  }
  if (trace.host->launch_count > 1)
    help += "To draw another launch, add <code>--launch</code> and its number.";
  return fmt::format(
      R"(<h2>What the host did</h2>{}<h2 id="launch">{}</h2><p class="muted help">{}</p>)",
      history_table(trace), escape_html(drawn_launch_text(trace)), help);
}

std::string commands_html(std::span<const report::NextStep> commands) {
  std::string html = R"(<table class="commands">)";
  for (const auto& [label, text] : commands) {
    html += fmt::format("<tr><th>{}<td><code>{}</code>", escape_html(label), escape_html(text));
  }
  return html + "</table>";
}

}  // namespace

std::string to_page(const grade::Result& result, const Trace& trace, const PageSetting& setting) {
  const std::string requests = requests_html(trace);
  const bool requests_first = blames_a_request(trace);
  const std::string body = fmt::format(
      R"({}<main><div id="pictures">{}{}{}{}{}</div><div id="code"><h2>{}</h2>{}</div></main>)"
      "<h2>Commands</h2>{}\n",
      header_html(result, trace), host_html(trace), requests_first ? requests : "",
      stepper_html(trace, setting.filter), outputs_html(trace), requests_first ? "" : requests,
      escape_html(result.file), annotated_source(setting.source, trace.findings),
      commands_html(setting.commands));
  return to_html({.title = fmt::format("{}, case {}", result.lab, trace.case_id),
                  .body = body,
                  .style = std::string(embedded::figure_css) + std::string(embedded::trace_css),
                  .script = trace.steps.empty() ? "" : embedded::trace_js});
}

}  // namespace clinic::report::trace
