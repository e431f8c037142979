#include "runtime/crash.hpp"

namespace clinic::runtime {

using check::Fault;
using check::Finding;
using check::Kind;

// x86 gives no address for a fault that far out, but then the pointer is still in a register.
std::optional<Finding> device_memory_finding(Buffers& buffers, const wire::Header& call,
                                             wire::Word address,
                                             std::span<const wire::Word> registers) {
  const Buffer* buffer = nullptr;
  for (const wire::Word candidate : registers) {
    const Buffer* near = buffers.find(candidate);
    if (buffer != nullptr || near == nullptr || near->host_can_reach()) continue;
    if (address == 0 || sim::slot_of(address << 8) == sim::slot_of(candidate << 8)) buffer = near;
  }
  if (buffer == nullptr) return std::nullopt;
  return buffers.finding_at(call, Kind::out_of_bounds, Fault::host_uses_device, buffer);
}

std::optional<Finding> touch_finding(Buffers& buffers, Sites& sites, const Unawaited& unawaited,
                                     const wire::Header& call, wire::Word address) {
  if (const Buffer* buffer = buffers.find(address); buffer != nullptr && buffer->freed_at) {
    return buffers.finding_at(call, Kind::out_of_bounds, Fault::host_uses_freed, buffer);
  }
  for (const auto& [span, buffer, kernel, shape, launch] : unawaited.writes) {
    if (address - span.start >= span.size) continue;
    Finding finding = buffers.finding_at(call, Kind::race, Fault::host_does_not_wait, buffer);
    finding.kernel = kernel;
    finding.launch = {shape, sites.find(launch).line};
    return finding;
  }
  return std::nullopt;
}

}  // namespace clinic::runtime
