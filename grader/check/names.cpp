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

// The variable that has this byte of the function's local memory. The depot comes first in a frame.
const ptx::FrameVariable* local_at(const sim::Program& program, std::uint32_t function,
                                   std::uint64_t offset) {
  const auto& variables = program.module().functions[function].variables;
  const auto depot = std::ranges::find(variables, ptx::Space::local, &ptx::Variable::space);
  const auto& depots = program.debug_info().depots;
  if (depot == variables.end() || !depots.contains(depot->name)) return nullptr;
  for (const ptx::FrameVariable& local : depots.at(depot->name)) {
    if (offset - local.offset < local.variable.size()) return &local;
  }
  return nullptr;
}

// It has a name only if the address was taken of a variable.
Element local_element_at(const Names& names, sim::Address address) {
  Element element{.address = address, .space = Space::local};
  const std::uint64_t context = sim::slot_of(address) - sim::kLocalSlots;
  if (context >= names.ending.contexts.size()) return element;
  const std::uint32_t function = names.ending.contexts[context].function;
  const auto& locals = names.program.code().routines[function]->locals;
  const std::uint64_t piece = sim::local_piece(address);
  if (piece == 0 || piece > locals.size()) return element;
  const auto [start, size] = locals[piece - 1];
  element.variable = local_at(names.program, function, start)->variable;
  element.variable_bytes = size;
  element.offset =
      sim::offset_in_slot(address) - static_cast<std::int64_t>(sim::piece_shift(piece) + start);
  element.name = element_text(element.variable, element.offset);
  return element;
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
    return sim::is_local(address) ? local_element_at(*this, address) : element;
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
  const std::uint64_t offset = static_cast<std::uint32_t>(where);
  const ptx::FrameVariable* local = local_at(program, where >> 32, offset);
  if (local == nullptr) return "";
  return element_text(local->variable, static_cast<std::int64_t>(offset - local->offset));
}

const ptx::SourceVariable* Names::struct_declared_on(sim::Line line) const {
  for (const auto& [depot, locals] : program.debug_info().depots) {
    for (const auto& [offset, variable] : locals) {
      if (variable.declared.file == line.file && variable.declared.line == line.number &&
          variable.number == ptx::Number::none && variable.extents.empty() &&
          variable.element_size > sizeof(sim::Address)) {
        return &variable;
      }
    }
  }
  return nullptr;
}

bool Names::is_volatile(sim::Line line) const {
  return std::ranges::any_of(program.code().routines, [&](const auto& routine) {
    return routine && std::ranges::any_of(routine->code, [&](const sim::Instruction& instruction) {
             return instruction.is_volatile && instruction.line == line;
           });
  });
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
  while (line.context < ending.contexts.size() && (line = ending.contexts[line.context].call)) {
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
