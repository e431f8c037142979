// The program's streams. Every operation is issued here, and checked against those before it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/buffers.hpp"
#include "runtime/host_functions.hpp"
#include "runtime/stream_races.hpp"

namespace clinic::runtime {

// Thrown to answer a request at once: with an error, or by having the program ask again.
struct EarlyReply {
  wire::Reply reply;
};

class Profiling;

class Streams {
 public:
  Streams(Buffers& buffers, Sites& sites, FindingLog& log, Profiling* profiling = nullptr);

  wire::Reply create(const wire::Header& call, const wire::CreateStream& request);
  wire::Reply describe(const wire::Header& call, wire::Word handle);
  wire::Reply destroy(const wire::Header& call, wire::Word handle);
  void destroy_all() { alive_.clear(); }

  // Throws `EarlyReply` if the handle is no stream's.
  StreamId find(const wire::Header& call, wire::Word handle);

  // For work that runs as it is issued. Also throws while a host function comes before it.
  StreamId enter(const wire::Header& call, wire::Word handle);

  // After the operation has run. Reports its races, and carries out its wait.
  Issued issue(Operation operation, Footprint footprint = {});

  // These throw `EarlyReply` until the host functions among that work have finished.
  Issued wait(const wire::Header& call, const Clock& work, HostWait how = HostWait::all);
  wire::Reply wait_for_stream(const wire::Header& call, const wire::WaitForStream& request);

  // Unfinished work is not ready the first time, as on a GPU, and a program must ask again. A query
  // that succeeds is a wait.
  wire::Status query(const wire::Header& call, const Clock& work, bool& has_asked);

  wire::Reply next_function();

  // For findings: that operation waits for an event whose last record, if any, is that one.
  void note_event_wait(const Issued& wait, const Issued& record) {
    streams_[wait->stream].event_wait = {wait, record};
  }

  check::StreamWork work_of(const Operation& operation);
  void report(const StreamConflict& conflict);

  // Whether the host has waited since this was last asked, and so may see what kernels printed.
  bool take_wait() { return std::exchange(has_waited_, false); }

  StreamOrder& order() { return order_; }
  StreamRaces& races() { return races_; }
  HostFunctions& functions() { return functions_; }

  // How many copies, fills and frees have changed the device's memory.
  [[nodiscard]] std::uint64_t changes() const { return changes_; }

 private:
  struct Stream {
    check::StreamName name;
    wire::Trace made_at{};
    wire::CreateStream request{};
    bool has_asked = false;
    std::optional<std::pair<Issued, Issued>> event_wait;  // the last
  };

  StreamId add(const Stream& stream);
  void refuse_in_host_function(const wire::Header& call);
  check::StreamWork work_of(const StreamConflict::Side& side);

  Buffers& buffers_;
  Sites& sites_;
  FindingLog& log_;
  Profiling* profiling_;
  StreamOrder order_;
  StreamRaces races_;
  HostFunctions functions_{order_};
  std::vector<Stream> streams_;                // by id
  std::map<wire::Word, StreamId> alive_;       // by handle
  std::map<wire::Word, StreamId> per_thread_;  // by thread
  std::uint64_t created_ = 0;
  std::uint64_t polls_behind_function_ = 0;
  std::uint64_t changes_ = 0;
  bool has_waited_ = false;
};

}  // namespace clinic::runtime
