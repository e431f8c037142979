#include "report/profile/roofline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cost/h100.hpp"
#include "report/columns.hpp"
#include "report/profile/profile_outline.hpp"
#include "report/wording/speed_wording.hpp"

namespace clinic::report {
namespace {

using trace::Drawing;
using trace::Point;

// In GB/s and GFLOP/s.
constexpr double kDramRoof = cost::h100::kDramRate * cost::h100::kCyclesInMicrosecond / 1000;
constexpr double kFloatRoof = cost::h100::kFlopsInCycle * cost::h100::kCyclesInMicrosecond / 1000;
constexpr double kTensorRoof =
    cost::h100::kTensorFlopsInCycle * cost::h100::kCyclesInMicrosecond / 1000;

constexpr Point kPlotStart{50, 22};
constexpr Point kPlotEnd{480, 322};
constexpr std::size_t kMostDots = 20;
constexpr std::size_t kLongestLabel = 24;
constexpr std::size_t kLongestKey = 64;

struct Dot {
  std::string name;
  double intensity = 0;  // flops a byte
  double estimated = 0;  // GFLOP/s
  double measured = 0;   // GFLOP/s, or 0
};

// It spans whole powers of ten.
struct LogAxis {
  int low = 0;
  int high = 0;
  int from = 0;  // in pixels
  int to = 0;

  void take_in(double value) {
    low = std::min(low, static_cast<int>(std::floor(std::log10(value) - 0.1)));
    high = std::max(high, static_cast<int>(std::ceil(std::log10(value) + 0.1)));
  }
  [[nodiscard]] int at(double value) const {
    return from + static_cast<int>((to - from) * (std::log10(value) - low) / (high - low));
  }
};

// What a label must keep clear of.
struct Patch {
  Point corner;
  int width = 0;
  int height = 0;

