// Loads, stores and atomics. A vector becomes one access of up to two rows.
#include <span>
#include <utility>

#include "sim/decode/families.hpp"
#include "sim/decode/moves.hpp"

namespace clinic::sim::decode {
namespace {

using Kind = ptx::Operand::Kind;

struct Form {
  Scalar type = Scalar::none;
  unsigned count = 1;
  bool in_window = false;
  bool is_local = false;
  bool is_volatile = false;
  bool non_coherent = false;
  std::string_view order;  // "relaxed" and so on; empty for a plain access
  Scope scope = Scope::device;

  [[nodiscard]] unsigned size() const { return count * width(type) / 8; }
};

Form take_form(Opcode& opcode) {
  Form form{.type = take_type(opcode)};
  if (opcode.take("v2")) form.count = 2;
  if (opcode.take("v4")) form.count = 4;
  if (width(form.type) < 8 || form.size() > 16) throw Gap();
  form.in_window = !opcode.take_word({"shared", "shared::cta"}).empty();
  form.is_local = opcode.take("local");
  opcode.take_word({"global", "const", "param", "param::entry", "param::func"});
  form.is_volatile = opcode.take("volatile");
  form.order = opcode.take_word({"relaxed", "acquire", "release", "acq_rel"});
  if (opcode.take_word({"cta", "gpu", "sys"}) == "cta") form.scope = Scope::block;

  form.non_coherent = opcode.take("nc");

  // Hints to the caches, which the simulator does not have.
  opcode.take_word({"weak", "ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  opcode.take_all_starting("L1::");
  opcode.take_all_starting("L2::");
  return form;
}

std::span<const ptx::Operand> elements_of(const ptx::Operand& operand, const Form& form) {
  const auto elements =
      operand.kind == Kind::vector ? std::span(operand.items) : std::span(&operand, 1);
  if (elements.size() != form.count) throw Gap();
  return elements;
}

// Where an element of a parameter lies in the frame, unless the parameter is in memory.
struct Field {
  std::uint32_t row;
  unsigned shift;
};

std::optional<Field> parameter_field(const Builder& builder, const ptx::Operand& address,
                                     const Form& form, unsigned element) {
  const ptx::Operand& base = base_of(address);
  if (base.kind != Kind::local_variable) return std::nullopt;
  const Builder::Home& home = builder.home_of(base);
  if (home.first_row == 0 || home.local_offset) return std::nullopt;
  const std::uint64_t byte = base.bits + address.bits + element * width(form.type) / 8;
  const unsigned shift = byte % 8 * 8;
  if (byte / 8 >= home.rows || shift + width(form.type) > 64) throw Gap();
  return Field{home.first_row + static_cast<std::uint32_t>(byte / 8), shift};
}

Instruction& emit_access(Builder& builder, Op op, const ptx::Operand& address, const Form& form) {
  const ptx::Operand& base = base_of(address);
  const ptx::Variable* variable = builder.variable_of(base);
  Ref start = builder.source(base);
  std::uint64_t offset = address.bits;
  if (form.in_window || (variable != nullptr && variable->space == ptx::Space::shared)) {
    start = builder.computed(leaving_window(),
                             {start, builder.linker().constant(std::exchange(offset, 0))});
  }
  if (!form.is_local && (form.count > 1 || form.size() >= 8)) builder.linker().note_wide_access();
  Instruction& access = builder.emit({.op = op, .in = {start}, .scope = form.scope});
  access.offset = static_cast<std::int64_t>(offset);
  access.size = form.size();
  access.polls = op != Op::store && (op == Op::atomic || form.is_volatile || !form.order.empty());
  access.is_volatile = form.is_volatile;
  access.non_coherent = form.non_coherent;
  access.releases = form.order == "release" || form.order == "acq_rel";
  access.acquires = form.order == "acquire" || form.order == "acq_rel";
  return access;
}

void lower_load(Builder& builder, const ptx::Instruction& from, const Form& form) {
  const auto elements = elements_of(operand(from, 0), form);
  const ptx::Operand& address = operand(from, 1);
  const unsigned bits = width(form.type);
  std::array<std::uint32_t, 2> rows{};
  if (!parameter_field(builder, address, form, 0)) {
    rows[0] = form.count == 1 ? builder.destination(elements[0]) : builder.temporary();
    if (form.size() > 8) rows[1] = builder.temporary();
    Instruction& load = emit_access(builder, Op::load, address, form);
    load.action = form.order.empty() ? Action::read : Action::atomic_read;
    load.is_signed = form.count == 1 && is_signed(form.type);
    load.out = rows;
    if (form.count == 1) return;
  }
  for (unsigned i = 0; i < form.count; ++i) {
    const Field field = parameter_field(builder, address, form, i)
                            .value_or(Field{rows.at(i * bits / 64), i * bits % 64});
    builder.compute(extraction(field.shift, bits, is_signed(form.type)),
                    builder.destination(elements[i]), {Ref{field.row}});
  }
}

// The first store to a row writes all of it, so that padding does not pass for unwritten data.
void store_parameter(Builder& builder, Field field, unsigned bits, Ref value) {
  const bool first = builder.begun_rows.insert(field.row).second;
  if (first && field.shift == 0) {
    builder.compute(extraction(0, bits, false), field.row, {value});
  } else {
    builder.compute(insertion(field.shift, bits), field.row, {Ref{field.row}, value});
  }
}

void lower_store(Builder& builder, const ptx::Instruction& from, const Form& form) {
  const ptx::Operand& address = operand(from, 0);
  const auto elements = elements_of(operand(from, 1), form);
  const unsigned bits = width(form.type);
  std::array<Ref, 2> rows{};
  for (unsigned i = 0; i < form.count; ++i) {
    const Ref value = builder.source(elements[i], form.type);
    Ref& row = rows.at(i * bits / 64);
    if (const auto field = parameter_field(builder, address, form, i)) {
      store_parameter(builder, *field, bits, value);
    } else {
      const unsigned shift = i * bits % 64;
      row = shift == 0 ? value : builder.computed(insertion(shift, bits), {row, value});
    }
  }
  if (parameter_field(builder, address, form, 0)) return;
  Instruction& store = emit_access(builder, Op::store, address, form);
  store.action = form.order.empty() ? Action::write : Action::atomic_write;
  store.in[1] = rows[0];
  store.in[2] = rows[1];
}

void lower_atomic(Builder& builder, const ptx::Instruction& from, Opcode& opcode) {
  const bool returns = opcode.name() == "atom";
  const std::string_view name =
      opcode.take_word({"add", "inc", "dec", "min", "max", "and", "or", "xor", "exch", "cas"});
  opcode.take("noftz");
  const Form form = take_form(opcode);
  finish(opcode);
  const alu::Update in_global = alu::find_atomic(name, form.type, false);
  const alu::Update in_shared = alu::find_atomic(name, form.type, true);
  if (in_global == nullptr || form.count != 1) throw Gap();

  const std::size_t first = returns ? 1 : 0;
  const Ref b = builder.source(operand(from, first + 1), form.type);
  const Ref c = name == "cas" ? builder.source(operand(from, first + 2), form.type) : Ref{};
  const std::uint32_t out = returns ? builder.destination(operand(from, 0)) : builder.temporary();
  Instruction& atomic = emit_access(builder, Op::atomic, operand(from, first), form);
  atomic.action = Action::atomic_write;
  atomic.in[1] = b;
  atomic.in[2] = c;
  atomic.out[0] = out;
  atomic.atomic = {in_global, in_shared};
  if (name == "add") atomic.operation.output = form.type;
  atomic.compares = name == "cas";
  atomic.bitwise = name == "and" || name == "or" || name == "xor";
  atomic.replaces = name == "exch";
}

}  // namespace

bool lower_access(Builder& builder, const ptx::Instruction& from, Opcode& opcode) {
  const std::string_view name = opcode.name();
  if (name == "atom" || name == "red") {
    lower_atomic(builder, from, opcode);
  } else if (name == "ld" || name == "ldu" || name == "st") {
    const Form form = take_form(opcode);
    finish(opcode);
    (name == "st" ? lower_store : lower_load)(builder, from, form);
  } else if (name == "prefetch") {
    builder.emit({.op = Op::prefetch, .in = {builder.source(base_of(operand(from, 0)))}});
  } else {
    return name == "prefetchu";
  }
  return true;
}

}  // namespace clinic::sim::decode
