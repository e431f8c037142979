#include "engine/element.hpp"

#include <fmt/core.h>

#include <cstring>

namespace clinic::engine {
namespace {

template <class T, class Use>
auto use_as(const std::byte* bytes, Use use) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return use(+value);
}

template <class Use>
auto visit(Element element, const std::byte* bytes, Use use) {
  if (element.kind == Element::Kind::floating) {
    return element.size == 4 ? use_as<float>(bytes, use) : use_as<double>(bytes, use);
  }
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes, element.size);
  if (element.kind == Element::Kind::unsigned_integer) return use(bits);
  const std::size_t unused = 64 - 8 * element.size;
  return use(static_cast<std::int64_t>(bits << unused) >> unused);
}

}  // namespace

double Element::number(const std::byte* bytes) const {
  return visit(*this, bytes, [](auto value) { return static_cast<double>(value); });
}

std::string Element::text(const std::byte* bytes) const {
  return visit(*this, bytes, [](auto value) { return fmt::format("{}", value); });
}

}  // namespace clinic::engine
