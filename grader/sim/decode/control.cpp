// Branches, calls and the ways that a thread ends.
#include "sim/decode/families.hpp"

namespace clinic::sim::decode {
namespace {

using Kind = ptx::Operand::Kind;

std::uint32_t label_of(const ptx::Operand& operand) {
  if (operand.kind != Kind::label) throw Gap();
  return operand.index;
}

void lower_indexed_branch(Builder& builder, const ptx::Instruction& from) {
  std::vector<std::uint32_t> table;
  for (const ptx::Operand& item : operand(from, 1).items) table.push_back(label_of(item));
  builder.emit({.op = Op::branch_indexed, .in = {builder.source(operand(from, 0))}}).target =
      builder.routine().tables.size();
  builder.routine().tables.push_back(std::move(table));
}

std::vector<std::uint32_t> rows_of(const Builder& builder, const ptx::Operand& list) {
  std::vector<std::uint32_t> rows;
  for (const ptx::Operand& item : list.items) {
    if (item.kind != Kind::local_variable || builder.home_of(item).first_row == 0) throw Gap();
    const Builder::Home& home = builder.home_of(item);
    for (std::uint32_t i = 0; i < home.rows; ++i) rows.push_back(home.first_row + i);
  }
  return rows;
}

// call (results), callee, (arguments), prototype; all but the callee may be absent.
void lower_call(Builder& builder, const ptx::Instruction& from) {
  Call call;
  std::size_t next = 0;
  if (operand(from, 0).kind == Kind::list) call.results = rows_of(builder, operand(from, next++));
  const ptx::Operand& callee = operand(from, next++);
  if (next < from.operands.size() && from.operands[next].kind == Kind::list) {
    for (const std::uint32_t row : rows_of(builder, from.operands[next])) {
      call.arguments.push_back({row});
    }
  }
  if (callee.kind == Kind::function) call.function = callee.index;
  builder.emit({.op = Op::call, .in = {builder.source(callee)}}).target =
      builder.routine().calls.size();
  builder.routine().calls.push_back(std::move(call));
}

}  // namespace

bool lower_control(Builder& builder, const ptx::Instruction& from, Opcode& opcode) {
  const std::string_view name = opcode.name();
  if (name == "bra") {
    builder.emit({.op = Op::branch, .target = label_of(operand(from, 0))});
  } else if (name == "brx") {
    lower_indexed_branch(builder, from);
  } else if (name == "call") {
    lower_call(builder, from);
  } else if (name == "ret" || name == "exit") {
    builder.emit({name == "exit" || builder.function().is_kernel ? Op::exit : Op::leave});
  } else if (name == "trap" || name == "brkpt") {
    builder.emit({Op::trap});
  } else if (name == "nanosleep") {
    builder.emit({.op = Op::sleep, .in = {builder.source(operand(from, 0), Scalar::u32)}});
  } else {
    return name == "pmevent";
  }
  builder.begun_rows.clear();
  return true;
}

}  // namespace clinic::sim::decode
