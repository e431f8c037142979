// Both pictures are columns of 4-byte words under the lanes: a column is a sector of global memory,
// or a bank of shared memory.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "report/trace/figures.hpp"
#include "report/wording/wording.hpp"
#include "support/text.hpp"

namespace clinic::report::trace {
namespace {

using clinic::trace::Request;
using sim::kWarpSize;

constexpr std::uint64_t kWordBytes = 4;
constexpr std::uint64_t kSectorWords = 8;
constexpr std::uint64_t kBanks = 32;
constexpr std::size_t kTallestStack = 8;

constexpr int kPitch = 24;
constexpr int kWordHeight = 15;
constexpr int kRequestGutter = 52;
constexpr int kColumnsTop = 76;

// The lanes that touch each word, by its number in the array.
using Words = std::map<std::uint64_t, sim::Mask>;

Words words_of(const Request& request) {
  Words words;
  for (const unsigned lane : sim::Lanes(request.by.lanes)) {
    for (std::uint64_t skip = 0; skip < request.size; skip += kWordBytes) {
      words[(request.offsets[lane] + skip) / kWordBytes] |= sim::lane_bit(lane);
    }
  }
  return words;
}

std::uint64_t bytes_used(const Request& request) {
  std::set<std::uint64_t> offsets;
  for (const unsigned lane : sim::Lanes(request.by.lanes)) offsets.insert(request.offsets[lane]);
  return offsets.size() * request.size;
}

std::string colour_of_lane(unsigned lane) { return fmt::format("k{}", lane / 8); }

void draw_word(Drawing& drawing, Point corner, int width, sim::Mask lanes, bool waits = false) {
  if (lanes == 0) return drawing.box(corner, width, kWordHeight, "c");
  const unsigned lane = sim::first_lane(lanes);
  drawing.box(corner, width, kWordHeight, waits ? "c x" : "c on " + colour_of_lane(lane));
  drawing.text(corner + Point{width / 2, 11},
               fmt::format("{}{}", lane, std::has_single_bit(lanes) ? "" : "+"), "s");
}

// `column_of` gives the middle of a word's column.
template <class ColumnOf>
void draw_lanes(Drawing& drawing, const Request& request, ColumnOf column_of) {
  drawing.text({0, 14}, "lanes", "i l");
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const int middle = kRequestGutter + static_cast<int>(lane) * kPitch + kPitch / 2;
    const bool active = sim::has_lane(request.by.lanes, lane);
    drawing.box({middle - 10, 0}, 20, 20, active ? "t on " + colour_of_lane(lane) : "c", 10);
    drawing.text({middle, 14}, std::to_string(lane), active ? "s" : "i");
    if (!active) continue;
    drawing.arrow({middle, 20}, {column_of(request.offsets[lane] / kWordBytes), kColumnsTop - 2},
                  colour_of_lane(lane));
  }
  drawing.width = kRequestGutter + kWarpSize * kPitch;
}

Drawing sectors_figure(const Array& array, const Request& request) {
  const Words words = words_of(request);
  std::map<std::uint64_t, int> middles;  // by sector
  for (const auto& [word, lanes] : words) middles[word / kSectorWords] = 0;
  const int pitch = std::min<int>(kWarpSize * kPitch / std::ssize(middles), 8 * kPitch);
  const int width = std::min(pitch - 4, 44);
  const int bottom = kColumnsTop + kSectorWords * kWordHeight;

  Drawing drawing{.height = bottom + 34};
  int x = kRequestGutter + pitch / 2;
  for (auto& [sector, middle] : middles) {
    middle = x;
    x += pitch;
    for (std::uint64_t i = 0; i < kSectorWords; ++i) {
      const auto word = words.find(sector * kSectorWords + i);
      const Point corner{middle - width / 2, kColumnsTop + static_cast<int>(i) * kWordHeight};
      if (word != words.end()) draw_word(drawing, corner, width, word->second);
    }
    std::string rules;
    for (std::uint64_t i = 1; i < kSectorWords; ++i) {
      rules += fmt::format("m{} {}h{}", i == 1 ? 0 : -width, kWordHeight, width);
    }
    drawing.path(fmt::format("M{} {}{}", middle - width / 2, kColumnsTop, rules), "rule");
    drawing.box({middle - width / 2, kColumnsTop}, width, bottom - kColumnsTop, "t");
    const bool is_lower = pitch < 2 * kPitch && (middle - kRequestGutter) / pitch % 2 == 1;
    drawing.text({middle, bottom + (is_lower ? 25 : 13)},
                 std::to_string(sector * kSectorWords * kWordBytes / array.element_size), "i");
  }
  drawing.text({0, kColumnsTop + 11}, "sectors", "i l");
  drawing.text({0, bottom + 13}, "index", "i l");
  draw_lanes(drawing, request, [&](std::uint64_t word) { return middles[word / kSectorWords]; });
  drawing.add_line(
      "A column is one sector: 32 bytes that move as a whole. A number marks the lane that uses "
      "those 4 bytes.",
      "i", 2 * kWidest);
  return drawing;
}

Drawing banks_figure(const Request& request) {
  std::array<std::vector<sim::Mask>, kBanks> stacks;
  for (const auto& [word, lanes] : words_of(request)) stacks.at(word % kBanks).push_back(lanes);
  const auto middle_of = [](std::uint64_t word) {
    return kRequestGutter + static_cast<int>(word % kBanks) * kPitch + kPitch / 2;
  };
  const std::size_t passes = std::ranges::max(stacks, {}, &std::vector<sim::Mask>::size).size();
  const std::size_t rows = std::min(passes, kTallestStack);
  const std::size_t needed = std::max<std::size_t>(request.size / kWordBytes, 1);
  const auto top_of = [](std::size_t row) {
    return kColumnsTop + 20 + static_cast<int>(row) * kWordHeight;
  };

  Drawing drawing{.height = top_of(rows) + 8};
  drawing.text({0, kColumnsTop + 13}, "banks", "i l");
  for (std::size_t bank = 0; bank < kBanks; ++bank) {
    const int left = middle_of(bank) - kPitch / 2;
    drawing.box({left + 1, kColumnsTop}, kPitch - 2, 18, "on", 3);
    drawing.text({middle_of(bank), kColumnsTop + 13}, std::to_string(bank), "s b");
  }
  for (std::size_t row = 0; row < rows; ++row) {
    // A tall stack skips to its last pass.
    const std::size_t pass = row + 1 == rows ? passes - 1 : row;
    if (passes > rows && row + 2 == rows) {
      drawing.text({0, top_of(row) + 9}, "…", "m l");
      continue;
    }
    drawing.text({0, top_of(row) + 11}, fmt::format("pass {}", pass + 1), "i l");
    drawing.box({kRequestGutter, top_of(row)}, kBanks * kPitch, kWordHeight, "rule");
    for (std::size_t bank = 0; bank < kBanks; ++bank) {
      if (pass >= stacks.at(bank).size()) continue;
      draw_word(drawing, {middle_of(bank) - kPitch / 2, top_of(row)}, kPitch, stacks.at(bank)[pass],
                pass >= needed);
    }
  }
  draw_lanes(drawing, request, middle_of);
  drawing.add_line("A bank serves one 4-byte word in each pass. A number marks the lane served.",
                   "i", 2 * kWidest);
  return drawing;
}

}  // namespace

