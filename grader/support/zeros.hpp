// An array that starts as zeros, and takes time and memory only for the pages that are used.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

namespace clinic::support {

template <class T>
class Zeros {
 public:
  Zeros() = default;
  explicit Zeros(std::size_t count) : items_(take(count * sizeof(T)), {count * sizeof(T)}) {}

  [[nodiscard]] T* data() const { return items_.get(); }
  T& operator[](std::size_t index) const { return data()[index]; }
  [[nodiscard]] std::size_t size() const { return items_.get_deleter().bytes / sizeof(T); }

 private:
  // Below this, clearing memory that malloc has at hand is quicker than the faults of new pages.
  static constexpr std::size_t kFewestMapped = std::size_t{1} << 20;

  struct Release {
    std::size_t bytes;
    void operator()(T* items) const {
      bytes < kFewestMapped ? std::free(items) : void(::munmap(items, bytes));
    }
  };

  static T* take(std::size_t bytes) {
    void* start = bytes < kFewestMapped ? std::calloc(bytes + 1, 1)
                                        : ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == nullptr || start == MAP_FAILED) throw std::bad_alloc();
    return static_cast<T*>(start);
  }

  std::unique_ptr<T, Release> items_{nullptr, {0}};
};

}  // namespace clinic::support
