#include "trace/arrays.hpp"

#include <algorithm>
#include <cstring>

#include "engine/constants.hpp"

namespace clinic::trace {
namespace {

using engine::Buffer;
using engine::Element;

std::optional<Element> type_of(const ptx::SourceVariable& variable) {
  const std::size_t size = variable.element_size;
  if (size > sizeof(double)) return std::nullopt;
  switch (variable.number) {
    case ptx::Number::signed_integer: return Element{Element::Kind::signed_integer, size};
    case ptx::Number::unsigned_integer: return Element{Element::Kind::unsigned_integer, size};
    case ptx::Number::floating:
      return size < sizeof(float) ? std::nullopt
                                  : std::optional(Element{Element::Kind::floating, size});
    default: return std::nullopt;
  }
}

Array describe(const check::Element& first) {
  const ptx::SourceVariable& declared = first.variable;
  return {.name = declared.name,
          .space = first.space,
          .count = static_cast<std::int64_t>(first.variable_bytes / declared.element_size),
          .row = declared.extents.size() == 2 ? static_cast<std::int64_t>(declared.extents[1]) : 0,
          .is_scalar = declared.extents.empty(),
          .has_two_subscripts = declared.extents.size() == 2,
          .element_size = static_cast<std::int64_t>(declared.element_size),
          .type = type_of(declared),
          .starts_unwritten = sim::is_shared(first.address)};
}

void take_contents(const sim::Region& region, Array& array) {
  array.address = region.start;
  array.start.assign(region.data, region.data + region.size);
  const sim::Definedness& definedness = region.definedness;
  for (std::int64_t i = 0; definedness.written() != nullptr && i < array.count; ++i) {
    array.left_unwritten.push_back(definedness.unwritten_at(i * array.element_size) != 0);
    array.starts_unwritten |= array.left_unwritten.back();
  }
}

// A padded image's second row starts where its first padding ends.
std::int64_t pitch_of(const std::vector<bool>& padding) {
  const auto next_row =
      std::find(std::find(padding.begin(), padding.end(), true), padding.end(), false);
  return next_row == padding.end() ? 0 : next_row - padding.begin();
}

}  // namespace

sim::Slot slot_of_buffer(const sim::Program& program, std::size_t buffer) {
  return sim::kGlobalSlots + program.module().variables.size() + buffer;
}

void Arrays::launch_started(const sim::Program& program, const sim::Memory& memory,
                            const sim::Launch& simulated) {
  memory_ = &memory;
  const sim::Ending none;
  const check::Names names{program, debug_build_, memory, simulated, none};
  const auto declare = [&](sim::Slot first, sim::Slot end) {
    for (sim::Slot slot = first; slot < end; ++slot) {
      const check::Element element = names.element(sim::start_of(slot), sizeof(int));
      if (element.space != check::Space::none) declared_.emplace(element.address, element);
    }
  };
  declared_.clear();
  declare(sim::kSharedSlots, sim::kSharedSlots + program.code().shared.size());
  if (data_ == nullptr) {
    declare(sim::kGlobalSlots, memory.next_slot());
    add_arguments(names);
  } else {
    declare(sim::kGlobalSlots, slot_of_buffer(debug_build_, data_->launch.buffers.size()));
    add_case_buffers(memory);
  }
}

void Arrays::add_arguments(const check::Names& names) {
  const auto& arguments = names.launch.arguments;
  const auto& described = debug_build_.debug_info().parameters;
  const auto parameters = described.find(debug_build_.kernel_function().name);
  const bool has_types =
      parameters != described.end() && parameters->second.size() == arguments.size();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const ptx::SourceParameter parameter =
        has_types ? parameters->second[i] : ptx::SourceParameter{};
    sim::Address pointer = 0;
    for (std::size_t at = 0; at + sizeof pointer <= arguments[i].size(); at += sizeof pointer) {
      std::memcpy(&pointer, &arguments[i][at], sizeof pointer);
      const sim::Region* region = names.memory.find(pointer);
      if (region == nullptr) continue;
      check::Element element = names.element(region->start, sizeof(int));
      if (parameter.pointee_size == element.variable.element_size) {
        element.variable.number = parameter.pointee_number;
      }
      declared_[region->start] = element;
      Array& array = arrays_[find(pointer, 0)];
      // A later run's copy of the memory counts as all written.
      if (!array.address) take_contents(*region, array);
      if (parameter.pointee_size != 0 && parameter.name != array.name) {
        array.pointers[parameter.name] = check::floor_divide(
            static_cast<std::int64_t>(pointer - region->start), array.element_size);
      }
    }
  }
}

