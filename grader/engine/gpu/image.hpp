// A launch's buffers as one run of bytes, each between two guard zones. It is packed here, goes to
// the GPU and back whole, and is inspected here.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/outcome.hpp"

namespace clinic::engine::gpu {

inline constexpr std::size_t kAlignment = 256;
inline constexpr std::size_t kGuardBefore = 1024;
inline constexpr std::size_t kGuardAfter = 4096;  // at least; it starts at the buffer's last byte

constexpr std::size_t round_up(std::size_t size, std::size_t step) {
  return (size + step - 1) / step * step;
}

// A multiple of kAlignment.
std::size_t image_size(const Launch& launch);

// Where a buffer's first element lies in the image.
std::size_t offset_of(const Launch& launch, std::size_t buffer);

void pack(const Launch& launch, std::span<std::byte> image);

// The outputs of a launch that finished, and a finding if it wrote to a guard zone or an input.
Outcome inspect(const Launch& launch, std::span<const std::byte> image);

}  // namespace clinic::engine::gpu
