// The video instructions, on whole registers and on their 2 or 4 parts, as the SIMD intrinsics use
// them: with no selectors on the operands.
#include <algorithm>

#include "sim/alu/comparison.hpp"
#include "sim/alu/lanewise.hpp"

namespace clinic::sim::alu {
namespace {

// `choice` is a comparison for vset, which is below these.
enum Action : std::uint8_t { kSum = 16, kDifference, kAverage, kDistance, kMinimum, kMaximum };

constexpr std::array<std::string_view, 6> kNames{"vadd",     "vsub", "vavrg",
                                                 "vabsdiff", "vmin", "vmax"};

Exact act(unsigned action, Exact a, Exact b) {
  switch (action) {
    case kSum: return a + b;
    case kDifference: return a - b;
    case kAverage: return a + b >= 0 ? (a + b + 1) >> 1 : (a + b) >> 1;
    case kDistance: return a > b ? a - b : b - a;
    case kMinimum: return std::min(a, b);
    case kMaximum: return std::max(a, b);
    default: return (outcome(a, b) & action) != 0 ? 1 : 0;
  }
}

template <unsigned parts>
Scalar part_type(Scalar type) {
  if (parts == 4) return is_signed(type) ? Scalar::s8 : Scalar::u8;
  if (parts == 2) return is_signed(type) ? Scalar::s16 : Scalar::u16;
  return type;
}

// With `accumulates` (.add) the parts' results are summed into c, not packed.
template <unsigned parts, bool accumulates>
Word partwise(Modifiers m, const Operands& x) {
  constexpr unsigned kBits = 32 / parts;
  Word result = accumulates ? x.c : 0;
  for (unsigned shift = 0; shift < 32; shift += kBits) {
    const Exact value = act(m.choice, exact(part_type<parts>(m.second), x.a >> shift),
                            exact(part_type<parts>(m.third), x.b >> shift));
    // The GPU lets a whole unsigned register wrap upwards, even with .sat.
    const Scalar limit = parts == 1 && !is_signed(m.type) ? Scalar::u64 : part_type<parts>(m.type);
    const Word bits = m.sat ? saturate(limit, value) : static_cast<Word>(value);
    result += accumulates ? bits : (bits & low_bits(kBits)) << shift;
  }
  return result;
}

template <unsigned parts>
std::optional<Operation> find_parts(Opcode& opcode, std::string_view name) {
  Modifiers& m = opcode.modifiers();
  if (name == "vset" && opcode.type_count() == 2) {
    const auto comparison = take_comparison(opcode);
    if (!comparison) return std::nullopt;
    m.choice = *comparison;
    m.third = m.second;
    m.second = m.type;
  } else {
    const auto* const found = std::ranges::find(kNames, name);
    if (found == kNames.end() || opcode.type_count() != 3) return std::nullopt;
    m.choice = kSum + (found - kNames.begin());
    m.sat = opcode.take("sat");
  }
  const bool accumulates = opcode.take("add");
  const Scalar b32 = Scalar::b32;
  return make(accumulates ? cold<partwise<parts, true>> : cold<partwise<parts, false>>, b32,
              {b32, b32, accumulates || parts > 1 ? b32 : Scalar::none});
}

}  // namespace

std::optional<Operation> find_video(Opcode& opcode) {
  const std::string_view name = opcode.name();
  if (name.ends_with('4')) return find_parts<4>(opcode, name.substr(0, name.size() - 1));
  if (name.ends_with('2')) return find_parts<2>(opcode, name.substr(0, name.size() - 1));
  return find_parts<1>(opcode, name);
}

}  // namespace clinic::sim::alu
