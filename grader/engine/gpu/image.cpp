#include "engine/gpu/image.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "support/text.hpp"

namespace clinic::engine::gpu {
namespace {

using check::Finding;
using View = std::span<const std::byte>;

std::size_t zone_size(const Buffer& buffer) {
  return kGuardBefore + round_up(buffer.bytes.size(), kAlignment) + kGuardAfter;
}

// Around an input it makes huge numbers, so that a stray read spoils the result. Around an output
// it makes tiny floats, so that a stray `+=` is not rounded away. No two neighbours share one, so
// that a stray copy shows too.
std::byte guard_byte(const Buffer& buffer, std::size_t index) {
  return static_cast<std::byte>((buffer.role == Buffer::Role::input ? 0xE0 : 0xA0) + index % 16);
}

bool is_all(View bytes, std::byte value) {
  return bytes.empty() ||
         (bytes[0] == value && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0);
}

// The elements of a guard zone that were written, each as its distance from the buffer.
std::vector<std::size_t> damage_in(View guard, std::byte value, std::size_t size, bool is_before) {
  std::vector<std::size_t> distances;
  if (is_all(guard, value)) return distances;
  for (std::size_t i = 0; i < guard.size() / size; ++i) {
    const std::size_t at = is_before ? guard.size() - (i + 1) * size : i * size;
    if (!is_all(guard.subspan(at, size), value)) distances.push_back(i);
  }
  return distances;
}

std::optional<Finding> overrun_of(const Buffer& buffer, View zone, std::byte guard) {
  for (const bool is_before : {true, false}) {
    const View side =
        is_before ? zone.first(kGuardBefore) : zone.subspan(kGuardBefore + buffer.bytes.size());
    const std::vector<std::size_t> damage = damage_in(side, guard, buffer.element.size, is_before);
    if (damage.empty()) continue;
    const auto element = [&](std::size_t distance) {
      return is_before ? fmt::format("{}[-{}]", buffer.name, distance + 1)
                       : fmt::format("{}[{}]", buffer.name, buffer.count() + distance);
    };
    return Finding{
        .kind = check::Kind::out_of_bounds,
        .fault = is_before ? check::Fault::gpu_wrote_before : check::Fault::gpu_wrote_past,
        .details = {buffer.name, support::counted(buffer.count(), "element"),
                    element(damage.front()), element(damage.back())},
        .count = damage.size()};
  }
  return std::nullopt;
}

std::optional<Finding> change_of(const Buffer& input, View now) {
  if (now.empty() || std::memcmp(now.data(), input.bytes.data(), now.size()) == 0) return {};
  const std::size_t size = input.element.size;
  std::optional<Finding> finding;
  for (std::size_t i = 0; i < input.count(); ++i) {
    const std::byte* before = &input.bytes[i * size];
    if (input.is_scratch(i) || std::memcmp(before, &now[i * size], size) == 0) continue;
    if (finding) {
      ++finding->count;
      continue;
    }
    finding = {check::Kind::wrong_result,
               check::Fault::gpu_changed_input,
               {input.name, std::to_string(i), input.element.text(before),
                input.element.text(&now[i * size])}};
  }
  return finding;
}

}  // namespace

std::size_t image_size(const Launch& launch) {
  return offset_of(launch, launch.buffers.size()) - kGuardBefore;
}

std::size_t offset_of(const Launch& launch, std::size_t buffer) {
  std::size_t offset = kGuardBefore;
  for (std::size_t i = 0; i < buffer; ++i) offset += zone_size(launch.buffers[i]);
  return offset;
}

void pack(const Launch& launch, std::span<std::byte> image) {
  for (std::size_t i = 0; i < launch.buffers.size(); ++i) {
    const Buffer& buffer = launch.buffers[i];
    const std::span<std::byte> zone = image.first(zone_size(buffer));
    image = image.subspan(zone.size());
    std::byte* const start = std::fill_n(zone.data(), kGuardBefore, guard_byte(buffer, i));
    std::byte* const end = std::copy(buffer.bytes.begin(), buffer.bytes.end(), start);
    std::fill(end, zone.data() + zone.size(), guard_byte(buffer, i));
  }
}

Outcome inspect(const Launch& launch, View image) {
  Outcome outcome{.status = Outcome::Status::finished};
  outcome.buffers.resize(launch.buffers.size());
  std::optional<Finding> overrun;
  for (std::size_t i = 0; i < launch.buffers.size(); ++i) {
    const Buffer& buffer = launch.buffers[i];
    const View zone = image.first(zone_size(buffer));
    image = image.subspan(zone.size());
    if (!overrun) overrun = overrun_of(buffer, zone, guard_byte(buffer, i));
    const View now = zone.subspan(kGuardBefore, buffer.bytes.size());
    if (buffer.role != Buffer::Role::input) {
      outcome.buffers[i].assign(now.data(), now.data() + now.size());
    } else if (std::optional<Finding> change = change_of(buffer, now)) {
      outcome.findings.push_back(std::move(*change));
    }
  }
  // A long overrun runs on into the next buffer and its guards, and is still one mistake.
  if (overrun) outcome.findings = {std::move(*overrun)};
  return outcome;
}

}  // namespace clinic::engine::gpu
