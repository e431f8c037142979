// The operands that each thread of a probe is given.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/conformance/probe.hpp"
#include "sim/alu/real.hpp"
#include "support/random.hpp"

namespace clinic::engine::conformance {
namespace {

using sim::low_bits;
using sim::alu::Format;
using support::Random;

// Saturated to the range of normal numbers.
Word power_of_two(Format format, int exponent) {
  return static_cast<Word>(std::clamp(exponent + format.bias(), 1, 2 * format.bias()))
         << format.fraction_bits;
}

// A lone double has some of a float's too, for the conversions.
Words float_edges(Format format, bool alone) {
  const Word one = format.one();
  const Word normal = Word{1} << format.fraction_bits;
  const Word half_more = format.quiet_bit();
  const Word infinity = format.infinity();
  const int precision = static_cast<int>(format.fraction_bits) + 1;
  Words edges{0,
              1,
              normal - 1,
              normal,
              normal + 1,
              power_of_two(format, -precision),
              one - normal,
              one - 1,
              one,
              one + 1,
              one + half_more,
              one + normal,
              one + normal + (half_more / 2),
              power_of_two(format, 31) - 1,
              power_of_two(format, 31),
              power_of_two(format, 32),
              power_of_two(format, 63),
              power_of_two(format, 64),
              infinity - 1,
              infinity,
              infinity + 5,
              infinity + half_more + (half_more / 2) + 3};
  if (alone && format.fraction_bits == 52) {
    const Word least_float = power_of_two(format, -126);
    edges.insert(edges.end(), {least_float - 1, least_float - (Word{1} << 29)});
  }
  for (std::size_t i = edges.size(); i-- > 0;) edges.push_back(edges[i] | format.sign());
  return edges;
}

Words edges_of(const Probe& probe, std::size_t place) {
  const Operand operand = probe.operands[place];
  if (operand.type == Scalar::pred) return {0, 1};
  if (is_float(operand.type))
    return float_edges(format_of(operand.type), probe.operands.size() == 1);
  if (operand.draw == Operand::Draw::small) {
    return {0, 1, 2, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 255};
  }
  Words edges{0, 1, 2, 3, 10, 0x5555555555555555, 0xaaaaaaaaaaaaaaaa, ~Word{0}, ~Word{1}};
  for (const unsigned power : {5, 6, 7, 8, 15, 16, 24, 31, 32, 53, 63}) {
    if (power >= register_width(operand.type)) break;
    const Word bit = Word{1} << power;
    edges.insert(edges.end(), {bit - 1, bit, power < 15 ? -bit : bit + 1});
  }
  return edges;
}

// Few ones, few zeros and short runs make ties, carries and exact results common.
Word patterned(Random& random, unsigned bits) {
  const Word any = random.next() & low_bits(bits);
  const Word low = low_bits(random.between(0, static_cast<int>(bits)));
  const Word bit = Word{1} << random.between(0, static_cast<int>(bits) - 1);
  return random.pick({any, any, any, any & ~low, any | low, any & low, (any & ~low) ^ bit, bit});
}

Word random_float(Random& random, Format format) {
  // Near one, near the limits of the integers, or near those of a narrower float.
  const int centre = random.pick({0, 0, 0, 0, 0, 4, 8, 15, 31, 63, -14, -24, 127, -126, -149});
  const int near = std::clamp(centre + format.bias() + random.between(-4, 4), 0, 2 * format.bias());
  const int anywhere = random.between(0, 2 * format.bias());
  const int low = random.between(0, 2);
  const Word exponent = random.pick({near, near, near, near, near, near, anywhere, low});
  const Word sign = random.one_in(3) ? format.sign() : 0;
  return sign | (exponent << format.fraction_bits) | patterned(random, format.fraction_bits);
}

// Of one half, for a pair.
Word random_value(Random& random, Operand operand) {
  if (operand.type == Scalar::pred) return random.next();
  if (is_float(operand.type)) return random_float(random, format_of(operand.type));
  if (operand.draw == Operand::Draw::small) return random.between(0, random.pick({8, 33, 70}));
  const Word bits = patterned(random, register_width(operand.type));
  const Word value = random.one_in(3) ? bits >> random.between(0, 31) : bits;
  return random.one_in(4) ? -value : value;
}

// Makes stretches of threads agree, wholly or but for a few.
void cluster(Random& random, std::span<Word> column) {
  constexpr std::size_t kStretch = 256;
  for (std::size_t start = 0; start + kStretch <= column.size(); start += kStretch) {
    const Words original(column.begin() + start, column.begin() + start + kStretch);
    const std::size_t kind = start / kStretch % 4;
    for (std::size_t i = 0; i < kStretch; ++i) {
      const std::size_t nearly = random.one_in(40) ? i : i / 32;
      const std::array<std::size_t, 4> source{0, i / 32, nearly, random.next() % 6};
      column[start + i] = original[source[kind]];
    }
  }
}

bool too_large(const Probe& probe, Word first) {
  if (!is_float(probe.operands.front().type)) return false;
  const double value = widen(format_of(probe.operands.front().type), first);
  return std::isfinite(value) && std::abs(value) > probe.rule.largest;
}

}  // namespace

Words draw_operands(const Probe& probe) {
  Random random(1, probe.name);
  const auto threads = static_cast<std::size_t>(probe.shape.threads());
  const std::size_t first_edges = edges_of(probe, 0).size();
  const std::size_t second_edges = probe.operands.size() > 1 ? edges_of(probe, 1).size() : 1;
  std::vector<std::size_t> pairs(first_edges * second_edges);
  std::iota(pairs.begin(), pairs.end(), 0);
  random.shuffle(std::span(pairs));

  Words all(threads * kOperandsEach);
  Words column(threads);
  for (std::size_t place = 0; place < probe.operands.size(); ++place) {
    const Operand operand = probe.operands[place];
    const Words edges = edges_of(probe, place);
    const auto any_edge = [&] { return edges[random.next() % edges.size()]; };
    const auto any_value = [&] {
      return random.one_in(16) ? any_edge() : random_value(random, operand);
    };
    for (std::size_t thread = 0; thread < threads; ++thread) {
      Word value = 0;
      if (thread % 2 == 0 && thread / 2 < pairs.size()) {
        const std::size_t pair = pairs[thread / 2];
        value =
            place > 1 ? any_edge() : edges[place == 0 ? pair % first_edges : pair / first_edges];
      } else if (place == 1 && operand.type == probe.operands[0].type &&
                 operand.draw == Operand::Draw::any && random.one_in(8)) {
        value = all[thread * kOperandsEach] + random.between(-2, 2);
      } else {
        value = any_value();
      }
      while (place == 0 && too_large(probe, value)) value = any_value();
      if (is_pair(operand.type)) value = (value & 0xffff) | (any_value() << 16);
      column[thread] = value & low_bits(register_width(operand.type));
    }
    if (operand.draw == Operand::Draw::clustered) cluster(random, column);
    for (std::size_t thread = 0; thread < threads; ++thread) {
      all[(thread * kOperandsEach) + place] = column[thread];
    }
  }
  return all;
}

}  // namespace clinic::engine::conformance
