#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace clinic::engine {

// CUDA's `half`, for the host.
struct Half {
  std::uint16_t bits = 0;

  static Half nearest(double number);
  [[nodiscard]] float value() const;
};

// The type of a buffer's elements or of a scalar argument.
struct Element {
  enum class Kind : std::uint8_t { signed_integer, unsigned_integer, floating };
  Kind kind = Kind::signed_integer;
  std::size_t size = 4;

  template <class T>
  static constexpr Element of() {
    static_assert((std::is_arithmetic_v<T> || std::is_same_v<T, Half>)&&sizeof(T) <= 8);
    if (!std::is_integral_v<T>) return {Kind::floating, sizeof(T)};
    return {std::is_signed_v<T> ? Kind::signed_integer : Kind::unsigned_integer, sizeof(T)};
  }

  // The element that starts at `bytes`.
  [[nodiscard]] double number(const std::byte* bytes) const;
  [[nodiscard]] std::string text(const std::byte* bytes) const;
};

}  // namespace clinic::engine
