#include "check/names.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clinic::check {
namespace {

// Recursion can make a stack of thousands. The outermost call is always kept.
constexpr std::size_t kMostCallers = 8;

std::string element_text(const ptx::SourceVariable& variable, std::int64_t offset) {
  std::int64_t index = floor_divide(offset, static_cast<std::int64_t>(variable.element_size));
  if (variable.extents.empty() && index == 0) return variable.name;
  std::string inner;
  for (std::size_t i = variable.extents.size(); i-- > 1;) {
    const auto extent = static_cast<std::int64_t>(std::clamp<std::uint64_t>(
        variable.extents[i], 1, std::numeric_limits<std::int32_t>::max()));
    const std::int64_t outer = floor_divide(index, extent);
    inner = fmt::format("[{}]{}", index - outer * extent, inner);
    index = outer;
  }
  return fmt::format("{}[{}]{}", variable.name, index, inner);
}

}  // namespace

Element Names::element(sim::Address address, unsigned access_size) const {
  Element element{.address = address, .offset = sim::offset_in_slot(address)};
  ptx::SourceVariable& variable = element.variable;
  variable.extents = {0};
  if (sim::is_shared(address)) {
    const std::size_t index = sim::slot_of(address) - sim::kSharedSlots;
    const auto& arrays = program.code().shared;
    if (index >= arrays.size() || arrays[index].name.empty()) return element;
    const bool dynamic = index == sim::SharedArray::kDynamic;
    variable.name = arrays[index].name;
    element.variable_bytes = dynamic ? launch.dynamic_shared : arrays[index].size;
    element.space = dynamic ? Space::dynamic_shared : Space::shared;
  } else if (const sim::Region* region = memory.find(address)) {
    variable.name = region->name;
    variable.element_size = region->element_size;
    element.offset = static_cast<std::int64_t>(address - region->start);
    element.variable_bytes = region->size;
    element.freed = region->freed;
    element.space = region->space == sim::Region::Space::constant ? Space::constant : Space::global;
  } else {
    if (sim::is_local(address)) element.space = Space::local;
    return element;
  }

  if (variable.element_size == 0) {
    const auto& described = debug_build.debug_info().variables;
    const auto found = described.find(variable.name);
    variable.name = ptx::plain_name(variable.name);
    if (found != described.end()) variable = found->second;
    if (variable.element_size == 0) variable.element_size = access_size;
  }
  element.name = element_text(variable, element.offset);
  return element;
}

std::string Names::local_element(std::uint64_t where) const {
  // The compiler's one depot comes first in a frame.
  const auto& variables = program.module().functions[where >> 32].variables;
  const auto depot = std::ranges::find(variables, ptx::Space::local, &ptx::Variable::space);
  const auto& depots = program.debug_info().depots;
  if (depot == variables.end() || !depots.contains(depot->name)) return "";
  const std::uint64_t offset = static_cast<std::uint32_t>(where);
  for (const auto& [start, variable] : depots.at(depot->name)) {
    std::uint64_t size = variable.element_size;
    for (const std::uint64_t extent : variable.extents) size *= extent;
    if (offset >= start && offset - start < size) {
      return element_text(variable, static_cast<std::int64_t>(offset - start));
    }
  }
  return "";
}

SourceLine Names::line(sim::Line line) const {
  if (!line) return {};
  return {program.module().files.at(line.file), static_cast<int>(line.number)};
}

Site Names::site(sim::Line line, sim::Thread thread, std::optional<sim::Action> action) const {
  const sim::Dim3 place = launch.shape.block.place(thread.rank);
  Site site{.line = this->line(line),
            .threads = Threads{thread, launch.shape.grid.place(thread.block), place, place},
            .action = action};
  while (line.context < ending.callers.size() && (line = ending.callers[line.context])) {
    if (site.callers.size() == kMostCallers) site.callers.pop_back();
    site.callers.push_back(this->line(line));
  }
  return site;
}

Site Names::site(const sim::Party& party) const {
  Site whole = site(party.line, party.first);
  Threads& threads = whole.threads.value();
  threads.last = launch.shape.block.place(party.last_rank);
  threads.count = party.threads;
  threads.in_a_row = party.last_rank - party.first.rank + 1 == party.threads;
  threads.state = party.state;
  return whole;
}

}  // namespace clinic::check
