#include "runtime/replay.hpp"

#include <algorithm>
#include <cstring>

namespace clinic::runtime {
namespace {

using Role = engine::Buffer::Role;

constexpr std::uint64_t kLargestSingleLaunch = 900 << 20;
constexpr std::uint64_t kLargestPointerTable = 1 << 20;
constexpr std::uint64_t kCostOfBuffer = 8192;  // its guard zones

// Fewer bytes than this can be in an output by chance.
constexpr std::size_t kShortestSought = 64;

engine::Buffer plain_buffer(std::string name, Role role) {
  return {std::move(name), engine::Element::of<unsigned char>(), role};
}

// Calls `visit` with each offset at which the bytes hold a pointer to a buffer.
void for_each_pointer(std::string_view bytes, Buffers& buffers, const auto& visit) {
  for (std::size_t at = 0; at + sizeof(sim::Address) <= bytes.size(); at += sizeof(sim::Address)) {
    sim::Address address = 0;
    std::memcpy(&address, bytes.data() + at, sizeof address);
    const Buffer* buffer = buffers.find(address);
    if (buffer == nullptr || buffer->freed_at) continue;
    // A pointer may be biased by up to a buffer's length, for indices that do not start at 0.
    if (address - buffer->region->start + buffer->size <= 3 * buffer->size) visit(at, address);
  }
}

}  // namespace

Replay::Replay(const engine::Launch& given, Buffers& buffers) : buffers_(buffers), launch_(given) {
  launch_.steps.emplace();
  uploads_ = launch_.buffers.size();
  launch_.buffers.push_back(plain_buffer("the host's bytes", Role::input));
  downloaded_ = launch_.buffers.size();
  launch_.buffers.push_back(plain_buffer("the bytes for the host", Role::inout));
}

bool Replay::is_too_large() const { return size_ > largest_; }

std::shared_ptr<const engine::Launch> Replay::of_one(const Kernel& kernel,
                                                     const sim::Launch& launch,
                                                     const Arguments& arguments, Buffers& buffers) {
  Replay replay({}, buffers);
  replay.largest_ = kLargestSingleLaunch;
  std::vector<const Buffer*> reached;
  const auto reach = [&](const Buffer* buffer) {
    if (buffer == nullptr || buffer->freed_at || std::ranges::count(reached, buffer) != 0) return;
    reached.push_back(buffer);
  };
  std::ranges::for_each(arguments.buffers(), reach);
  const sim::Program& program = *kernel.builds.debug();
  for (std::size_t i = 0; i < program.variables().size() && kernel.builds.optimised() != nullptr;
       ++i) {
    if (std::ranges::count(kernel.builds.optimised()->variables(), program.variables()[i]) == 0)
      continue;
    reach(buffers.find(sim::start_of(program.variables()[i])));
  }
  for (std::size_t i = 0; i < reached.size() && !replay.is_too_large(); ++i) {
    const sim::Region& region = *reached[i]->region;
    if (reached[i]->is_variable() || region.size <= kLargestPointerTable) {
      const std::string_view bytes(reinterpret_cast<const char*>(region.data), region.size);
      replay.upload(region.start, bytes);
      for_each_pointer(bytes, buffers,
                       [&](std::size_t, sim::Address target) { reach(buffers.find(target)); });
    } else if (const std::size_t index = replay.location_of(region.start).buffer;
               !replay.is_too_large()) {
      std::copy_n(region.data, region.size, replay.launch_.buffers[index].bytes.begin());
    }
  }
  replay.launch(program.kernel_function().name, launch);
  return std::move(replay).finish();
}

void Replay::add(engine::Step step, std::uint64_t new_bytes) {
  size_ += new_bytes + sizeof step;
  if (!is_too_large()) launch_.steps->push_back(std::move(step));
}

engine::Location Replay::location_of(sim::Address address) {
  const Buffer& buffer = *buffers_.find(address);
  const auto offset = static_cast<std::int64_t>(address - buffer.region->start);
  if (buffer.is_variable()) return {.variable = buffer.region->name, .offset = offset};
  const auto [index, is_new] = indices_.try_emplace(buffer.number, launch_.buffers.size());
  if (is_new) size_ += buffer.size + kCostOfBuffer;
  if (is_new && !is_too_large()) {
    launch_.buffers.emplace_back(plain_buffer(buffer.name(), Role::inout))
        .bytes.assign(buffer.size, sim::kGarbage);
  }
  return {.buffer = index->second, .offset = offset};
}

void Replay::upload(sim::Address to, std::string_view bytes) {
  const engine::Location place = location_of(to);
  const auto offset = static_cast<std::int64_t>(launch_.buffers[uploads_].bytes.size());
  add(engine::CopyStep{place, {uploads_, "", offset}, bytes.size()}, bytes.size());
  if (is_too_large()) return;
  const auto added = std::as_bytes(std::span(bytes));
  engine::Bytes& all = launch_.buffers[uploads_].bytes;
  all.insert(all.end(), added.begin(), added.end());
  for_each_pointer(bytes, buffers_, [&](std::size_t at, sim::Address target) {
    add(engine::PointerStep{location_of(to + at), location_of(target)});
  });
}

void Replay::download(wire::Word hosts_address, sim::Address from, std::string_view bytes) {
  const std::size_t offset = launch_.buffers[downloaded_].bytes.size();
  add(
      engine::CopyStep{
          {downloaded_, "", static_cast<std::int64_t>(offset)}, location_of(from), bytes.size()},
      bytes.size());
  if (is_too_large()) return;
  launch_.buffers[downloaded_].bytes.resize(offset + bytes.size());
  downloads_.push_back({hosts_address, offset, std::string(bytes)});
}

void Replay::copy(sim::Address to, sim::Address from, std::uint64_t size) {
  add(engine::CopyStep{location_of(to), location_of(from), size});
}

void Replay::fill(sim::Address to, std::uint64_t size, int value) {
  add(engine::FillStep{location_of(to), size, static_cast<std::uint8_t>(value)});
}

void Replay::launch(const std::string& kernel, const sim::Launch& launch) {
  engine::KernelStep step{kernel, launch.shape, launch.dynamic_shared};
  std::uint64_t size = 0;
  for (const std::vector<std::byte>& argument : launch.arguments) {
    const std::string& bytes = step.arguments.emplace_back(
        reinterpret_cast<const char*>(argument.data()), argument.size());
    size += bytes.size();
    for_each_pointer(bytes, buffers_, [&](std::size_t at, sim::Address target) {
      step.pointers.push_back({step.arguments.size() - 1, at, location_of(target)});
    });
  }
  add(std::move(step), size);
}

// A download is found where it was sent, or else by its bytes: it may have come by way of a buffer
// of the host's own. A part that the host has changed since stays as the simulator had it.
void Replay::add_output(std::size_t index, wire::Word hosts_address, std::string_view bytes) {
  const auto all = std::as_bytes(std::span(bytes));
  engine::Bytes& uploads = launch_.buffers[uploads_].bytes;
  add(
      engine::CopyStep{
          {index}, {uploads_, "", static_cast<std::int64_t>(uploads.size())}, bytes.size()},
      bytes.size());
  uploads.insert(uploads.end(), all.begin(), all.end());
  for (const Download& download : downloads_) {
    std::size_t at = download.hosts_address - hosts_address;
    if (at >= bytes.size() || !bytes.substr(at).starts_with(download.bytes)) {
      if (download.bytes.size() < kShortestSought) continue;
      size_ += bytes.size() / kShortestSought;  // which bounds the search too
      if (is_too_large()) return;
      const void* found =
          ::memmem(bytes.data(), bytes.size(), download.bytes.data(), download.bytes.size());
      if (found == nullptr) continue;
      at = static_cast<const char*>(found) - bytes.data();
    }
    add(engine::CopyStep{{index, "", static_cast<std::int64_t>(at)},
                         {downloaded_, "", static_cast<std::int64_t>(download.offset)},
                         download.bytes.size()});
  }
}

std::shared_ptr<const engine::Launch> Replay::finish() && {
  return is_too_large() ? nullptr : std::make_shared<engine::Launch>(std::move(launch_));
}

}  // namespace clinic::runtime
