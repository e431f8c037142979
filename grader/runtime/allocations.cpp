#include "runtime/allocations.hpp"

namespace clinic::runtime {

Footprint Allocations::all_of(const Buffer& buffer) const {
  Footprint footprint;
  if (const auto start = buffers_.watched_address(buffer.region->start)) {
    footprint.add(*start, buffer.size, sim::Action::write);
  }
  return footprint;
}

void Allocations::forget(wire::Word start, std::uint64_t size) {
  streams_.races().forget(start, size);
  if (sim::slot_of(start) < sim::kSharedSlots) guards_.refresh({start, size});
}

wire::Reply Allocations::allocate(const wire::Header& call, const wire::Allocate& request) {
  const bool is_async = request.queue.is_async != 0;
  const StreamId stream = is_async ? streams_.find(call, request.queue.stream) : kHost;
  const wire::Reply reply = buffers_.allocate(call, request);
  const Buffer* buffer = buffers_.find(reply.first);
  if (buffer == nullptr) return reply;
  // A buffer that was freed long ago may have had these pages.
  if (buffers_.is_in_arena(buffer->memory))
    guards_.protect(buffers_.pages_of(*buffer), wire::Protection::open);
  streams_.issue({.kind = Operation::Kind::allocation,
                  .call = call,
                  .stream = stream,
                  .bytes = request.size,
                  .memory = buffer->memory},
                 is_async ? all_of(*buffer) : Footprint());
  return reply;
}

// CUDA says that cudaFree "may" wait for the device, and that for memory from cudaMallocAsync it
// does not. Whatever it waits for, it frees no other memory that is still in use.
wire::Reply Allocations::release(const wire::Header& call, const wire::Release& request) {
  const bool is_async = request.queue.is_async != 0;
  const StreamId stream = is_async ? streams_.enter(call, request.queue.stream) : kHost;
  Buffer* buffer = buffers_.find(request.address);
  const bool waits = !is_async && (buffer == nullptr || !buffer->is_from_pool);
  if (waits) streams_.wait(call, streams_.order().everything(), HostWait::incidental);
  if (!buffers_.may_free(call, request)) return {wire::Status::invalid_value};

  streams_.issue({.kind = Operation::Kind::release,
                  .call = call,
                  .stream = stream,
                  .bytes = buffer->size,
                  .memory = buffer->memory},
                 waits ? Footprint() : all_of(*buffer));
  buffers_.free(*buffer, call.trace);
  forget(request.address, buffer->size);
  if (buffer->host_can_reach())
    guards_.protect(buffers_.pages_of(*buffer), wire::Protection::barred);
  return {};
}

wire::Reply Allocations::unregister(const wire::Header& call, wire::Word address) {
  streams_.wait(call, streams_.order().everything(), HostWait::incidental);
  const std::uint64_t size = buffers_.unregister(call, address);
  if (size == 0) return {wire::Status::not_registered};
  forget(address, size);
  return {};
}

}  // namespace clinic::runtime
