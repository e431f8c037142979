#include "runtime/lab_call.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "runtime/host_counts.hpp"
#include "runtime/profiling.hpp"
#include "support/text.hpp"

namespace clinic::runtime {
namespace {

using check::Fault;
using check::Kind;
using support::with_commas;

constexpr std::uint64_t kMostRequests = 20'000;

// In the simulator's steps, of which moving this many bytes counts as one.
constexpr std::uint64_t kMostWork = 100'000'000;
constexpr std::uint64_t kBytesInStep = 4;

constexpr std::uint64_t kLargestHeap = 32 << 20;

// Room for launches' arguments and small tables, beside a quarter of the output.
constexpr std::uint64_t kFreeBytes = 4096;

std::string_view as_text(const std::byte* bytes, std::size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

}  // namespace

std::uint64_t LabCase::capacity() const {
  std::uint64_t bytes = kLabCapacity;
  for (const engine::Buffer& array : given.buffers)
    bytes += profiling != nullptr ? array.bytes.size() : 0;
  return bytes;
}

LabCall::LabCall(const LabCase& one, Buffers& buffers, Streams& streams, HostMemory& host,
                 Sites& sites, FindingLog& log)
    : case_(one),
      buffers_(buffers),
      streams_(streams),
      host_(host),
      sites_(sites),
      log_(log),
      arrays_(one.given, one.pointers, buffers, host.guards(), log) {
  if (one.records) replay_.emplace(one.given, buffers);
  if (one.count || one.keeps_history) streams.order().keep_history();
  for (const engine::Buffer& array : one.given.buffers) {
    if (array.role == engine::Buffer::Role::output) continue;
    provenance_.add_source(as_text(array.bytes.data(), array.bytes.size()));
  }
}

void LabCall::admit(const wire::Header& call) {
  finish_transfer();
  if (case_.is_needless()) log_.give_up("It was not needed.");
  const std::uint64_t before = std::exchange(allocated_, buffers_.bytes_in_use());
  if (allocated_ > before) charge(call, (allocated_ - before) / kBytesInStep / 4);
  if (++requests_ <= kMostRequests) return;
  log_.add(buffers_.finding_at(call, Kind::timeout, Fault::too_many_calls, nullptr,
                               {with_commas(kMostRequests)}));
  throw Stop();
}

// Work counts for less while the call may still earn points for speed.
std::uint64_t LabCall::discount() const {
  const bool may_earn = case_.profiling != nullptr && !case_.profiling->is_hopeless();
  return may_earn ? engine::kMostProfiledWork / kMostWork : 1;
}

void LabCall::charge(const wire::Header& call, std::uint64_t work) {
  outcome_.work += work / discount();
  if (outcome_.work + provenance_.effort() / kBytesInStep / 4 <= kMostWork) return;
  log_.add(buffers_.finding_at(call, Kind::timeout, Fault::too_much_device_work, nullptr,
                               {with_commas(kMostWork)}));
  throw Stop();
}

std::string LabCall::begin(wire::Word room) {
  if (std::exchange(stage_, Stage::running) != Stage::starting) {
    throw std::runtime_error("the program began its case twice");
  }
  std::string words = arrays_.place(room);
  for (std::size_t i = 0; i < arrays_.arrays().size() && replay_; ++i) {
    if (const Buffer* buffer = arrays_.arrays()[i].buffer) replay_->is_argument(*buffer, i);
  }
  return words;
}

// The caller reads the outputs and reuses the inputs at once, where they are the host's.
wire::Reply LabCall::end(const wire::Header& call) {
  if (stage_ == Stage::starting) throw std::runtime_error("the program ended no case");
  if (std::exchange(stage_, Stage::returning) == Stage::returning) {
    finish(call);
    throw Stop();
  }
  wire::Header use{.op = call.op, .thread = call.thread};
  std::ranges::copy(std::string_view(check::kCaller), use.call);
  for (std::size_t i = 0; i < arrays_.arrays().size(); ++i) {
    const engine::Buffer& array = case_.given.buffers[i];
    const Buffer* buffer = buffers_.find(arrays_.arrays()[i].address);
    if (buffer == nullptr || buffer->freed_at || !buffer->host_can_reach()) continue;
    const bool is_input = array.role == engine::Buffer::Role::input;
    host_.touched(use, {arrays_.arrays()[i].address, array.bytes.size(), is_input ? 1U : 0U});
  }
  arrays_.ask_back();
  return {.next = wire::Next::ask_again};
}

void LabCall::finish(const wire::Header& call) {
  outcome_.buffers = arrays_.collect();
  for (std::size_t i = 0; i < outcome_.buffers.size(); ++i) {
    engine::Bytes& bytes = outcome_.buffers[i];
    if (case_.given.buffers[i].role == engine::Buffer::Role::input) bytes.clear();
    if (bytes.empty() || case_.pointers == compile::HostCode::device_pointers) continue;
    blame_host(call, provenance_.own_bytes_in(as_text(bytes.data(), bytes.size())));
    if (!replay_) continue;
    replay_->add_output(i, arrays_.arrays()[i].address, as_text(bytes.data(), bytes.size()));
  }
  for (const Buffer* buffer : buffers_.unfreed()) {
    if (std::ranges::count(arrays_.arrays(), buffer, &CaseArrays::Array::buffer) != 0) continue;
    log_.note(
        buffers_.finding_at(*buffer->made_by, Kind::wrong_result, Fault::never_freed, nullptr));
  }
  if (case_.count) outcome_.counts = host_counts(streams_.order().history(), counts_, sites_);
  if (replay_) outcome_.replay = std::move(*replay_).finish();
  outcome_.status = engine::Outcome::Status::finished;
}

void LabCall::blame_host(const wire::Header& call, std::uint64_t own_bytes) {
  if (own_bytes != 0) own_bytes_[sites_.find(call.trace).line.number] += own_bytes;
}

std::optional<check::Finding> LabCall::shortcut() const {
  std::uint64_t allowed = kFreeBytes;
  for (const engine::Buffer& array : case_.given.buffers) {
    if (array.role != engine::Buffer::Role::input) allowed += array.bytes.size() / 4;
  }
  std::uint64_t own = 0;
  for (const auto& [line, bytes] : own_bytes_) own += bytes;
  if (own <= allowed) return std::nullopt;
  const auto bytes = [](const auto& line) { return line.second; };
  return check::Finding{Kind::wrong_result,
                        Fault::worked_out_on_host,
                        {with_commas(own), with_commas(allowed)},
                        {{{"", std::ranges::max_element(own_bytes_, {}, bytes)->first}}}};
}

std::vector<PastOperation> LabCall::history() {
  std::vector<PastOperation> past;
  for (const Issued& one : streams_.order().history()) {
    past.push_back(
        {streams_.work_of(*one), one->wait, one->bytes, one->direction, one->shape, one->awaited});
  }
  return past;
}

void LabCall::from_host(const wire::Header& call, sim::Address to, std::string_view bytes) {
  blame_host(call, provenance_.own_bytes_in(bytes));
  if (replay_) replay_->upload(to, bytes);
  charge(call, 0);
}

void LabCall::to_host(wire::Word to, sim::Address from, std::string_view bytes) {
  provenance_.add_source(bytes);
  if (replay_) replay_->download(to, from, bytes);
}

std::byte* LabCall::device_bytes(sim::Address address) {
  const sim::Region& region = *buffers_.find(address)->region;
  return region.data + (address - region.start);
}

// The program moves its own bytes, to or from a block of the arena that is there for this alone.
bool LabCall::copy(const wire::Header& call, const wire::Copy& request) {
  const auto& [to, from, width, height, direction, symbol, queue] = request;
  const auto on_device = [&](const wire::Rows& rows) {
    const Buffer* buffer = buffers_.find(rows.address);
    return buffer != nullptr && !buffer->host_can_reach();
  };
  const auto hosts_rows = [&](const wire::Rows& rows) -> wire::Rows {
    const Buffer* buffer = buffers_.find(rows.address);
    return {buffer != nullptr ? buffers_.hosts_address(*buffer, rows.address) : rows.address,
            rows.pitch};
  };
  const auto extent = [&request](const wire::Rows& rows) {
    return (request.height - 1) * rows.pitch + request.width;
  };
  if (!arrays_.allows(call, "destination", to.address, extent(to)) ||
      !arrays_.allows(call, "source", from.address, extent(from))) {
    return false;
  }
  if (!on_device(to) && !on_device(from)) {
    host_.guards().move(hosts_rows(to), hosts_rows(from), width, height);
    return true;
  }
  charge(call, (width / kBytesInStep + 64) * height);
  if (on_device(to) && on_device(from)) {
    for (std::uint64_t row = 0; row < height; ++row) {
      const sim::Address target = to.address + row * to.pitch;
      const sim::Address source = from.address + row * from.pitch;
      std::memmove(device_bytes(target), device_bytes(source), width);
      if (replay_) replay_->copy(target, source, width);
    }
    return true;
  }
  const auto block = buffers_.arena().take(width * height, sizeof(wire::Word));
  if (!block) log_.give_up("The simulator has no room for this copy.");
  transfer_ = {call, request, *block, on_device(to)};
  const wire::Rows between{buffers_.hosts_view() + *block, width};
  // These pages may have been those of a buffer that is freed.
  host_.guards().protect({between.address, width * height}, wire::Protection::open);
  if (on_device(to)) {
    host_.guards().move(between, hosts_rows(from), width, height);
    return true;
  }
  for (std::uint64_t row = 0; row < height; ++row) {
    const sim::Address source = from.address + row * from.pitch;
    std::memcpy(buffers_.arena().data() + *block + row * width, device_bytes(source), width);
    to_host(to.address + row * to.pitch, source, as_text(device_bytes(source), width));
  }
  host_.guards().move(hosts_rows(to), between, width, height);
  return true;
}

void LabCall::finish_transfer() {
  if (!transfer_) return;
  const auto [call, request, block, is_upload] = *std::exchange(transfer_, std::nullopt);
  for (std::uint64_t row = 0; is_upload && row < request.height; ++row) {
    const sim::Address to = request.to.address + row * request.to.pitch;
    std::memcpy(device_bytes(to), buffers_.arena().data() + block + row * request.width,
                request.width);
    from_host(call, to, as_text(device_bytes(to), request.width));
  }
  buffers_.arena().give_back(block);
}

void LabCall::fill(const wire::Header& call, const wire::Rows& to, const wire::Fill& request) {
  charge(call, (request.width / kBytesInStep + 64) * request.height);
  blame_host(call, 1);
  if (!replay_ || buffers_.find(to.address)->host_can_reach()) return;
  for (std::uint64_t row = 0; row < request.height; ++row) {
    replay_->fill(to.address + row * to.pitch, request.width, request.value);
  }
}

// Memory that the host shares counts as uploaded before a launch that uses it, and as downloaded
// after one that writes it.
void LabCall::before_launch(const wire::Header& call, const Kernel& kernel, sim::Launch& launch,
                            engine::LaunchOptions& options) {
  if (replay_ && case_.profiling != nullptr && case_.profiling->has_waited()) replay_->wait();
  shared_before_.clear();
  for (const Buffer* buffer : buffers_.shared()) {
    shared_before_[buffer->region->start] = as_text(buffer->region->data, buffer->size);
    charge(call, buffer->size / kBytesInStep / 16);
  }
  std::string arguments;
  for (const std::vector<std::byte>& bytes : launch.arguments)
    arguments += as_text(bytes.data(), bytes.size());
  blame_host(call, provenance_.own_bytes_in_arguments(kernel.name, arguments));

  std::uint64_t elements = 0;
  for (const engine::Buffer& array : case_.given.buffers) elements += array.count();
  const sim::Limits asked = launch.limits;
  launch.limits = engine::limits_by_size(launch.shape, elements, case_.given.block_work);
  if (case_.profiling != nullptr) launch.limits.launch_steps = engine::kMostProfiledWork;
  launch.limits.launch_steps =
      std::min(launch.limits.launch_steps, (kMostWork + 1 - outcome_.work) * discount());
  launch.limits.stack_bytes = asked.stack_bytes;
  launch.limits.heap_bytes = std::min(asked.heap_bytes, kLargestHeap);
  options.count = case_.count;
  options.may_reverse &= launch.shape.threads() <= 4096;
  options.abandon = [this](std::uint64_t /*blocks*/) { return case_.is_needless(); };
  if (case_.before_launch) case_.before_launch(kernel.builds, options);
}

void LabCall::after_launch(const wire::Header& call, const Kernel& kernel,
                           const sim::Launch& launch, const LaunchObserver& observer,
                           const engine::Outcome& outcome) {
  if (outcome.counts) counts_.push_back(*outcome.counts);
  outcome_.gpu_fault = std::max(outcome_.gpu_fault, outcome.gpu_fault);
  for (const auto& [start, bytes] : shared_before_) {
    if (observer.uses().contains(start)) from_host(call, start, bytes);
  }
  if (replay_) replay_->launch(kernel.builds.debug()->kernel_function().name, launch);
  for (const auto& [start, before] : shared_before_) {
    const auto use = observer.uses().find(start);
    if (use == observer.uses().end() || !use->second.written) continue;
    to_host(start, start, as_text(device_bytes(start), before.size()));
    charge(call, before.size() / kBytesInStep);
  }
  // A kernel that does not end is the cause, and stops the case itself.
  if (std::ranges::count(outcome.findings, Kind::timeout, &check::Finding::kind) == 0) {
    charge(call, outcome.work);
  }
}

}  // namespace clinic::runtime
