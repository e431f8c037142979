// Pieces of SVG with a size, so that figures can be laid out from them. Their look is figure.css.
#pragma once

#include <string>
#include <string_view>

namespace clinic::report::trace {

struct Point {
  int x = 0;
  int y = 0;

  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
};

// Wide enough in any common font, at the figures' 12 pixels.
int text_width(std::string_view text);

// `style` is always a list of CSS classes. Text is centred unless its style has "l" or "r".
struct Drawing {
  std::string svg;
  int width = 0;
  int height = 0;

  void box(Point corner, int box_width, int box_height, std::string_view style, int radius = 0);
  void text(Point baseline, std::string_view words, std::string_view style = "");
  void path(std::string_view data, std::string_view style);

  // Leaves and arrives going straight down.
  void arrow(Point from, Point to, std::string_view style);

  // A filled circle that holds one character.
  void badge(Point middle, std::string_view glyph);

  // These also make this drawing large enough.
  void place(const Drawing& part, Point corner);
  void add_below(const Drawing& part);
  void add_line(std::string_view words, std::string_view style, int wrap_width);
};

// With a margin and a background. It needs figure.css, from the page or as `css`.
std::string svg_element(const Drawing& drawing, std::string_view label, std::string_view css = "");

// For the trace's page: in a box that scrolls, where shrinking would make its text too small.
std::string scrolling_svg(const Drawing& drawing, std::string_view label);

}  // namespace clinic::report::trace