bool is_wasteful(const Trace& trace, const Request& request) {
  if (trace.arrays[request.array].block) return request.cost > 0;
  // A run of bytes that starts within a sector takes one more.
  constexpr std::uint64_t kSectorBytes = kSectorWords * kWordBytes;
  return request.cost > (bytes_used(request) + kSectorBytes - 1) / kSectorBytes + 1;
}

bool blames_a_request(const Trace& trace) {
  return trace.subject && trace.subject->kind == check::Kind::budget &&
         std::ranges::any_of(trace.requests, [&](const Request& request) {
           return +request.by.line.number == trace.subject->line() && is_wasteful(trace, request);
         });
}

Drawing request_figure(const Trace& trace, const Request& request) {
  const Array& array = trace.arrays[request.array];
  const std::string cost =
      !array.block ? fmt::format("{}: {} bytes move, and {} are used",
                                 support::counted(request.cost, "sector"),
                                 request.cost * kSectorWords * kWordBytes, bytes_used(request))
      : request.cost == 0
          ? "no bank conflict"
          : fmt::format("a bank conflict: {}", support::counted(request.cost, "extra pass"));
  Drawing figure;
  figure.add_line(
      fmt::format("Line {}: warp {} of block {} {} {}, in {}",
                  static_cast<int>(request.by.line.number), request.by.warp,
                  place_text(request.by.resident.block, trace.shape.grid),
                  writes(request.action) ? "writes" : "reads", array.name, name_of(array.space)),
      "b", kWidest - 100);
  figure.add_line(cost, is_wasteful(trace, request) ? "e" : "m", kWidest);
  figure.height += 8;
  figure.add_below(array.block ? banks_figure(request) : sectors_figure(array, request));
  return figure;
}

}  // namespace clinic::report::trace