  [[nodiscard]] bool meets(const Patch& other) const {
    return corner.x < other.corner.x + other.width && other.corner.x < corner.x + width &&
           corner.y < other.corner.y + other.height && other.corner.y < corner.y + height;
  }
};

std::vector<Dot> dots_of(const ProfileResult& result) {
  std::vector<Dot> dots;
  for (const cost::KernelProfile* kernel : kernels_by_cost(result)) {
    const double flops = kernel->counts.flops;
    if (flops <= 0 || kernel->counts.memory_bytes <= 0) continue;
    // The counts are a mean and the measure is of one launch, so the launches must be alike.
    std::optional<double> measured =
        kernel->slowest_microseconds < 1.1 * kernel->microseconds ? kernel->measured : std::nullopt;
    if (!measured && result.profile.kernels.size() == 1 && kernel->launches == 1 &&
        result.profile.host.empty()) {
      measured = result.measured;
    }
    const std::string name = one_line(kernel->name);
    const std::string_view start = first_columns(name, kLongestLabel);
    dots.push_back({std::string(start) + (start.size() < name.size() ? "…" : ""),
                    flops / kernel->counts.memory_bytes, flops / kernel->microseconds / 1000,
                    measured > 0 ? flops / *measured / 1000 : 0});
  }
  return dots;
}

void draw_segment(Drawing& drawing, Point from, Point to, std::string_view style) {
  drawing.path(fmt::format("M{} {}L{} {}", from.x, from.y, to.x, to.y), style);
}

void draw_dot(Drawing& drawing, Point middle, std::string_view style) {
  drawing.box(middle + Point{-4, -4}, 8, 8, style, 4);
}

std::string power_text(int power) {
  if (power < -3 || power > 5) return fmt::format("1e{}", power);
  const double value = std::pow(10, power);
  return power < 0 ? fmt::format("{:g}", value) : amount_text(value);
}

void draw_axes(Drawing& drawing, const LogAxis& across, const LogAxis& up) {
  for (int power = across.low; power <= across.high; ++power) {
    const int x = across.at(std::pow(10, power));
    draw_segment(drawing, {x, up.from}, {x, up.to}, "grid");
    drawing.text({x, up.from + 14}, power_text(power), "i");
  }
  for (int power = up.low; power <= up.high; ++power) {
    const int y = up.at(std::pow(10, power));
    draw_segment(drawing, {across.from, y}, {across.to, y}, "grid");
    drawing.text({across.from - 6, y + 4}, power_text(power), "i r");
  }
  drawing.text({0, 8}, "GFLOP/s", "m l");
  drawing.text({(across.from + across.to) / 2, up.from + 32}, "flops a byte of global memory", "m");
}

void draw_roofs(Drawing& drawing, const LogAxis& across, const LogAxis& up, bool has_tensor_roof,
                std::vector<Patch>& taken) {
  const double least = std::max(std::pow(10, across.low), std::pow(10, up.low) / kDramRoof);
  const Point foot{across.at(least), up.at(least * kDramRoof)};
  const Point ridge{across.at(kFloatRoof / kDramRoof), up.at(kFloatRoof)};
  draw_segment(drawing, foot, ridge, "roof");
  draw_segment(drawing, ridge, {across.to, ridge.y}, "roof");
  taken.push_back({ridge + Point{0, -2}, across.to - ridge.x, 4});
  const auto name = [&](Point end, const std::string& words) {
    drawing.text(end, words, "m r");
    const int width = trace::text_width(words);
    taken.push_back({end + Point{-width, -11}, width, 14});
  };
  name({across.to, ridge.y - 7}, fmt::format("FP32, {} GFLOP/s", amount_text(kFloatRoof)));
  if (has_tensor_roof) {
    const Point top{across.at(kTensorRoof / kDramRoof), up.at(kTensorRoof)};
    draw_segment(drawing, ridge, top, "roof");
    draw_segment(drawing, top, {across.to, top.y}, "roof");
    name({across.to, top.y - 7},
         fmt::format("FP16 mma.sync, {} GFLOP/s", amount_text(kTensorRoof)));
  }
  name(ridge + Point{(foot.x - ridge.x) / 5 - 8, (foot.y - ridge.y) / 5 - 4},
       fmt::format("DRAM, {} GB/s", amount_text(kDramRoof)));
}

// In the nearest free place, with a line to its dot where that is not beside it.
void draw_label(Drawing& drawing, Point dot, const std::string& name, std::vector<Patch>& taken) {
  const int width = trace::text_width(name);
  for (int tries = 0; tries < 200; ++tries) {
    const bool is_left = tries % 2 == 1;
    const int down = (tries + 2) / 4 * (tries % 4 < 2 ? -7 : 7);
    const int gap = std::min(8 + std::abs(down) / 2, 30);
    const Point end = dot + Point{is_left ? -gap : gap, down};
    const Patch patch{end + Point{is_left ? -width : 0, -7}, width, 14};
    bool is_free = patch.corner.x > kPlotStart.x && patch.corner.x + width < kPlotEnd.x + 12 &&
                   end.y > kPlotStart.y && end.y + 7 < kPlotEnd.y;
    for (const Patch& other : taken) is_free = is_free && !patch.meets(other);
    if (!is_free) continue;
    if (down != 0) draw_segment(drawing, dot, end, "leader");
    drawing.text(end + Point{is_left ? -2 : 2, 4}, name, is_left ? "r name" : "l name");
    taken.push_back(patch);
    return;
  }
}

}  // namespace

Drawing roofline_of(const ProfileResult& result) {
  std::vector<Dot> dots = dots_of(result);
  if (dots.empty()) return {};
  const std::size_t count = dots.size();
  dots.resize(std::min(count, kMostDots));
  LogAxis across{-1, 3, kPlotStart.x, kPlotEnd.x};
  LogAxis up{2, 5, kPlotEnd.y, kPlotStart.y};
  const bool has_tensor_roof = std::ranges::any_of(
      result.profile.kernels, [](const auto& kernel) { return kernel.counts.tensor_flops > 0; });
  if (has_tensor_roof) up.take_in(kTensorRoof);
  bool is_measured = false;
  for (const Dot& dot : dots) {
    across.take_in(dot.intensity);
    up.take_in(dot.estimated);
    if (dot.measured > 0) up.take_in(dot.measured);
    is_measured |= dot.measured > 0;
  }

  Drawing drawing{.width = kPlotEnd.x + 14, .height = kPlotEnd.y + 44};
  std::vector<Patch> taken;
  draw_axes(drawing, across, up);
  draw_roofs(drawing, across, up, has_tensor_roof, taken);
  for (const Dot& dot : dots) {
    const Point estimated{across.at(dot.intensity), up.at(dot.estimated)};
    if (dot.measured > 0) {
      const Point measured{estimated.x, up.at(dot.measured)};
      draw_segment(drawing, estimated, measured, "k1");
      draw_dot(drawing, measured, "bar k1");
      taken.push_back({measured + Point{-5, -5}, 10, 10});
    }
    draw_dot(drawing, estimated, "t on k0");
    taken.push_back({estimated + Point{-5, -5}, 10, 10});
  }
  for (const Dot& dot : dots) {
    draw_label(drawing, {across.at(dot.intensity), up.at(dot.estimated)}, dot.name, taken);
  }

  const auto add_key = [&](std::string_view style, const std::string& words) {
    draw_dot(drawing, {4, drawing.height + 8}, style);
    drawing.text({14, drawing.height + 12}, first_columns(one_line(words), kLongestKey), "m l");
    drawing.height += 17;
  };
  add_key("t on k0", "estimated for an H100");
  if (is_measured) add_key("bar k1", "measured on " + result.gpu.value_or("the GPU"));
  if (count > dots.size()) {
    drawing.add_line(fmt::format("These are the {} that take longest, of {}.", dots.size(), count),
                     "m", kPlotEnd.x);
  }
  return drawing;
}

}  // namespace clinic::report
