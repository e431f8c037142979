// The tensor cores' instructions. Each becomes a meeting of the whole warp and then one
// `Op::matrix`.
#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "sim/decode/families.hpp"
#include "sim/decode/fragments.hpp"
#include "sim/decode/moves.hpp"
#include "support/text.hpp"

namespace clinic::sim::decode {
namespace {

struct TileShape {
  std::string_view name;
  unsigned m, n, k;
  std::array<unsigned, 3> factor_bits;  // the widths that A and B may have
};

constexpr std::array<TileShape, 5> kWmmaShapes{{{"m16n16k16", 16, 16, 16, {8, 16}},
                                                {"m32n8k16", 32, 8, 16, {8, 16}},
                                                {"m8n32k16", 8, 32, 16, {8, 16}},
                                                {"m16n16k8", 16, 16, 8, {32}},
                                                {"m8n8k4", 8, 8, 4, {64}}}};
constexpr std::array<TileShape, 6> kMmaShapes{{{"m16n8k4", 16, 8, 4, {32}},
                                               {"m16n8k8", 16, 8, 8, {16, 32}},
                                               {"m16n8k16", 16, 8, 16, {8, 16}},
                                               {"m16n8k32", 16, 8, 32, {8}},
                                               {"m8n8k16", 8, 8, 16, {8}},
                                               {"m8n8k4", 8, 8, 4, {64}}}};

const TileShape& take_shape(Opcode& opcode, std::span<const TileShape> shapes) {
  for (const TileShape& shape : shapes) {
    if (opcode.take(shape.name)) return shape;
  }
  throw Gap();
}

// `Opcode` keeps only three types apart, and mma has four.
std::vector<Scalar> take_types(const ptx::Instruction& from, Opcode& opcode) {
  std::vector<Scalar> types;
  for (const std::string_view word : support::split(from.opcode, '.')) {
    if (const Scalar type = alu::scalar_named(word); type != Scalar::none) types.push_back(type);
  }
  opcode.take_type();
  if (types.size() == 4) opcode.take(name_of(types.back()));
  return types;
}

// A product that is wider than it is high is worked out as the transpose of the other way round.
bool is_flipped(const TileShape& shape) { return shape.n > shape.m; }

// The lines of A's tile are its rows, and those of B's are its columns.
Tiling tiling_of(char matrix, const TileShape& shape, Scalar type) {
  const unsigned bits = width(type);
  if (matrix >= 'c') {
    if (bits < 16) throw Gap();
    const unsigned lines = std::max(shape.m, shape.n);
    return {lines, std::min(shape.m, shape.n), bits, 2, std::min(lines / 8, 2U)};
  }
  if (std::ranges::count(shape.factor_bits, bits) == 0) throw Gap();
  const unsigned lines = matrix == 'a' ? shape.m : shape.n;
  const bool is_left = (matrix == 'a') != is_flipped(shape);
  return {lines, shape.k, bits, std::max(32 / bits, 1U), is_left ? std::min(lines / 8, 2U) : 1};
}

std::span<const ptx::Operand> registers_of(const ptx::Operand& operand) {
  return operand.kind == ptx::Operand::Kind::vector ? std::span(operand.items)
                                                    : std::span(&operand, 1);
}

// A wmma fragment of halves has eight registers however few it needs. A load repeats its elements,
// and a product reads only the first of them.
void add_input(Builder& builder, MatrixStep& step, const ptx::Operand& operand, Scalar type,
               const Tiling& tiling) {
  const unsigned rows = step.form.inputs.emplace_back(fragment_of(tiling)).rows();
  if (registers_of(operand).size() < rows) throw Gap();
  for (const ptx::Operand& item : registers_of(operand).first(rows)) {
    step.arguments.push_back(builder.source(item, type));
  }
}

void set_result(Builder& builder, MatrixStep& step, const ptx::Operand& operand,
                const Placement& fragment) {
  const auto items = registers_of(operand);
  if (items.empty() || items.size() % fragment.rows() != 0) throw Gap();
  step.form.result = fragment;
  auto& elements = step.form.result.of_element;
  while (step.form.result.rows() < items.size()) {
    elements.insert(elements.end(), fragment.of_element.begin(), fragment.of_element.end());
  }
  for (const ptx::Operand& item : items) step.results.push_back(builder.destination(item));
}

Ref generic_address(Builder& builder, const ptx::Operand& address, bool in_window) {
  if (address.kind != ptx::Operand::Kind::address || address.items.empty()) throw Gap();
  const ptx::Variable* variable = builder.variable_of(address.items[0]);
  in_window |= variable != nullptr && variable->space == ptx::Space::shared;
  return builder.computed(
      in_window ? leaving_window() : alu::find_operation("add.s64").value(),
      {builder.source(address.items[0]), builder.linker().constant(address.bits)});
}

bool take_shared(Opcode& opcode) { return !opcode.take_word({"shared", "shared::cta"}).empty(); }

std::array<Ref, 4> decode_transfer(Builder& builder, const ptx::Instruction& from, Opcode& opcode,
                                   MatrixStep& step) {
  const bool stores = opcode.take("store");
  const std::string_view matrix = opcode.take_word({"a", "b", "c", "d"});
  const auto by_columns = opcode.take_one({"row", "col"});
  if (matrix.empty() || !by_columns || (!stores && !opcode.take("load"))) throw Gap();
  const TileShape& shape = take_shape(opcode, kWmmaShapes);
  const Scalar type = opcode.take_type();
  if (type == Scalar::none) throw Gap();
  const bool in_window = take_shared(opcode);
  opcode.take("global");

  const Tiling tiling = tiling_of(matrix[0], shape, type);
  const bool is_factor = matrix < "c";
  MatrixForm& form = step.form;
  form.kind = stores ? MatrixForm::Kind::store : MatrixForm::Kind::load;
  form.lines = tiling.lines;
  form.length = tiling.length;
  form.is_crosswise = (by_columns == 1) != (is_factor ? matrix == "b" : is_flipped(shape));
  const bool by_lines =
      in_window && is_factor && (tiling.bits == 16 || (tiling.bits == 8 && !form.is_crosswise));
  form.requests = by_lines ? line_requests(tiling, form.is_crosswise, tiling.bits / 4)
                           : plain_requests(tiling, form.is_crosswise);
  if (stores) {
    add_input(builder, step, operand(from, 1), type, tiling);
  } else {
    set_result(builder, step, operand(from, 0), fragment_of(tiling));
  }
  return {generic_address(builder, operand(from, stores ? 0 : 1), in_window),
          from.operands.size() > 2
              ? builder.source(from.operands[2])
              : builder.linker().constant(form.is_crosswise ? form.lines : form.length)};
}

bool can_multiply(const alu::Product& p) {
  using enum Scalar;
  const auto sums_are = [&](Scalar type) { return p.c == type && p.d == type; };
  const auto is_byte = [](Scalar type) { return type == s8 || type == u8; };
  if (is_byte(p.a)) return is_byte(p.b) && sums_are(s32);
  if (p.a != p.b || p.saturates) return false;
  if (p.a == f16) return (p.c == f16 || p.c == f32) && (p.d == f16 || p.d == f32);
  return p.a == f64 ? sums_are(f64) : (p.a == bf16 || p.a == tf32) && sums_are(f32);
}

void decode_product(Builder& builder, const ptx::Instruction& from, Opcode& opcode,
                    MatrixStep& step) {
  const bool is_wmma = opcode.name() == "wmma";
  const TileShape& shape =
      is_wmma ? take_shape(opcode, kWmmaShapes) : take_shape(opcode, kMmaShapes);
  // A fragment is the same whichever way its matrix lay in memory.
  opcode.take_one({"row", "col"});
  opcode.take_one({"col", "row"});
  std::vector<Scalar> types = take_types(from, opcode);
  if (types.size() == 2) types = {types[0], Scalar::f16, Scalar::f16, types[1]};
  if (types.size() != 4) throw Gap();

  alu::Product& product = step.form.product;
  product = {.m = shape.m,
             .n = shape.n,
             .k = shape.k,
             .terms = is_wmma && types[1] == Scalar::tf32 ? 4 : shape.k,
             .a = types[1],
             .b = types[2],
             .c = types[3],
             .d = types[0],
             .rounding = alu::Rounding(opcode.take_one({"rn", "rz", "rm", "rp"}).value_or(0)),
             .saturates = opcode.take("satfinite")};
  if (!can_multiply(product)) throw Gap();
  if (is_flipped(shape)) {
    std::swap(product.m, product.n);
    std::swap(product.a, product.b);
  }
  for (const char matrix : std::string_view(is_flipped(shape) ? "bac" : "abc")) {
    const std::size_t place = 1 + matrix - 'a';
    add_input(builder, step, operand(from, place), types[place],
              tiling_of(matrix, shape, types[place]));
  }
  set_result(builder, step, operand(from, 0), fragment_of(tiling_of('d', shape, product.d)));
}

// Of ldmatrix and movmatrix, whose tile is a column of 8 x 8 blocks.
std::array<Ref, 4> decode_blocks(Builder& builder, const ptx::Instruction& from, Opcode& opcode,
                                 MatrixStep& step) {
  if (!opcode.take("m8n8") || opcode.take_type() != Scalar::b16) throw Gap();
  const Tiling tiling{8U << opcode.take_one({"x1", "x2", "x4"}).value_or(0), 8, 16, 2};
  set_result(builder, step, operand(from, 0), fragment_of(tiling, opcode.take("trans")));
  if (opcode.name() == "movmatrix") {
    step.form.kind = MatrixForm::Kind::transpose;
    add_input(builder, step, operand(from, 1), Scalar::b32, tiling);
    return {};
  }
  step.form.kind = MatrixForm::Kind::load_rows;
  step.form.requests = line_requests(tiling, false, 4);
  return {generic_address(builder, operand(from, 1), take_shared(opcode))};
}

}  // namespace

bool lower_matrix(Builder& builder, const ptx::Instruction& from, Opcode& opcode) {
  const std::string_view name = opcode.name();
  MatrixStep step;
  std::array<Ref, 4> in{};
  if (name == "ldmatrix" || name == "movmatrix") {
    in = decode_blocks(builder, from, opcode, step);
  } else if (name == "mma" || (name == "wmma" && opcode.take("mma"))) {
    decode_product(builder, from, opcode, step);
  } else if (name == "wmma") {
    in = decode_transfer(builder, from, opcode, step);
  } else {
    return false;
  }
  opcode.take("sync");
  opcode.take("aligned");
  finish(opcode);
  if (!step.form.requests.empty()) {
    for (unsigned i = 0; i < MatrixStep::kScratchRows; ++i)
      step.results.push_back(builder.temporary());
  }
  builder.emit({.op = Op::collective,
                .mode = static_cast<std::uint8_t>(Collective::whole_warp),
                .in = {builder.linker().constant(kAllLanes)}});
  auto& steps = builder.routine().matrices;
  builder.emit(
      {.op = Op::matrix,
       .in = in,
       .target = static_cast<std::uint32_t>(steps.size()),
       .action = step.form.kind == MatrixForm::Kind::store ? Action::write : Action::read});
  steps.push_back(std::move(step));
  return true;
}

}  // namespace clinic::sim::decode
