// Which of a program's operations CUDA runs before which, and which the host has waited for.
// Work runs here when it is issued, so this is all that tells a right order from a lucky one.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "check/finding.hpp"
#include "ptx/module.hpp"
#include "runtime/standin/wire.hpp"

namespace clinic::runtime {

using StreamId = std::uint64_t;

// What the host does itself, in no stream. All of its threads count as one.
inline constexpr StreamId kHost = 0;
inline constexpr StreamId kLegacy = 1;

// A vector clock: a set of operations which, with any, holds those before it in its stream.
class Clock {
 public:
  Clock() = default;
  explicit Clock(std::uint64_t floor) : floor_(floor) {}

  void add(StreamId stream, std::uint64_t number);
  void join(const Clock& other);

  [[nodiscard]] bool holds(StreamId stream, std::uint64_t number) const;
  [[nodiscard]] bool holds(const Clock& other) const;

  // The last operation of each stream, other than those under the floor.
  [[nodiscard]] const std::map<StreamId, std::uint64_t>& latest() const { return latest_; }

 private:
  std::uint64_t floor_ = 0;  // All up to this number are held, which keeps `latest_` short.
  std::map<StreamId, std::uint64_t> latest_;
};

// What a call waits for before it returns.
enum class HostWait {
  none,
  incidental,    // its work, on today's drivers, although CUDA does not promise it
  earlier_work,  // what its work follows, but not that work itself
  all,
};

struct Operation {
  using Kind = check::StreamWork::Kind;
  Kind kind = Kind::marker;
  wire::Header call{};  // `Sites` finds its line
  StreamId stream = kHost;
  HostWait wait = HostWait::none;

  std::uint64_t bytes = 0;                                // of a copy, fill or allocation
  wire::Direction direction = wire::Direction::inferred;  // that a copy really has
  wire::Memory memory = wire::Memory::device;  // that is allocated, or the host's side of a copy

  std::string kernel;
  sim::Shape shape;
  const ptx::Module* module = nullptr;  // which names the files of its lines
  bool has_fence = false;
  bool has_system_scope = false;  // so it may signal to the host while it runs

  // Of a stream's wait for an event: the number of its last record, or 0 if it has none.
  std::optional<std::uint64_t> awaited;

  // `StreamOrder` sets the number, from 1, and adds to the clock.
  std::uint64_t number = 0;
  Clock follows;  // all that has finished before it starts

  [[nodiscard]] bool is_in(const Clock& clock) const { return clock.holds(stream, number); }
  [[nodiscard]] Clock with_itself() const;
};

using Issued = std::shared_ptr<const Operation>;

// Whether a GPU may run the two at once.
inline bool may_overlap(const Operation& a, const Operation& b) {
  return a.number != b.number && !a.is_in(b.follows) && !b.is_in(a.follows);
}

class StreamOrder {
 public:
  // A blocking stream and the legacy stream wait for each other. A per-thread stream is one.
  StreamId add_stream(bool is_blocking);

  // All that an operation would follow if it were issued to that stream now.
  [[nodiscard]] Clock next_in(StreamId stream) const;
  [[nodiscard]] const Clock& everything() const { return everything_; }

  Issued issue(Operation operation);

  // Carries out the operation's `wait`.
  void return_from(const Issued& operation);
  void host_learns(const Clock& finished);

  // What the host is sure has finished, and how often that has grown.
  [[nodiscard]] const Clock& finished() const { return finished_; }
  [[nodiscard]] std::uint64_t finished_version() const { return finished_version_; }

  // A call since that operation which happens to wait for it, or null.
  [[nodiscard]] const Operation* incidental_wait_for(const Operation& operation) const {
    return incidental_wait_for(operation.stream, operation.number);
  }

  // Whether by a sure wait or an incidental one.
  [[nodiscard]] bool has_waited_for(const Clock& work) const;

  // Every operation from now on, waits included. A long program has millions, so it is on request.
  void keep_history() { keeps_history_ = true; }
  [[nodiscard]] const std::vector<Issued>& history() const { return history_; }

 private:
  struct Stream {
    bool is_blocking = false;
    Clock issued;
    Issued incidental_wait;
  };

  [[nodiscard]] const Operation* incidental_wait_for(StreamId stream, std::uint64_t number) const;

  std::vector<Stream> streams_{{}, {.is_blocking = true}};  // by id
  Clock blocking_;                                          // the work of all blocking streams
  Clock everything_;
  Clock finished_;
  std::uint64_t finished_version_ = 0;
  std::uint64_t count_ = 0;
  bool keeps_history_ = false;
  std::vector<Issued> history_;
};

}  // namespace clinic::runtime
