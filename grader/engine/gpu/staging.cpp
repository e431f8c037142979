#include "engine/gpu/staging.hpp"

#include <sys/mman.h>
#include <sys/random.h>

namespace clinic::engine::gpu {
namespace {

using support::checked;

constexpr std::size_t kSize = Staging::kSlots * Staging::kSlotSize;

support::Descriptor new_file() {
  support::Descriptor file(checked(::memfd_create("staging", MFD_CLOEXEC), "memfd_create"));
  checked(::ftruncate(file.get(), kSize), "ftruncate");
  return file;
}

// A kernel can address pinned memory, and other slots hold other kernels' answers. So they lie at
// no fixed distance from its buffers, and a wrong guess is a fault that fails it.
void* unguessable_address() {
  std::uintptr_t bits = 0;
  checked(::getrandom(&bits, sizeof bits, 0), "getrandom");
  constexpr std::uintptr_t kLowest = std::uintptr_t{1} << 45;
  return reinterpret_cast<void*>(kLowest + (bits % kLowest & ~std::uintptr_t{0xFFFF}));
}

}  // namespace

Staging::Staging() : Staging(new_file()) {}

Staging::Staging(support::Descriptor file) : file_(std::move(file)) {
  void* base = ::mmap(unguessable_address(), kSize, PROT_READ | PROT_WRITE, MAP_SHARED, fd(), 0);
  if (base == MAP_FAILED) checked(-1, "mmap");
  base_ = static_cast<std::byte*>(base);
}

Staging::~Staging() { ::munmap(base_, kSize); }

void Staging::renew(std::size_t slot) const { ::madvise(start(slot), kSlotSize, MADV_REMOVE); }

}  // namespace clinic::engine::gpu
