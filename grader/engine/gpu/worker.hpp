// One GPU, as seen from outside the process that has it open.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/gpu/protocol.hpp"
#include "engine/gpu/staging.hpp"
#include "support/child.hpp"

namespace clinic::engine::gpu {

// Safe to use from many threads at once.
class Worker {
 public:
  // One slot of the staging memory, for as long as this lives. It waits for one to be free.
  class Lease {
   public:
    explicit Lease(Worker& worker);
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    [[nodiscard]] std::span<std::byte> images() const { return worker_.staging_.images(slot_); }

    // Waits its turn. After an error, the images are gone.
    Reply exchange(Request request, bool impatient = false);

    // The launch that was running when the last exchange failed.
    [[nodiscard]] std::size_t failed_launch() const { return failed_launch_; }

   private:
    Worker& worker_;
    std::size_t slot_ = 0;
    std::size_t failed_launch_ = 0;
  };

  struct Limits {
    std::chrono::milliseconds patience;
    std::chrono::milliseconds retry_after;
  };

  // How the GPU fared when it was last asked for anything.
  struct Condition {
    bool opened = false;
    std::string trouble;  // as a reply's
    std::chrono::steady_clock::time_point retry_at;

    // Whether other GPUs should be asked first.
    [[nodiscard]] bool is_shunned() const {
      return !trouble.empty() && std::chrono::steady_clock::now() < retry_at;
    }
  };

  Worker(int index, Limits limits);

  // Starts its process ahead of the first exchange, and waits for nothing.
  void start();

  // Call it at most once, after `start` and before any exchange.
  GpuSurvey survey();

  // The threads that hold a lease or wait for one.
  [[nodiscard]] int users() const { return users_; }
  [[nodiscard]] Condition condition() const;

 private:
  enum class Stage { started, surveyed, open };

  Reply open();
  Reply await_reply(std::size_t slot, std::chrono::milliseconds patience);

  const int index_;
  const Limits limits_;
  const Staging staging_;
  std::atomic<int> users_ = 0;

  mutable std::mutex condition_mutex_;
  Condition condition_;

  std::mutex slots_mutex_;
  std::condition_variable slot_freed_;
  std::vector<std::size_t> free_slots_;

  std::mutex process_mutex_;
  std::optional<support::Child> process_;
  Stage stage_ = Stage::started;
};

}  // namespace clinic::engine::gpu
