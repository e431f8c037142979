#include "sim/decode/decode.hpp"

#include <algorithm>
#include <utility>

#include "sim/decode/families.hpp"
#include "sim/decode/locals.hpp"

namespace clinic::sim::decode {
namespace {

Routine::Builtin builtin_named(const std::string& name) {
  if (name == "vprintf") return Routine::Builtin::print;
  if (name == "malloc") return Routine::Builtin::allocate;
  if (name == "free") return Routine::Builtin::release;
  return name == "__assertfail" ? Routine::Builtin::failed_assert : Routine::Builtin::missing;
}

std::string describe(const ptx::Instruction& instruction) {
  std::string text = "the PTX instruction " + instruction.opcode;
  for (const ptx::Operand& named : instruction.operands) {
    if (named.kind == ptx::Operand::Kind::special) text += " of " + named.name;
  }
  return text;
}

void emit_branch_if(Builder& builder, ptx::Operand guard, bool unless, std::uint32_t label) {
  const bool negated = std::exchange(guard.negated, false) != unless;
  builder.emit(
      {.op = Op::branch_if, .negated = negated, .in = {builder.source(guard)}, .target = label});
}

void lower(Builder& builder, const ptx::Instruction& from, std::uint32_t next) {
  Opcode opcode(from.opcode);
  if (from.guard) {
    if (opcode.name() == "bra" && operand(from, 0).kind == ptx::Operand::Kind::label) {
      emit_branch_if(builder, *from.guard, false, from.operands[0].index);
      return;
    }
    emit_branch_if(builder, *from.guard, true, next);
  }
  if (lower_asynchrony(builder, from, opcode)) return;
  if (lower_matrix(builder, from, opcode)) return;
  if (!lower_control(builder, from, opcode) && !lower_access(builder, from, opcode) &&
      !lower_synchronisation(builder, from, opcode) && !lower_arithmetic(builder, from, opcode)) {
    throw Gap();
  }
}

void lower_body(Builder& builder) {
  Routine& routine = builder.routine();
  std::vector<std::uint32_t> starts;
  Locals locals(builder);
  for (const ptx::Instruction& from : builder.function().instructions) {
    starts.push_back(routine.code.size());
    builder.move_to(from.location);
    try {
      const auto bounded = locals.with_bounds(from);
      lower(builder, bounded ? *bounded : from, starts.size());
    } catch (const Gap&) {
      // It goes before whatever was emitted for it, but after its guard.
      const bool guarded =
          routine.code.size() > starts.back() && routine.code[starts.back()].op == Op::branch_if;
      routine.code.resize(starts.back() + (guarded ? 1 : 0));
      builder.emit({Op::unsupported}).target = routine.gaps.size();
      routine.gaps.push_back(describe(from));
    }
    for (Instruction& part : std::span(routine.code).subspan(starts.back())) {
      part.origin = starts.size() - 1;
    }
  }
  starts.push_back(routine.code.size());
  builder.emit({builder.function().is_kernel ? Op::exit : Op::leave}).origin = starts.size() - 1;
  retarget(routine, starts);
}

// Such a function has C's linkage and no source, and the types show in how it moves its parameters.
std::optional<Routine::Maths> maths_of(const ptx::Function& function, const Routine& routine) {
  const auto has_line = [](const Instruction& one) { return static_cast<bool>(one.line); };
  if (function.is_kernel || function.name.starts_with("_Z") ||
      std::ranges::any_of(routine.code, has_line)) {
    return std::nullopt;
  }
  const auto type_of = [&](std::uint32_t variable) {
    for (const ptx::Instruction& move : function.instructions) {
      if (!move.opcode.ends_with("param.f32") && !move.opcode.ends_with("param.f64")) continue;
      for (const ptx::Operand& address : move.operands) {
        if (address.kind == ptx::Operand::Kind::address && !address.items.empty() &&
            address.items[0].kind == ptx::Operand::Kind::local_variable &&
            address.items[0].index == variable) {
          return move.opcode.ends_with("32") ? Scalar::f32 : Scalar::f64;
        }
      }
    }
    return Scalar::s32;
  };
  Routine::Maths maths;
  for (const std::uint32_t one : function.parameters) maths.parameters.push_back(type_of(one));
  if (routine.result_rows == 1 && routine.parameter_rows == maths.parameters.size() &&
      is_float(type_of(function.results.at(0)))) {
    maths.result = type_of(function.results[0]);
  }
  return maths;
}

}  // namespace

Routine routine(Linker& linker, std::uint32_t function) {
  const ptx::Function& from = linker.module().functions[function];
  Routine routine{.function = function};
  if (!from.has_body) {
    routine.builtin = builtin_named(from.name);
    return routine;
  }
  try {
    Builder builder(linker, from, routine);
    lower_body(builder);
  } catch (const Gap&) {
    return {.function = function, .builtin = Routine::Builtin::missing};
  }
  simplify(routine, linker);
  routine.maths = maths_of(from, routine);
  return routine;
}

}  // namespace clinic::sim::decode
