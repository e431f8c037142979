#include "sim/decode/locals.hpp"

#include <algorithm>

namespace clinic::sim::decode {

// The three forms are `mov %SPL, depot`, `cvta.local %SP, %SPL` and `add.u64 d, %SP, offset`.
std::optional<ptx::Instruction> Locals::with_bounds(const ptx::Instruction& from) {
  using Kind = ptx::Operand::Kind;
  if (from.operands.size() < 2 || from.operands[0].kind != Kind::reg) return std::nullopt;
  const ptx::Operand& source = from.operands[1];
  const bool from_base = source.kind == Kind::reg && bases_.contains(source.index);
  if (source.kind == Kind::local_variable && source.bits == 0 &&
      builder_.variable_of(source)->name.starts_with("__local_depot")) {
    depot_ = builder_.variable_of(source);
    is_users_ = builder_.linker().has_users_line(builder_.function());
    bases_.insert(from.operands[0].index);
  } else if (from_base && from.opcode == "cvta.local.u64") {
    bases_.insert(from.operands[0].index);
  }
  if (!from_base || from.opcode != "add.u64" || operand(from, 2).kind != Kind::integer ||
      !is_users_) {
    return std::nullopt;
  }
  ptx::Instruction bounded = from;
  bounded.operands[2].bits += piece_shift(piece_at(from.operands[2].bits));
  return bounded;
}

// 0 where no variable of known size starts.
std::uint64_t Locals::piece_at(std::uint64_t offset) {
  std::vector<LocalVariable>& locals = builder_.routine().locals;
  const auto known = std::ranges::find(locals, offset, &LocalVariable::offset);
  if (known != locals.end()) return known - locals.begin() + 1;
  const auto& depots = builder_.linker().program().debug_info().depots;
  const auto described = depots.find(depot_->name);
  if (described == depots.end() || locals.size() + 1 == kMostLocalPieces) return 0;
  std::uint64_t size = 0;
  for (const auto& [start, variable] : described->second) {
    if (start == offset) size = std::max(size, variable.size());
  }
  if (size == 0 || offset > depot_->size || size > depot_->size - offset) return 0;
  locals.push_back({offset, size});
  return locals.size();
}

}  // namespace clinic::sim::decode