void Arrays::add_case_buffers(const sim::Memory& memory) {
  const engine::Launch& launch = data_->launch;
  for (std::size_t i = 0; i < launch.buffers.size(); ++i) {
    const Buffer& buffer = launch.buffers[i];
    // A constant is shown once, as the variable that it fills.
    const auto symbol = std::ranges::count(launch.constants, i) != 0
                            ? engine::find_symbol(debug_build_, buffer.name)
                            : std::nullopt;
    const sim::Address start =
        sim::start_of(symbol ? symbol->slot : slot_of_buffer(debug_build_, i));
    Array& array = arrays_[find(start, 0)];
    if (symbol) {
      const sim::Region& variable = *memory.find(start);
      array.start.assign(variable.data, variable.data + variable.size);
      continue;
    }
    array.type = buffer.element;
    array.starts_unwritten = buffer.role == Buffer::Role::output;
    if (!array.starts_unwritten) array.start = buffer.bytes;
    array.padding = buffer.padding;
    array.row = pitch_of(buffer.padding);
    if (array.row == 0 && array.starts_unwritten) array.row = pitch_of(buffer.scratch);
  }
  for (const lab::Expected& expected : data_->expected) {
    if (expected.per_row != 0) arrays_[expected.buffer].row = expected.per_row;
  }
}

std::size_t Arrays::find(sim::Address address, std::uint32_t block) {
  // What the host shares lies at the host's own addresses, many buffers to a slot.
  const sim::Region* region = memory_ == nullptr ? nullptr : memory_->find(address);
  const auto declared =
      declared_.find(region != nullptr ? region->start : sim::start_of(sim::slot_of(address)));
  const bool is_known = declared != declared_.end();
  const bool is_shared = is_known && sim::is_shared(address);
  const ptx::SourceVariable unknown{sim::is_local(address) ? "a local variable" : "no array"};
  const ptx::SourceVariable& variable = is_known ? declared->second.variable : unknown;
  const auto [number, is_new] = numbers_.try_emplace(
      {variable.name, variable.declared.line, is_shared ? block : 0}, arrays_.size());
  if (is_new) {
    arrays_.push_back(is_known ? describe(declared->second)
                               : Array{.name = unknown.name, .is_scalar = true});
    if (is_shared) arrays_.back().block = block;
  }
  return number->second;
}

std::optional<sim::Address> Arrays::address_of(const std::string& name) const {
  const auto array = std::ranges::find(arrays_, name, &Array::name);
  return array == arrays_.end() ? std::nullopt : array->address;
}

Array array_of(const lab::CaseData& data, const lab::Expected& expected) {
  const Buffer& buffer = data.launch.buffers[expected.buffer];
  return {.name = buffer.name,
          .space = check::Space::global,
          .count = static_cast<std::int64_t>(buffer.count()),
          .row = expected.per_row != 0 ? static_cast<std::int64_t>(expected.per_row)
                                       : pitch_of(buffer.padding),
          .element_size = static_cast<std::int64_t>(buffer.element.size),
          .type = buffer.element,
          .padding = buffer.padding};
}

std::vector<Output> outputs_of(const lab::CaseData& data, std::span<const engine::Bytes> got) {
  std::vector<Output> outputs;
  for (const lab::Expected& expected : data.expected) {
    const Buffer& buffer = data.launch.buffers[expected.buffer];
    const engine::Bytes& left = got[expected.buffer];
    Output output{.array = expected.buffer, .in_any_order = expected.unordered > 0};
    for (std::size_t i = 0; i < buffer.count(); ++i) {
      const std::size_t at = i * buffer.element.size;
      const bool untouched = std::memcmp(&left[at], &buffer.bytes[at], buffer.element.size) == 0;
      const bool was_garbage =
          buffer.role == Buffer::Role::output || (!buffer.padding.empty() && buffer.padding[i]);
      output.expected.push_back({buffer.is_scratch(i) ? Value::State::unknown : Value::State::known,
                                 buffer.element.number(&expected.bytes[at])});
      output.got.push_back({untouched && was_garbage ? Value::State::garbage : Value::State::known,
                            buffer.element.number(&left[at])});
    }
    if (const auto mismatch = lab::compare(data.launch, {&expected, 1}, got)) {
      for (const auto& element : mismatch->wrong) {
        output.wrong.push_back(static_cast<std::int64_t>(element.index));
      }
    }
    outputs.push_back(std::move(output));
  }
  return outputs;
}

}  // namespace clinic::trace
