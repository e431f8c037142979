#include "runtime/buffers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ptx/debug_info.hpp"
#include "report/wording/wording.hpp"
#include "support/resources.hpp"
#include "support/text.hpp"

namespace clinic::runtime {
namespace {

using check::Fault;
using wire::Memory;
using wire::Status;

constexpr std::uint64_t kAlignment = 256;

// Round what the host shares, so that an overrun still has a name. A whole number of any pages.
constexpr std::uint64_t kMargin = 64 << 10;

// Past this much of a buffer, pages cost nothing until they are used. They are still unwritten.
constexpr std::uint64_t kMostGarbage = 16 << 20;

// No GPU has more, so a larger request is the program's mistake and not our limit.
constexpr std::uint64_t kLargestRealDevice = std::uint64_t{512} << 30;

constexpr wire::Word kHostsEnd = wire::Word{sim::kSharedSlots} << 40;

std::uint64_t padded(std::uint64_t size) { return (size + 3 * kMargin - 1) / kMargin * kMargin; }

}  // namespace

std::uint64_t machine_bytes() {
  static const std::uint64_t bytes = support::usable_memory();
  return bytes;
}

// Each byte has another that says whether it is written, and both must fit in half of the machine.
// A sample touches few of either, so only what the host copies in takes room.
std::uint64_t Buffers::capacity() const {
  if (is_lab_) return lab_capacity_;
  return settings_.sample_time ? std::min(wire::kArenaBytes / 2, machine_bytes() / 2)
                               : std::min(wire::kDeviceBytes, machine_bytes() / 4);
}

std::string Buffer::name() const { return ptx::plain_name(region->name); }

bool Buffer::starts_value(std::uint64_t offset) const {
  const std::uint64_t within = offset % std::max<std::uint64_t>(region->element_size, 1);
  return within == 0 || std::ranges::count(members, within, &ptx::Member::offset) != 0;
}

std::string Buffer::value_at(std::uint64_t offset) const {
  const std::uint64_t size = region->element_size;
  if (size == 0) return fmt::format("byte {} of {}", support::with_commas(offset), name());
  const auto member = std::ranges::find(members, offset % size, &ptx::Member::offset);
  return fmt::format("{}[{}]{}", name(), offset / size,
                     member == members.end() ? "" : member->path);
}

void Buffers::set_hosts_view(wire::Word address) {
  if (buffers_.empty() && address < kHostsEnd - wire::kArenaBytes) hosts_view_ = address;
}

Buffer* Buffers::place(Memory memory, std::uint64_t size, wire::Word registered_at) {
  if (size > capacity() - in_use_) return nullptr;
  const bool shared = memory != Memory::device;
  const auto block = shared    ? arena_.take(padded(size), kMargin)
                     : is_lab_ ? 0
                               : arena_.take(size, kAlignment);
  if (!block) return nullptr;
  const std::uint64_t offset = *block + (shared ? kMargin : 0);
  sim::Region region{.start = hosts_view_ + offset, .size = size, .data = arena_.data() + offset};
  if (!is_in_arena(memory)) {
    region.pages = support::Zeros<std::byte>(size);
    region.data = region.pages.data();
  }
  if (registered_at != 0) region.start = registered_at;
  sim::Region& placed = shared ? memory_.map(std::move(region), registered_at != 0 ? 0 : kMargin)
                               : memory_.add(std::move(region));
  if (shared) shared_.insert(placed.start);
  // The host's writes to what it shares cannot be seen, so all of that counts as written.
  if (!shared && settings_.profiling == nullptr) {
    std::fill_n(placed.data, std::min(size, kMostGarbage), sim::kGarbage);
    placed.definedness.start_unwritten(size);
  }
  in_use_ += size;
  return &(buffers_[placed.start] = {memory, &placed, size, *block, ++made_});
}

void Buffers::explain_no_room(const wire::Header& call, std::uint64_t size) {
  if (size > kLargestRealDevice) {
    log_.add_unless_handled(finding_at(call, check::Kind::wrong_result, Fault::huge_allocation,
                                       nullptr, {support::with_commas(size)}));
    log_.error_seen();  // it is returned
  } else if (is_lab_) {
    log_.add(finding_at(call, check::Kind::wrong_result, Fault::no_room_in_lab, nullptr,
                        {support::with_commas(size), std::to_string(lab_capacity_ >> 20)}));
  } else {
    log_.give_up(fmt::format("The simulator has room for {} MiB, and {}{} goes past that. {}",
                             support::with_commas(capacity() >> 20), call.call,
                             report::on_line(sites_.find(call.trace).line, {}),
                             settings_.advice_on_size()));
  }
}

wire::Reply Buffers::allocate(const wire::Header& call, const wire::Allocate& request) {
  if (request.memory < Memory::pinned || request.memory > Memory::managed)
    return {Status::invalid_value};
  if (request.size == 0) return {};
  Buffer* buffer = place(request.memory, request.size);
  if (buffer == nullptr) {
    explain_no_room(call, request.size);
    return {.status = Status::out_of_memory};
  }
  buffer->is_from_pool = request.queue.is_async != 0;
  buffer->region->name = buffer->plain_name();
  buffer->pitch = request.pitch;
  buffer->width = request.width;
  buffer->made_by = call;
  return {.first = buffer->region->start};
}

void Buffers::free(Buffer& buffer, const wire::Trace& trace) {
  if (is_in_arena(buffer.memory)) arena_.give_back(buffer.block);
  in_use_ -= buffer.size;
  shared_.erase(buffer.region->start);
  buffer.region->free();
  buffer.freed_at = trace;
}

bool Buffers::may_free(const wire::Header& call, const wire::Release& request) {
  Buffer* buffer = find(request.address);
  const auto refuse = [&](Fault fault, const char* right_call = "") {
    log_.add(finding_at(call, check::Kind::out_of_bounds, fault, buffer, {right_call}));
    return false;
  };
  if (buffer == nullptr || buffer->is_variable()) return refuse(Fault::foreign_free);
  if (buffer->freed_at) return refuse(Fault::double_free);
  if (request.address != buffer->region->start) return refuse(Fault::partial_free);
  if (buffer->is_registered) return refuse(Fault::wrong_kind_of_free, "cudaHostUnregister");
  const bool is_pinned = buffer->memory == Memory::pinned;
  if ((request.is_pinned != 0) == is_pinned) return true;
  return refuse(Fault::wrong_kind_of_free, is_pinned ? "cudaFreeHost" : "cudaFree");
}

void Buffers::release_all(const wire::Trace& trace) {
  for (auto& [start, buffer] : buffers_) {
    if (!buffer.is_variable() && !buffer.freed_at) free(buffer, trace);
  }
  std::erase_if(buffers_, [](const auto& entry) { return entry.second.is_registered; });
}

Status Buffers::register_memory(const wire::Header& call, const wire::RegisterMemory& request) {
  const auto [start, size] = request;
  if (start == 0 || size == 0 || start >= kHostsEnd || size > kHostsEnd - start)
    return Status::invalid_value;
  const auto next = shared_.lower_bound(start);
  if (find(start) != nullptr || (next != shared_.end() && *next < start + size) ||
      (start < hosts_view_ + arena_.size() && start + size > hosts_view_)) {
    log_.note(finding_at(call, check::Kind::wrong_result, Fault::registered_twice, nullptr));
    return Status::already_registered;
  }
  Buffer* buffer = place(Memory::pinned, size, start);
  if (buffer == nullptr) {
    explain_no_room(call, size);
    return Status::out_of_memory;
  }
  buffer->region->name = buffer->plain_name();
  buffer->made_by = call;
  buffer->is_registered = true;
  return Status::success;
}

std::uint64_t Buffers::unregister(const wire::Header& call, wire::Word address) {
  const auto found = buffers_.find(address);
  if (found == buffers_.end() || !found->second.is_registered) {
    log_.note(finding_at(call, check::Kind::wrong_result, Fault::not_registered, nullptr));
    return 0;
  }
  free(found->second, call.trace);
  return buffers_.extract(found).mapped().size;
}

void Buffers::clear(sim::Region& variable) {
  variable.definedness = {};
  if (variable.size == 0) return;
  const auto adopted = buffers_.find(variable.start);
  if (adopted != buffers_.end() && is_in_arena(adopted->second.memory))
    return arena_.clear(variable.data - arena_.data(), variable.size);
  variable.pages = support::Zeros<std::byte>(variable.size);
  variable.data = variable.pages.data();
}

wire::Word Buffers::adopt(sim::Region& variable, bool managed) {
  const std::uint64_t size = variable.size;
  if (is_lab_ && buffers_.contains(variable.start)) return 0;
  if (is_lab_ && !managed) {
    variable.used = sim::Region::kAllUsed;
    buffers_[variable.start] = {Memory::device, &variable, size};
    return 0;
  }
  const auto block = arena_.take(padded(size), kMargin);
  if (!block) log_.give_up("The simulator has no room for the program's __device__ variables.");
  const std::uint64_t offset = *block + kMargin;
  std::copy_n(variable.data, size, arena_.data() + offset);
  variable.data = arena_.data() + offset;
  variable.pages = {};
  variable.used = sim::Region::kAllUsed;
  buffers_[variable.start] = {managed ? Memory::managed : Memory::device, &variable, size};
  if (managed) {
    // The host may hand a kernel its own address for the variable.
    sim::Region& twin = memory_.map(
        {.name = variable.name, .start = hosts_view_ + offset, .size = size, .data = variable.data},
        kMargin);
    buffers_[twin.start] = {Memory::managed, &twin, size};
    shared_.insert(twin.start);
  }
  return hosts_view_ + offset;
}

Buffer* Buffers::find(sim::Address address) {
  const sim::Region* region = memory_.find(address);
  const auto found = region == nullptr ? buffers_.end() : buffers_.find(region->start);
  return found == buffers_.end() ? nullptr : &found->second;
}

std::vector<Buffer*> Buffers::shared() {
  std::vector<Buffer*> found;
  for (const sim::Address start : shared_) found.push_back(&buffers_.at(start));
  return found;
}

std::vector<const Buffer*> Buffers::unfreed() const {
  std::vector<const Buffer*> found;
  for (const auto& [start, buffer] : buffers_) {
    if (!buffer.is_variable() && !buffer.freed_at) found.push_back(&buffer);
  }
  return found;
}

wire::Word Buffers::hosts_address(const Buffer& buffer, sim::Address address) const {
  return buffer.is_registered ? address : arena_address(buffer, address);
}

wire::Word Buffers::arena_address(const Buffer& buffer, sim::Address address) const {
  return hosts_view_ + (buffer.region->data - arena_.data()) + (address - buffer.region->start);
}

wire::Span Buffers::pages_of(const Buffer& buffer) const {
  return {hosts_view_ + buffer.block, buffer.host_can_reach() ? padded(buffer.size) : buffer.size};
}

std::optional<sim::Address> Buffers::watched_address(sim::Address address) {
  const Buffer* buffer = find(address);
  if (buffer != nullptr && buffer->host_can_reach()) return hosts_address(*buffer, address);
  return settings_.check_races ? std::optional(address) : std::nullopt;
}

const std::byte* Buffers::contents_at(sim::Address address) const {
  const sim::Region* region = memory_.find(address);
  if (region == nullptr || address - region->start >= region->size) return nullptr;
  return region->data + (address - region->start);
}

check::Allocation Buffers::allocation_of(const Buffer& buffer) {
  if (!buffer.made_by) return {buffer.name()};
  return {buffer.name(),
          buffer.kernel,
          buffer.made_by->call,
          sites_.find(buffer.made_by->trace).line,
          buffer.size,
          buffer.pitch,
          buffer.width,
          buffer.freed_at ? std::optional(sites_.find(*buffer.freed_at).line) : std::nullopt};
}

check::Finding Buffers::finding_at(const wire::Header& call, check::Kind kind, Fault fault,
                                   const Buffer* buffer, std::vector<std::string> details) {
  details.insert(details.begin(), call.call);
  check::Finding finding{kind, fault, std::move(details), {sites_.find(call.trace)}};
  if (buffer != nullptr) finding.allocation = allocation_of(*buffer);
  return finding;
}

}  // namespace clinic::runtime
