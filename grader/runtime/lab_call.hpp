// One call of a lab's host function, as the server sees it. Every byte between the host and the
// device passes through here, and all work is charged here.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "runtime/case_arrays.hpp"
#include "runtime/host_memory.hpp"
#include "runtime/launch_observer.hpp"
#include "runtime/modules.hpp"
#include "runtime/past_operation.hpp"
#include "runtime/provenance.hpp"
#include "runtime/replay.hpp"

namespace clinic::runtime {

class Profiling;

struct LabCase {
  const engine::Launch& given;
  compile::HostCode pointers;
  std::shared_ptr<const DeviceCode> code;
  bool count = false;
  bool records = false;  // for a GPU to repeat
  std::function<bool()> is_needless;
  std::function<void(const engine::Kernel&, engine::LaunchOptions&)> before_launch;
  bool keeps_history = false;
  const Profiling* profiling = nullptr;

  // The bytes that the program may allocate through CUDA. A profiled case's own are beside that.
  [[nodiscard]] std::uint64_t capacity() const;
};

class LabCall {
 public:
  LabCall(const LabCase& one, Buffers& buffers, Streams& streams, HostMemory& host, Sites& sites,
          FindingLog& log);

  // Before each request. All of these throw `Stop` once the case has had its share.
  void admit(const wire::Header& call);

  std::string begin(wire::Word room);
  wire::Reply end(const wire::Header& call);

  // A copy that CUDA accepts. False if it overruns an argument.
  bool copy(const wire::Header& call, const wire::Copy& request);
  void fill(const wire::Header& call, const wire::Rows& to, const wire::Fill& request);
  void before_launch(const wire::Header& call, const Kernel& kernel, sim::Launch& launch,
                     engine::LaunchOptions& options);
  void after_launch(const wire::Header& call, const Kernel& kernel, const sim::Launch& launch,
                    const LaunchObserver& observer, const engine::Outcome& outcome);

  // All but the findings, which are the log's. It is `finished` if the function returned.
  engine::Outcome& outcome() { return outcome_; }

  // If the host made up more than a small part of what it gave to the device or left as the output.
  [[nodiscard]] std::optional<check::Finding> shortcut() const;

  std::vector<PastOperation> history();

 private:
  struct Transfer {
    wire::Header call;
    wire::Copy request;
    std::uint64_t block = 0;  // in the arena
    bool is_upload = false;
  };

  [[nodiscard]] std::uint64_t discount() const;
  void charge(const wire::Header& call, std::uint64_t work);
  void blame_host(const wire::Header& call, std::uint64_t own_bytes);
  void from_host(const wire::Header& call, sim::Address to, std::string_view bytes);
  void to_host(wire::Word to, sim::Address from, std::string_view bytes);
  void finish_transfer();
  void finish(const wire::Header& call);
  std::byte* device_bytes(sim::Address address);

  const LabCase& case_;
  Buffers& buffers_;
  Streams& streams_;
  HostMemory& host_;
  Sites& sites_;
  FindingLog& log_;
  CaseArrays arrays_;
  Provenance provenance_;
  std::optional<Replay> replay_;
  std::optional<Transfer> transfer_;
  std::map<sim::Address, std::string> shared_before_;  // a launch's, by start
  std::vector<check::Counts> counts_;
  std::map<int, std::uint64_t> own_bytes_;  // by line
  engine::Outcome outcome_{.status = engine::Outcome::Status::stopped};
  std::uint64_t requests_ = 0;
  std::uint64_t allocated_ = 0;  // at the last request
  enum class Stage { starting, running, returning } stage_ = Stage::starting;
};

}  // namespace clinic::runtime
