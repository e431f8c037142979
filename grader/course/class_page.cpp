#include <fmt/core.h>

#include <map>

#include "course/outline_html.hpp"
#include "course/outputs.hpp"
#include "course/review_html.hpp"
#include "course/statistics_html.hpp"
#include "course/total_outline.hpp"
#include "course/work_html.hpp"
#include "report/html.hpp"
#include "support/text.hpp"

namespace clinic::embedded {
extern const std::string_view class_page_html;
extern const std::string_view class_page_css;
extern const std::string_view class_page_js;
}  // namespace clinic::embedded

namespace clinic::course {
namespace {

using report::escape_html;

std::string part_headings(const Statistics& statistics) {
  std::string html;
  for (const LabStatistics& lab : statistics.labs) {
    html += fmt::format(R"(<th class="mark" data-part="{0}"><button title="{0}">{1}</button>)",
                        escape_html(lab.lab->id), escape_html(lab::number_of(lab.lab->id)));
  }
  for (const auto& [part, marks] : statistics.other_parts) {
    html += fmt::format(R"(<th class="mark other" data-part="{}"><button>{}</button>)",
                        escape_html(part->name), escape_html(title_of(*part)));
  }
  return html;
}

std::string student_row(const Row& row) {
  std::string ids;
  for (const std::string& id : row.student->other_ids) ids += id + ' ';
  std::string html =
      fmt::format(R"(<tr data-ids="{}"><td><button>{}</button><td>{}<td class="mark {}">{})",
                  escape_html(ids), escape_html(row.student->id), escape_html(row.student->name),
                  css_class(row.total), row.total.text());
  for (const LabMark& mark : row.labs) {
    const auto mistake = mistake_of(mark);
    html += fmt::format(R"(<td class="mark {}"{}>{})", css_class(mark),
                        mistake ? fmt::format(R"( data-mistake="{}")", name_of(*mistake)) : "",
                        mark.text());
  }
  for (const Part& part : row.other_parts) {
    html += fmt::format(R"(<td class="mark other {}">{})", css_class(part),
                        adds_no_points(part) ? "" : part.text());
  }
  return fmt::format("{}<td>{}\n", html, row.status());
}

// The browser passes over this as plain text until it is opened, where it would build every node of
// a `<template>`. Escaped text has no "<", so nothing in it can end the element.
std::string stored_html(std::string_view kind, std::size_t number, std::string_view html) {
  return fmt::format("<script type=\"text/plain\" id=\"{}-{}\">{}</script>\n", kind, number, html);
}

// What the dialog shows. A result is written once, however many students share it.
std::string stored_work(std::span<const Row> rows) {
  std::string html;
  std::map<const Record*, std::size_t> numbers;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::vector<std::string> ids = rows[i].student->other_ids;
    std::erase(ids, rows[i].student->id);
    std::string student =
        ids.empty() ? "" : paragraph_html("Also known as " + support::listed(ids), "muted");
    student += total_html(rows[i]);
    for (const LabMark& mark : rows[i].labs) {
      if (mark.record == nullptr) {
        student += lab_html(mark, "");
        continue;
      }
      const auto [number, is_new] = numbers.emplace(mark.record, numbers.size());
      student += lab_html(mark, fmt::format(R"(<div data-result="{}"></div>)", number->second));
      if (!is_new) continue;
      html += stored_html("result", number->second,
                          outline_html(work_outline(mark, "")) + source_html(mark));
    }
    html += stored_html("student", i, student);
  }
  return html;
}

}  // namespace

std::string class_page(const Cohort& cohort, std::span<const Row> rows, std::uint64_t seed) {
  const Statistics statistics = statistics_of(cohort.labs, rows);
  std::string check_headings;
  for (const lab::Check check : lab::kChecks)
    check_headings += fmt::format("<th>{}", name_of(check));
  std::string student_rows;
  for (const Row& row : rows) student_rows += student_row(row);
  const std::string body = fmt::format(
      fmt::runtime(embedded::class_page_html),
      fmt::arg("students", support::counted(rows.size(), "student")),
      fmt::arg("labs", support::counted(cohort.labs.size(), "lab")), fmt::arg("seed", seed),
      fmt::arg("review", review_html(cohort, rows)),
      fmt::arg("averages", averages_text(statistics.totals)),
      fmt::arg("histogram", histogram_html(statistics.totals)),
      fmt::arg("mistake_rows", mistake_rows_html(statistics)),
      fmt::arg("check_headings", check_headings), fmt::arg("part_rows", part_rows_html(statistics)),
      fmt::arg("part_headings", part_headings(statistics)), fmt::arg("student_rows", student_rows),
      fmt::arg("rankings", rankings_html(statistics, rows)),
      fmt::arg("stored_work", stored_work(rows)));
  return report::to_html({.title = "Class report",
                          .body = body,
                          .style = std::string(work_style()).append(embedded::class_page_css),
                          .script = embedded::class_page_js});
}

}  // namespace clinic::course
