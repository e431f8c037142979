#include "engine/refusal.hpp"

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace clinic::engine {
namespace {

using check::Fault;
using sim::kTarget;

check::Finding refusal(Fault fault, std::initializer_list<std::uint64_t> numbers) {
  check::Finding finding{check::Kind::wrong_result, fault};
  for (const std::uint64_t number : numbers)
    finding.details.push_back(support::with_commas(number));
  return finding;
}

std::optional<check::Finding> refusal_of(const std::string& name, sim::Dim3 size, const int* most) {
  for (std::size_t axis = 0; const int value : {size.x, size.y, size.z}) {
    if (value < 1 || value > most[axis]) {
      check::Finding finding = refusal(
          Fault::bad_dimension, {static_cast<unsigned>(value), static_cast<unsigned>(most[axis])});
      finding.details.push_back(name + '.' + "xyz"[axis]);
      return finding;
    }
    ++axis;
  }
  return std::nullopt;
}

}  // namespace

std::uint64_t KernelLimits::most_threads() const {
  return std::min(bound_threads, kTarget.warps_that_fit(registers) * sim::kWarpSize);
}

std::optional<check::Finding> refusal_of(const sim::Shape& shape, std::uint64_t dynamic_shared,
                                         const KernelLimits& limits) {
  if (auto finding = refusal_of("gridDim", shape.grid, kTarget.grid)) return finding;
  if (auto finding = refusal_of("blockDim", shape.block, kTarget.block)) return finding;
  const auto threads = static_cast<std::uint64_t>(shape.block.count());
  if (threads > kTarget.block_threads) {
    return refusal(Fault::too_many_threads, {threads, kTarget.block_threads});
  }
  if (threads > kTarget.warps_that_fit(limits.registers) * sim::kWarpSize) {
    return refusal(Fault::too_many_registers, {threads, limits.most_threads(), limits.registers});
  }
  if (threads > limits.bound_threads) {
    return refusal(Fault::over_launch_bounds, {threads, limits.bound_threads});
  }
  if (dynamic_shared <= limits.dynamic_shared) return std::nullopt;
  return refusal(Fault::too_much_shared, {dynamic_shared, limits.dynamic_shared});
}

std::optional<check::Finding> refusal_to_cooperate(const sim::Shape& shape, std::uint64_t shared,
                                                   const KernelLimits& limits) {
  const auto blocks = static_cast<std::uint64_t>(shape.grid.count());
  const std::uint64_t each = kTarget.blocks_that_fit(shape.block.count(), limits.registers, shared);
  if (blocks <= each * kTarget.multiprocessors) return std::nullopt;
  return refusal(Fault::too_many_to_cooperate, {blocks, each * kTarget.multiprocessors, each});
}

}  // namespace clinic::engine
