// A warp's worth of values. The simulator runs one instruction for 32 lanes at a time.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace clinic::sim {

inline constexpr unsigned kWarpSize = 32;

// One bit a lane.
using Mask = std::uint32_t;
inline constexpr Mask kAllLanes = ~Mask{0};

// With more lanes than this, a vector of all 32 is quicker than one lane at a time.
inline constexpr int kFewLanes = 4;

// One register, of any type. Only the low bits of that type count: whoever reads a register ignores
// the rest, and a predicate is bit 0.
struct alignas(32) Row : std::array<std::uint64_t, kWarpSize> {};

// Four lanes of a row, for the loops that must be vectorised whatever the compiler makes of them.
using Quad [[gnu::vector_size(32), gnu::may_alias]] = std::uint64_t;
inline constexpr unsigned kQuads = kWarpSize / 4;

inline const Quad* quads_of(const Row& row) { return reinterpret_cast<const Quad*>(row.data()); }
inline Quad* quads_of(Row& row) { return reinterpret_cast<Quad*>(row.data()); }

// A plain assignment or fill of this size becomes a string instruction, which is slow to start.
inline void copy_row(Row& to, const Row& from) {
#pragma GCC unroll 8
  for (unsigned i = 0; i < kQuads; ++i) quads_of(to)[i] = quads_of(from)[i];
}
inline void fill_row(Row& row, std::uint64_t value) {
#pragma GCC unroll 8
  for (unsigned i = 0; i < kQuads; ++i) quads_of(row)[i] = Quad{} + value;
}

// The bits that any of the four has.
inline std::uint64_t bits_in(const Quad& quad) { return quad[0] | quad[1] | quad[2] | quad[3]; }

[[gnu::always_inline]] inline bool is_zero(const Quad& quad) {
#ifdef __AVX2__
  using Signed [[gnu::vector_size(32)]] = long long;
  return __builtin_ia32_ptestz256(Signed(quad), Signed(quad)) != 0;
#else
  return bits_in(quad) == 0;
#endif
}

constexpr Mask lane_bit(unsigned lane) { return Mask{1} << lane; }
constexpr bool has_lane(Mask mask, unsigned lane) { return ((mask >> lane) & 1) != 0; }
constexpr unsigned first_lane(Mask mask) { return std::countr_zero(mask); }

// Ones in the low `bits` bits, from 0 to 64.
constexpr std::uint64_t low_bits(unsigned bits) {
  return bits >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << bits) - 1;
}

// For `for (unsigned lane : Lanes(mask))`.
class Lanes {
 public:
  explicit constexpr Lanes(Mask mask) : rest_(mask) {}
  [[nodiscard]] constexpr Lanes begin() const { return *this; }
  [[nodiscard]] static constexpr Lanes end() { return Lanes(0); }
  constexpr unsigned operator*() const { return first_lane(rest_); }
  constexpr void operator++() { rest_ &= rest_ - 1; }
  constexpr bool operator==(const Lanes&) const = default;

 private:
  Mask rest_;
};

}  // namespace clinic::sim
