#include "engine/conformance/agreement.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "sim/alu/real.hpp"
#include "support/random.hpp"

namespace clinic::engine::conformance {
namespace {

using sim::alu::Format;

// Calls `visit(thread, type, part)` for each result, where `part` picks it out of an answer.
template <class Visit>
void for_each_result(const Probe& probe, std::size_t words, Visit visit) {
  const bool any_nan = probe.rule.any_nan || !probe.rule.tolerance.exact();
  for (std::size_t thread = 0; thread < words / kResultsEach; ++thread) {
    for (std::size_t place = 0; place < probe.results.size(); ++place) {
      const Scalar type = probe.results[place];
      const Format format = format_of(type);
      for (unsigned half = 0; half < (is_pair(type) ? 2 : 1); ++half) {
        visit(thread, type, [&](std::span<const Word> answer) {
          const Word whole = answer[(thread * kResultsEach) + place];
          const Word bits = is_pair(type) ? (whole >> (16 * half)) & 0xffff : whole;
          return any_nan && is_float(type) && format.is_nan(bits) ? format.nan() : bits;
        });
      }
    }
  }
}

bool near(Tolerance tolerance, Format format, Word one, Word other) {
  if (tolerance.exact() || format.is_nan(one) || format.is_nan(other)) return false;
  const double distance = std::abs(widen(format, one) - widen(format, other));
  if (std::isinf(distance)) return false;
  const bool same_sign = ((one ^ other) & format.sign()) == 0;
  const auto steps = static_cast<double>(std::max(one, other) - std::min(one, other));
  const double allowed =
      std::max(tolerance.absolute, tolerance.relative * std::abs(widen(format, one)));
  return (same_sign && steps <= tolerance.ulps) || (allowed > 0 && distance <= allowed);
}

}  // namespace

Agreement compare(const Probe& probe, const Answer& simulated, const Answer& gpu) {
  if (!simulated.problem.empty()) return {.objection = "on the simulator, " + simulated.problem};
  if (!gpu.problem.empty()) return {.objection = "on the GPU, " + gpu.problem};
  Agreement agreement;
  for_each_result(probe, gpu.words.size(), [&](std::size_t thread, Scalar type, auto part) {
    const Word ours = part(simulated.words);
    const Word theirs = part(gpu.words);
    ++agreement.results;
    if (ours == theirs) {
      ++agreement.identical;
    } else if (!near(probe.rule.tolerance, format_of(type), ours, theirs) &&
               agreement.wrong++ == 0) {
      const Words all = draw_operands(probe);
      const auto operands = std::span(all).subspan(thread * kOperandsEach, probe.operands.size());
      agreement.objection =
          fmt::format("thread {}, given {:#x}, has {:#x} on the simulator and {:#x} on the GPU",
                      thread, fmt::join(operands, " "), ours, theirs);
    }
  });
  return agreement;
}

Word digest(const Probe& probe, std::span<const Word> answer) {
  Word state = 0;
  for_each_result(probe, answer.size(), [&](std::size_t, Scalar, auto part) {
    state = support::Random(state ^ part(answer)).next();
  });
  return state;
}

}  // namespace clinic::engine::conformance
