#include "report/trace/drawing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/columns.hpp"
#include "report/html.hpp"
#include "report/style.hpp"
#include "support/text.hpp"

namespace clinic::report::trace {
namespace {

constexpr int kCharacterWidth = 7;
constexpr int kLineHeight = 17;
constexpr int kMargin = 14;

std::string class_of(std::string_view style) {
  style = support::trim(style);
  return style.empty() ? "" : fmt::format(R"( class="{}")", style);
}

}  // namespace

int text_width(std::string_view text) {
  return kCharacterWidth * static_cast<int>(columns_of(text));
}

void Drawing::box(Point corner, int box_width, int box_height, std::string_view style, int radius) {
  svg += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}"{}{}/>)", corner.x, corner.y,
                     box_width, box_height, radius == 0 ? "" : fmt::format(R"( rx="{}")", radius),
                     class_of(style));
}

void Drawing::text(Point baseline, std::string_view words, std::string_view style) {
  if (words.empty()) return;
  svg += fmt::format(R"(<text x="{}" y="{}"{}>{}</text>)", baseline.x, baseline.y, class_of(style),
                     escape_html(words));
}

void Drawing::path(std::string_view data, std::string_view style) {
  svg += fmt::format(R"(<path d="{}"{}/>)", data, class_of(style));
}

void Drawing::arrow(Point from, Point to, std::string_view style) {
  const int across = to.x - from.x;
  const int down = to.y - from.y - 5;
  const int bend = std::min(down / 2, 22);
  path(fmt::format("M{} {}c0 {} {} {} {} {}v5m-3-5l3 5 3-5", from.x, from.y, bend, across,
                   down - bend, across, down),
       style);
}

void Drawing::badge(Point middle, std::string_view glyph) {
  box(middle + Point{-7, -7}, 14, 14, "badge", 7);
  text(middle + Point{0, 4}, glyph, "glyph");
}

void Drawing::place(const Drawing& part, Point corner) {
  if (!part.svg.empty()) {
    svg += fmt::format("<g transform=\"translate({} {})\">{}</g>\n", corner.x, corner.y, part.svg);
  }
  width = std::max(width, corner.x + part.width);
  height = std::max(height, corner.y + part.height);
}

void Drawing::add_below(const Drawing& part) { place(part, {0, height}); }

void Drawing::add_line(std::string_view words, std::string_view style, int wrap_width) {
  Style plain;
  plain.width = wrap_width / kCharacterWidth;
  const std::string wrapped = plain.paragraph("", words);
  for (const std::string_view line : support::split_lines(wrapped)) {
    text({0, height + 12}, line, fmt::format("l {}", style));
    width = std::max(width, text_width(line));
    height += kLineHeight;
  }
}

std::string svg_element(const Drawing& drawing, std::string_view label, std::string_view css) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" class="fig" width="{0}" height="{1}" )"
      R"(viewBox="-{2} -{2} {0} {1}" role="img" aria-label="{3}">)"
      "\n{4}"
      R"(<rect x="-{2}" y="-{2}" width="{0}" height="{1}" rx="8" class="card"/>)"
      "\n{5}</svg>\n",
      drawing.width + 2 * kMargin, drawing.height + 2 * kMargin, kMargin, escape_html(label),
      css.empty() ? "" : fmt::format("<style>\n{}</style>\n", css), drawing.svg);
}

std::string scrolling_svg(const Drawing& drawing, std::string_view label) {
  return fmt::format(R"(<div class="scroll" tabindex="0" style="--width:{}px">{}</div>)",
                     drawing.width + 2 * kMargin, svg_element(drawing, label));
}

}  // namespace clinic::report::trace
