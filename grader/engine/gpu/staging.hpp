// Memory that we share with a worker, and that the GPU copies from and to directly. It has several
// slots, so that some threads can pack and inspect while another's launches run.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "support/descriptor.hpp"

namespace clinic::engine::gpu {

class Staging {
 public:
  static constexpr std::size_t kSlots = 4;
  // Only the pages that are used take memory.
  static constexpr std::size_t kSlotSize = std::size_t{1} << 30;
  static constexpr std::size_t kHeaderSize = 4096;
  static constexpr std::size_t kCapacity = kSlotSize - kHeaderSize;

  Staging();
  // Maps the file of another process's `Staging`.
  explicit Staging(support::Descriptor file);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  [[nodiscard]] int fd() const { return file_.get(); }

  // A slot starts with the index of the launch that is running.
  [[nodiscard]] std::byte* start(std::size_t slot) const { return base_ + slot * kSlotSize; }
  [[nodiscard]] std::atomic_ref<std::uint32_t> progress(std::size_t slot) const {
    return std::atomic_ref(*reinterpret_cast<std::uint32_t*>(start(slot)));
  }
  [[nodiscard]] std::span<std::byte> images(std::size_t slot) const {
    return {start(slot) + kHeaderSize, kCapacity};
  }

  // Gives the slot new pages. A copy that a killed worker had queued then lands on the old ones.
  void renew(std::size_t slot) const;

 private:
  support::Descriptor file_;
  std::byte* base_ = nullptr;
};

}  // namespace clinic::engine::gpu
