#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "report/html.hpp"
#include "report/profile/profile_outline.hpp"
#include "report/profile/roofline.hpp"
#include "report/profile/shaded_source.hpp"
#include "report/trace/figures.hpp"
#include "report/wording/speed_wording.hpp"
#include "support/text.hpp"

namespace clinic::embedded {
extern const std::string_view figure_css;
extern const std::string_view profile_css;
}  // namespace clinic::embedded

namespace clinic::report {
namespace {

constexpr std::size_t kMostHostRows = 20;
constexpr std::uint64_t kCallsOfALoop = 20;

// In the order of `cost::Unit`.
constexpr std::array kUnitWords{"issuing instructions",
                                "integer arithmetic",
                                "double precision",
                                "tensor cores",
                                "divisions, roots and conversions",
                                "barriers",
                                "L1 cache and shared memory",
                                "starting blocks",
                                "traffic between L1 and L2",
                                "L2 cache",
                                "main memory (DRAM)",
                                "taking turns: atomics, printf and malloc",
                                "blocks waiting for each other",
                                "waiting for earlier results",
                                "the launch, which comes on top"};
static_assert(kUnitWords.size() == cost::kUnitCount);

// In the order of `cost::HostCost::Kind`.
constexpr std::array kHostCallWords{"waiting for the device", "copying between host and device",
                                    "copying or filling on the device", "allocating or freeing",
                                    "other calls"};

// The first `links` rows under the headings lead to the kernels' sections.
std::string figures_html(const Table& table, std::size_t links = 0) {
  std::string html = R"(<div class="wide"><table class="figures">)";
  for (std::size_t row = 0; row < table.size(); ++row) {
    html += "<tr>";
    for (const std::string& cell : table[row]) {
      const bool is_link = row >= 1 && row <= links && &cell == table[row].data();
      html += row == 0 ? "<th>" : "<td>";
      html += is_link ? fmt::format(R"(<a href="#kernel-{}">{}</a>)", row, escape_html(cell))
                      : escape_html(cell);
    }
  }
  return html + "</table></div>\n";
}

std::string labelled_html(const std::vector<Note>& notes, std::string_view css) {
  if (notes.empty()) return "";
  std::string html = fmt::format(R"(<dl class="{}">)", css);
  for (const auto& [label, text] : notes) {
    html += fmt::format("<dt>{}<dd>{}", escape_html(label), escape_html(text));
  }
  return html + "</dl>\n";
}

std::string host_calls_html(const ProfileResult& result) {
  std::vector<cost::HostCost> host = result.profile.host;
  if (host.empty()) return "";
  std::ranges::stable_sort(host, std::greater(), &cost::HostCost::microseconds);
  Table rows{{"what", "line", "calls", "bytes", "H100 estimate"}};
  for (const auto& [kind, line, calls, bytes, microseconds] : host) {
    if (rows.size() > kMostHostRows) {
      rows.push_back({fmt::format("and {} more", host.size() - kMostHostRows), "", "", "", ""});
      break;
    }
    std::string place = line.number == 0 ? "" : std::to_string(line.number);
    if (const auto file = result.files.find(line.file);
        file != result.files.end() && result.files.size() > 1) {
      place = fmt::format("{}:{}", support::split(file->second.name, '/').back(), place);
    }
    rows.push_back(
        {kHostCallWords.at(static_cast<std::size_t>(kind)), place, support::with_commas(calls),
         bytes == 0 ? "" : amount_text(static_cast<double>(bytes)), duration_text(microseconds)});
  }
  // Every program copies its data in and out, and there is nothing to advise about that.
  const cost::Bottleneck blamed = cost::bottleneck_of(result.profile);
  const bool is_blamed =
      blamed.calls != nullptr && (result.call || blamed.calls->calls >= kCallsOfALoop);
  return "<h2>The host's calls</h2>" +
         (is_blamed ? labelled_html(diagnosis_of(result, blamed), "diagnosis") : "") +
         figures_html(rows);
}

std::string roofline_html(const ProfileResult& result) {
  const trace::Drawing drawing = roofline_of(result);
  if (drawing.svg.empty()) return "";
  return fmt::format(
      R"(<section id="roofline"><h2>Roofline</h2>{}<p class="muted help">The line is the most )"
      "that an H100 can do in single precision. Where it slopes, memory is the limit, and more "
      "arithmetic for each "
      "byte raises it. A kernel far below it is held back by something else. One whose data is "
      "already in the L2 cache can pass the slope.</p></section>",
      trace::svg_element(drawing, "Each kernel's rate of arithmetic, under an H100's limits"));
}

std::string units_html(const cost::KernelProfile& kernel) {
  std::vector<std::pair<double, const char*>> units;
  for (std::size_t unit = 0; unit < cost::kUnitCount; ++unit) {
    // A smaller one would read as 0.0 µs, or draw no bar.
    if (kernel.loads[unit] >= std::max(0.05, 0.005 * kernel.microseconds))
      units.emplace_back(kernel.loads[unit], kUnitWords.at(unit));
  }
  std::ranges::stable_sort(units, std::greater(), &std::pair<double, const char*>::first);
  std::string html = R"(<h3>Each part alone <small>estimated</small></h3><table class="units">)";
  for (const auto& [microseconds, words] : units) {
    html += fmt::format(R"(<tr><td style="--share:{:.3f}">{}<td>{})",
                        microseconds / kernel.microseconds, words, duration_text(microseconds));
  }
  return html +
         R"(</table><p class="muted help">How long each would take if nothing else took time. )"
         "They overlap in part, so the kernel takes longer than the longest. A full bar is its "
         "whole time.</p>";
}

// The blamed line's if that is wasteful, since a worse one may be on a line that seldom runs.
std::string worst_request_html(const cost::Bottleneck& bottleneck) {
  const auto rank = [&](const cost::LineProfile& line) {
    const double waste = line.worst && line.line.number != 0 ? line.worst->waste : 0;
    return std::array{&line == bottleneck.line && waste >= 2 ? 1.0 : 0.0, waste, line.share};
  };
  const std::vector<cost::LineProfile>& lines = bottleneck.kernel->lines;
  const auto line = std::ranges::max_element(lines, {}, rank);
  if (line == lines.end()) return "";
  const std::optional<cost::Request>& worst = line->worst;
  if (!worst || line->line.number == 0) return "";

  trace::Trace launch{.shape = worst->shape};
  launch.arrays.push_back({.name = worst->array,
                           .space = worst->is_shared ? check::Space::shared : check::Space::global,
                           .element_size = static_cast<std::int64_t>(worst->element_size)});
  if (worst->is_shared) launch.arrays[0].block = worst->by.resident.block;
  clinic::trace::Request request{worst->by,      0,          worst->action, worst->size,
                                 worst->offsets, worst->cost};
  request.by.line.number = line->line.number;
  const bool is_wasteful = trace::is_wasteful(launch, request);
  return fmt::format(
      R"(<details{}><summary><h3>The worst request to memory{}</h3></summary>)"
      R"(<div class="wide">{}</div></details>)",
      is_wasteful ? " open" : "", is_wasteful ? "" : " <small>wastes little or nothing</small>",
      trace::svg_element(trace::request_figure(launch, request),
                         fmt::format("A warp's request on line {}", line->line.number)));
}

std::string kernel_html(const ProfileResult& result, const cost::KernelProfile& kernel,
                        std::size_t number) {
  std::string facts = fmt::format("<b>{}</b> estimated", duration_text(kernel.microseconds));
  if (kernel.launches > 1 && !kernel.varies) {
    facts += ", the mean of " + support::counted(kernel.launches, "launch");
  }
  if (kernel.measured) {
    facts += fmt::format(" · <b>{}</b> measured{}", duration_text(*kernel.measured),
                         kernel.launches > 1 ? " for the first" : "");
  }
  for (const std::string& fact : facts_of(kernel)) facts += " · " + escape_html(fact);
  const cost::Bottleneck bottleneck = cost::bottleneck_of(kernel);
  std::vector<Note> notes = diagnosis_of(result, bottleneck);
  if (const std::string changes = changes_of(result, kernel); !changes.empty()) {
    notes.push_back({"now", changes});
  }
  return fmt::format(
      R"(<section class="kernel" id="kernel-{}"><h2>{} <code>{}</code></h2><p>{}</p>{})"
      R"(<div class="pair"><div>{}</div><div>{}</div></div>{}</section>)"
      "\n",
      number, escape_html(kernel.name), escape_html(sim::launch_text(kernel.shape)), facts,
      labelled_html(notes, "diagnosis"), shaded_source(result, kernel), units_html(kernel),
      worst_request_html(bottleneck));
}

}  // namespace

std::string to_page(const ProfileResult& result) {
  std::string summary = figures_html(overview_of(result), result.profile.kernels.size());
  std::vector<Note> notes;
  if (const std::string changes = changes_of(result); !changes.empty())
    notes.push_back({"now", changes});
  for (const std::string& note : notes_of(result)) notes.push_back({"note", note});
  summary += labelled_html(notes, "notes");
  if (result.speed) {
    summary += "<h2>Rungs</h2>";
    for (const Table& table : tables_of(*result.speed)) summary += figures_html(table);
  }
  std::string body = fmt::format(
      R"(<h1>{}</h1><p>{}<span class="muted">Times are estimates for an H100, from the )"
      R"(simulator{}.</span></p><div class="pair top"><div><h2>Where the time goes</h2>{}{}</div>)"
      "{}</div>\n",
      escape_html(result.title),
      result.call ? fmt::format("<code>{}</code> · ", escape_html(*result.call)) : "",
      result.gpu ? ", but for those measured on " + escape_html(*result.gpu) : "", summary,
      host_calls_html(result), roofline_html(result));
  std::size_t number = 0;
  for (const cost::KernelProfile* kernel : kernels_by_cost(result)) {
    body += kernel_html(result, *kernel, ++number);
  }
  return to_html({.title = "Profile of " + result.title,
                  .body = body,
                  .style = std::string(embedded::figure_css).append(embedded::profile_css)});
}

}  // namespace clinic::report
