#include "sim/decode/builder.hpp"

#include <map>

#include "ptx/constant.hpp"
#include "sim/decode/moves.hpp"
#include "sim/target.hpp"

namespace clinic::sim::decode {
namespace {

using Kind = ptx::Operand::Kind;

constexpr std::uint64_t kLargestParameter = 32 << 10;  // CUDA's own limits
constexpr std::uint64_t kLargestLocal = 512 << 10;
constexpr std::uint64_t kMostRows = 1 << 22;

std::uint64_t literal(const ptx::Operand& operand, Scalar type) {
  if (type == Scalar::pred) return operand.bits != 0 ? 1 : 0;
  if (!is_float(type) || width(type) < 32) return operand.bits;
  ptx::Constant value{.bits = operand.bits};
  if (operand.kind == Kind::float32) value.type = ptx::Constant::Type::f32;
  if (operand.kind == Kind::float64) value.type = ptx::Constant::Type::f64;
  return value.real_bits(width(type) == 32);
}

std::optional<std::uint8_t> special_named(std::string_view name) {
  static const std::map<std::string_view, Special> specials{
      {"%tid", Special::thread_index},
      {"%ntid", Special::block_size},
      {"%ctaid", Special::block_index},
      {"%nctaid", Special::grid_size},
      {"%laneid", Special::lane},
      {"%warpid", Special::warp},
      {"%lanemask_eq", Special::lanes_equal},
      {"%lanemask_lt", Special::lanes_below},
      {"%lanemask_le", Special::lanes_up_to},
      {"%lanemask_gt", Special::lanes_above},
      {"%lanemask_ge", Special::lanes_from},
      {"%smid", Special::multiprocessor},
      {"%clock", Special::clock},
      {"%clock64", Special::clock},
      {"%globaltimer", Special::timer},
      {"%dynamic_smem_size", Special::dynamic_shared_size}};
  const auto found = specials.find(name.substr(0, name.find('.')));
  if (found == specials.end()) return std::nullopt;
  const auto first = static_cast<std::uint8_t>(found->second);
  if (found->second >= Special::lane) return first;
  const std::size_t axis = std::string_view("xyz").find(name.back());
  return axis < 3 ? std::optional<std::uint8_t>(first + axis) : std::nullopt;
}

}  // namespace

Builder::Builder(Linker& linker, const ptx::Function& function, Routine& routine)
    : linker_(linker), function_(function), routine_(routine), homes_(function.variables.size()) {
  lay_out_frame();
  for (const std::uint32_t index : function.parameters) {
    if (homes_[index].local_offset) copy_to_local(homes_[index]);
  }
}

void Builder::lay_out_frame() {
  const auto& variables = function_.variables;
  const auto give_rows = [&](std::uint32_t index) {
    if (variables[index].size > kLargestParameter || routine_.rows > kMostRows) throw Gap();
    homes_[index] = {routine_.rows, static_cast<std::uint32_t>(rows_for(variables[index].size))};
    routine_.rows += homes_[index].rows;
    return homes_[index].rows;
  };
  const auto give_local = [&](std::uint32_t index) {
    homes_[index].local_offset = routine_.local_size;
    routine_.local_size += (variables[index].size + 15) / 16 * 16;
    if (routine_.local_size > kLargestLocal) throw Gap();
  };

  for (const std::uint32_t index : function_.results) routine_.result_rows += give_rows(index);
  for (const std::uint32_t index : function_.parameters) {
    routine_.parameter_rows += give_rows(index);
  }
  for (std::uint32_t index = 0; index < variables.size(); ++index) {
    if (variables[index].space == ptx::Space::local) give_local(index);
    if (variables[index].space == ptx::Space::param && homes_[index].first_row == 0) {
      give_rows(index);
    }
  }
  const std::set<std::uint32_t> parameters(function_.parameters.begin(),
                                           function_.parameters.end());
  for (const ptx::Instruction& instruction : function_.instructions) {
    for (const ptx::Operand& named : instruction.operands) {
      if (named.kind == Kind::local_variable && parameters.contains(named.index) &&
          !homes_[named.index].local_offset) {
        give_local(named.index);
      }
    }
  }
  first_register_ = routine_.rows;
  routine_.rows += function_.register_count;
}

void Builder::copy_to_local(const Home& home) {
  const Ref address = local_address(*home.local_offset);
  for (std::uint32_t i = 0; i < home.rows; ++i) {
    emit({.op = Op::store,
          .size = 8,
          .in = {address, Ref{home.first_row + i}},
          .offset = std::int64_t{8} * i,
          .action = Action::write});
  }
}

const ptx::Variable* Builder::variable_of(const ptx::Operand& operand) const {
  if (operand.kind == Kind::local_variable) return &function_.variables[operand.index];
  if (operand.kind == Kind::module_variable) return &linker_.module().variables[operand.index];
  return nullptr;
}

void Builder::move_to(ptx::Location location) {
  if (const Line line = linker_.line_of(location)) line_ = line;
}

Instruction& Builder::emit(const Instruction& instruction) {
  Instruction& added = routine_.code.emplace_back(instruction);
  added.line = line_;
  return added;
}

void Builder::compute(const alu::Operation& operation, std::uint32_t out, std::array<Ref, 4> in) {
  emit({.op = Op::compute, .in = in, .out = {out}, .operation = operation});
}

Ref Builder::computed(const alu::Operation& operation, std::array<Ref, 4> in) {
  const std::uint32_t row = temporary();
  compute(operation, row, in);
  return {row};
}

std::uint32_t Builder::carry() {
  if (carry_ == 0) carry_ = temporary();
  return carry_;
}

Ref Builder::local_address(std::uint64_t offset) {
  const std::uint32_t row = temporary();
  emit({.op = Op::local_address, .out = {row}, .offset = static_cast<std::int64_t>(offset)});
  return {row};
}

Ref Builder::special(const std::string& name) {
  if (name == "WARP_SZ") return linker_.constant(kWarpSize);
  if (name == "%nwarpid") return linker_.constant(kTarget.warps);
  if (name == "%nsmid") return linker_.constant(kTarget.multiprocessors);
  if (name == "%gridid") return linker_.constant(1);
  if (name == "%envreg1" || name == "%envreg2") {
    const std::uint32_t row = temporary();
    emit({.op = Op::special,
          .mode = static_cast<std::uint8_t>(Special::grid_workspace),
          .out = {row}});
    return computed(extraction(name.back() == '1' ? 32 : 0, 32, false), {Ref{row}});
  }
  if (name.starts_with("%envreg")) return linker_.constant(0);
  if (name.starts_with("%reserved_smem_offset_")) {
    return linker_.constant(to_window(start_of(kSharedSlots + SharedArray::kReserved)));
  }
  const auto mode = special_named(name);
  if (!mode) throw Gap();
  const std::uint32_t row = temporary();
  emit({.op = Op::special, .mode = *mode, .out = {row}});
  return {row};
}

Ref Builder::source(const ptx::Operand& operand, Scalar type) {
  switch (operand.kind) {
    case Kind::reg: {
      const Ref row{first_register_ + operand.index};
      return operand.negated ? computed(negation(), {row}) : row;
    }
    case Kind::special: return special(operand.name);
    case Kind::integer:
    case Kind::float32:
    case Kind::float64: return linker_.constant(literal(operand, type));
    case Kind::module_variable:
      return linker_.constant(linker_.address_of_variable(operand.index) + operand.bits);
    case Kind::function: return linker_.constant(linker_.address_of_function(operand.index));
    case Kind::local_variable:
      if (const auto offset = home_of(operand).local_offset) {
        return local_address(*offset + operand.bits);
      }
      if (variable_of(operand)->space != ptx::Space::shared) throw Gap();
      return linker_.constant(linker_.address_of_shared(*variable_of(operand)) + operand.bits);
    default: throw Gap();
  }
}

std::uint32_t Builder::destination(const ptx::Operand& operand) {
  if (operand.kind == Kind::sink) return temporary();
  if (operand.kind != Kind::reg) throw Gap();
  return first_register_ + operand.index;
}

std::array<std::uint32_t, 2> Builder::destinations(const ptx::Operand& operand) {
  if (operand.kind != Kind::pair) return {destination(operand), 0};
  return {destination(operand.items.at(0)), destination(operand.items.at(1))};
}

}  // namespace clinic::sim::decode
