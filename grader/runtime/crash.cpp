// What went wrong in the program's own code, on the host.
#include "runtime/server.hpp"

namespace clinic::runtime {

using check::Fault;
using check::Kind;

// x86 gives no address for a fault far out, but then the pointer is still in a register.
void Server::crashed(const wire::Header& call, support::MessageReader& request) {
  const wire::Word address = request.get<wire::Crashed>().address;
  while (!request.rest().empty()) {
    const auto pointer = request.get<wire::Word>();
    const Buffer* buffer = buffers_.find(pointer);
    if (buffer == nullptr || buffer->host_can_reach()) continue;
    if (address != 0 && sim::slot_of(address << 8) != sim::slot_of(pointer << 8)) continue;
    return log_.add(
        buffers_.finding_at(call, Kind::out_of_bounds, Fault::host_uses_device, buffer));
  }
  crash_ = call.trace;
}

// A whole page was barred to the host, so that very byte may still have been its to use.
void Server::touched(const wire::Header& call, wire::Word address) {
  if (const Buffer* buffer = buffers_.find(address); buffer != nullptr && buffer->freed_at) {
    return log_.add(buffers_.finding_at(call, Kind::out_of_bounds, Fault::host_uses_freed, buffer));
  }
  for (const auto& [span, buffer, kernel, shape, launch] : unawaited_.writes) {
    if (address - span.start >= span.size) continue;
    check::Finding finding =
        buffers_.finding_at(call, Kind::race, Fault::host_does_not_wait, buffer);
    finding.kernel = kernel;
    finding.launch = {shape, sites_.find(launch).line};
    return log_.add(finding);
  }
}

}  // namespace clinic::runtime
