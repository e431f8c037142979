// The one GPU that every kernel is built for, simulated on and told of, so that no verdict depends
// on the GPU at hand. It has the instructions and limits of sm_80, and an H100's multiprocessors.
// The stand-in runtime includes this file too, so it stays C++17 and includes nothing of ours.
#pragma once

#include <cstdint>

namespace clinic::sim {

struct Target {
  int arch = 80;
  std::uint64_t multiprocessors = 132;

  // The most that one launch may ask for.
  int grid[3] = {0x7fffffff, 65535, 65535};
  int block[3] = {1024, 1024, 64};
  std::uint64_t block_threads = 1024;
  std::uint64_t shared_bytes = 48 << 10;
  std::uint64_t opt_in_shared_bytes = 163 << 10;

  // What one multiprocessor holds. The driver adds `reserved_shared_bytes` to each block.
  std::uint64_t blocks = 32;
  std::uint64_t warps = 64;
  std::uint64_t registers = 64 << 10;
  std::uint64_t reserved_shared_bytes = 1024;

  // Registers are handed out eight a thread, in each quarter of a multiprocessor by itself.
  [[nodiscard]] constexpr std::uint64_t warps_that_fit(std::uint64_t thread_registers) const {
    const std::uint64_t fit = registers / 4 / (32 * round_up(thread_registers, 8)) * 4;
    return least(fit, warps);
  }

  [[nodiscard]] constexpr std::uint64_t blocks_that_fit(std::uint64_t threads,
                                                        std::uint64_t thread_registers,
                                                        std::uint64_t shared) const {
    const std::uint64_t by_warps = warps_that_fit(thread_registers) * 32 / round_up(threads, 32);
    const std::uint64_t by_shared = (opt_in_shared_bytes + reserved_shared_bytes) /
                                    round_up(shared + reserved_shared_bytes, 128);
    return least(blocks, least(by_warps, by_shared));
  }

 private:
  static constexpr std::uint64_t least(std::uint64_t a, std::uint64_t b) { return a < b ? a : b; }
  static constexpr std::uint64_t round_up(std::uint64_t size, std::uint64_t step) {
    return size == 0 ? step : (size + step - 1) / step * step;
  }
};

inline constexpr Target kTarget;

}  // namespace clinic::sim
