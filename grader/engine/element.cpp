#include "engine/element.hpp"

#include <fmt/core.h>

#include <cstring>

#include "sim/alu/real.hpp"

namespace clinic::engine {
namespace {

constexpr sim::alu::Format kHalfFormat = sim::alu::format_of(sim::alu::Scalar::f16);

template <class T, class Use>
auto use_as(const std::byte* bytes, Use use) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return use(+value);
}

template <class Use>
auto visit(Element element, const std::byte* bytes, Use use) {
  if (element.kind == Element::Kind::floating) {
    if (element.size == sizeof(Half)) {
      return use_as<std::uint16_t>(bytes,
                                   [&](std::uint16_t bits) { return use(Half{bits}.value()); });
    }
    return element.size == 4 ? use_as<float>(bytes, use) : use_as<double>(bytes, use);
  }
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes, element.size);
  if (element.kind == Element::Kind::unsigned_integer) return use(bits);
  const std::size_t unused = 64 - 8 * element.size;
  return use(static_cast<std::int64_t>(bits << unused) >> unused);
}

}  // namespace

Half Half::nearest(double number) {
  return {static_cast<std::uint16_t>(narrow(kHalfFormat, sim::alu::Rounding::nearest, number))};
}

float Half::value() const { return static_cast<float>(widen(kHalfFormat, bits)); }

double Element::number(const std::byte* bytes) const {
  return visit(*this, bytes, [](auto value) { return static_cast<double>(value); });
}

std::string Element::text(const std::byte* bytes) const {
  return visit(*this, bytes, [](auto value) { return fmt::format("{}", value); });
}

}  // namespace clinic::engine
