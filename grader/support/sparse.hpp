// A huge array that starts as zeros and takes memory only in the pieces that are used. Unlike
// `Zeros` it needs no system call, so it suits a short life. Many threads may index it at once.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

namespace clinic::support {

template <class T>
class Sparse {
 public:
  explicit Sparse(std::size_t count) : pieces_((count + kPiece - 1) / kPiece) {}
  Sparse(const Sparse&) = delete;
  Sparse& operator=(const Sparse&) = delete;
  ~Sparse() {
    for (const auto& piece : pieces_) delete piece.load(std::memory_order_relaxed);
  }

  std::atomic<T>& operator[](std::size_t index) {
    std::atomic<Piece*>& place = pieces_[index / kPiece];
    Piece* piece = place.load(std::memory_order_acquire);
    if (piece == nullptr) [[unlikely]] {
      auto made = std::make_unique<Piece>();
      if (place.compare_exchange_strong(piece, made.get())) piece = made.release();
    }
    return (*piece)[index % kPiece];
  }

 private:
  static constexpr std::size_t kPiece = 1024;
  using Piece = std::array<std::atomic<T>, kPiece>;

  std::vector<std::atomic<Piece*>> pieces_;
};

}  // namespace clinic::support
