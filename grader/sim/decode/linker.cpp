#include "sim/decode/linker.hpp"

#include <algorithm>

#include "sim/decode/decode.hpp"
#include "sim/target.hpp"

namespace clinic::sim::decode {
namespace {

constexpr std::uint64_t kLargestSharedArray = 1 << 20;
constexpr std::size_t kLongestWrapper = 100;  // PTX instructions
constexpr int kMostNestedWrappers = 4;

}  // namespace

Linker::Linker(const Program& program, const Program::FileTest& is_users, Code& code)
    : program_(program), code_(code), needed_(module_.functions.size()) {
  code_.routines.resize(module_.functions.size());
  code_.shared.resize(SharedArray::kReserved + 1);
  code_.shared[SharedArray::kReserved] = {"reserved", kTarget.reserved_shared_bytes};
  constant(0);
  for (const auto& [number, name] : module_.files) {
    if (number >= 0 && number < Line::kMostFiles && is_users(name)) users_files_.insert(number);
  }
}

void Linker::need_pointed_at() {
  for (const ptx::Variable& variable : module_.variables) {
    for (const ptx::Relocation& relocation : variable.relocations) {
      if (relocation.target.kind == ptx::Operand::Kind::function) need(relocation.target.index);
    }
  }
}

void Linker::need(std::uint32_t function) {
  if (!needed_[function]) waiting_.push_back(function);
  needed_[function] = true;
}

std::optional<std::uint32_t> Linker::next_needed() {
  if (waiting_.empty()) return std::nullopt;
  const std::uint32_t function = waiting_.back();
  waiting_.pop_back();
  return function;
}

const Routine& Linker::decoded(std::uint32_t function) {
  std::unique_ptr<Routine>& made = code_.routines[function];
  if (made) return *made;
  Routine fresh = routine(*this, function);
  if (!made) made = std::make_unique<Routine>(std::move(fresh));  // unless it calls itself
  return *made;
}

const Routine* Linker::wrapper(std::uint32_t function) {
  const ptx::Function& text = module_.functions[function];
  if (wrappers_open_ == kMostNestedWrappers || text.instructions.size() > kLongestWrapper ||
      has_users_line(text)) {
    return nullptr;
  }
  ++wrappers_open_;
  const Routine& made = decoded(function);
  --wrappers_open_;
  return &made;
}

Ref Linker::constant(std::uint64_t bits) {
  const auto [entry, is_new] = constants_.try_emplace(bits, code_.constants.size());
  if (is_new) code_.constants.emplace_back().fill(bits);
  return {.constant = entry->second};
}

Address Linker::address_of_shared(const ptx::Variable& variable) {
  std::size_t index = SharedArray::kDynamic;
  if (variable.is_extern) {
    if (code_.shared[index].name.empty()) code_.shared[index].name = variable.name;
  } else if (const auto known = shared_.find(&variable); known != shared_.end()) {
    index = known->second;
  } else {
    index = code_.shared.size();
    if (index == kFunctionSlot - kSharedSlots || variable.size > kLargestSharedArray) throw Gap();
    shared_.emplace(&variable, index);
    code_.shared.push_back({variable.name, variable.size});
  }
  return to_window(start_of(kSharedSlots + static_cast<Slot>(index)));
}

Address Linker::address_of_variable(std::uint32_t index) {
  const ptx::Variable& variable = module_.variables[index];
  if (variable.space == ptx::Space::shared) return address_of_shared(variable);
  if (variable.is_extern) throw Gap();
  return start_of(variables_[index]);
}

Address Linker::address_of_function(std::uint32_t index) {
  need(index);
  return start_of(kFunctionSlot) + index;
}

bool Linker::has_users_line(const ptx::Function& function) const {
  return std::ranges::any_of(function.instructions, [this](const ptx::Instruction& instruction) {
    return static_cast<bool>(line_of(instruction.location));
  });
}

Line Linker::line_of(ptx::Location location) const {
  while (!users_files_.contains(location.file)) {
    if (location.inlined_at == 0) return {};
    location = module_.call_sites[location.inlined_at];
  }
  if (location.line <= 0 || location.line >= Line::kMostLines) return {};
  return {static_cast<std::uint32_t>(location.file), static_cast<std::uint32_t>(location.line)};
}

}  // namespace clinic::sim::decode
