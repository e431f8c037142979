// The tensor cores' instructions. Elements go from registers or memory into a tile, and from there
// to others, with their unwritten bits. Each request to memory is an ordinary access.
#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "sim/machine/step.hpp"

namespace clinic::sim::machine {
namespace {

using Form = MatrixForm::Kind;
using Misuse = BadMatrix::Reason;

// What CUDA asks of wmma, in bytes. A tile whose lines are shorter may start wherever one ends.
constexpr unsigned kPointerAlignment = 32;
constexpr unsigned kStrideAlignment = 16;

struct Tile {
  std::array<std::uint64_t, alu::Product::kMostElements> values;
  std::vector<Unwritten> unwritten;  // empty if all of it is written
};

void read_tile(const WarpStep& step, const Placement& placement, std::span<const Ref> rows,
               Tile& tile) {
  const unsigned in_row = placement.row_bits / placement.bits;
  const std::uint64_t mask = low_bits(placement.bits);
  for (unsigned i = 0; i < placement.of_element.size(); ++i) {
    const Ref ref = rows[i / in_row];
    const Row& row = step.frame[ref];
    const unsigned shift = i % in_row * placement.bits;
    const unsigned first = placement.of_element[i];
    for (const unsigned lane : Lanes(placement.lanes)) {
      tile.values[first + placement.of_lane[lane]] = row[lane] >> shift & mask;
    }
    for (const unsigned lane : Lanes(step.frame.unwritten(ref) & placement.lanes)) {
      const Unwritten whole = step.frame.detail(ref, lane, placement.row_bits, step.by);
      tile.unwritten.resize(tile.values.size());
      tile.unwritten[first + placement.of_lane[lane]] = {whole.bits >> shift & mask, whole.origin};
    }
  }
}

void write_tile(const WarpStep& step, const Placement& placement,
                std::span<const std::uint32_t> rows, const Tile& tile) {
  const unsigned in_row = placement.row_bits / placement.bits;
  for (unsigned i = 0; i < placement.of_element.size(); ++i) {
    const std::uint32_t to = rows[i / in_row];
    Row& row = step.frame.row(to);
    const unsigned shift = i % in_row * placement.bits;
    const unsigned first = placement.of_element[i];
    if (shift == 0) step.frame.set(to, kAllLanes, 0);
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      row[lane] |= tile.values[first + placement.of_lane[lane]] << shift;
    }
    for (const unsigned lane : Lanes(tile.unwritten.empty() ? 0 : kAllLanes)) {
      const Unwritten& element = tile.unwritten[first + placement.of_lane[lane]];
      const Unwritten before = step.frame.detail({to}, lane, 64, step.by);
      step.frame.set_detail(
          to, lane,
          {before.bits | element.bits << shift, before.bits != 0 ? before.origin : element.origin});
    }
  }
}

// An unwritten element of A spoils its row of the sums, and one of B its column.
void spoil_sums(const alu::Product& product, const Tile& a, const Tile& b, Tile& sums) {
  if (a.unwritten.empty() && b.unwritten.empty() && sums.unwritten.empty()) return;
  const auto first_in = [&](const Tile& tile, unsigned line) {
    for (unsigned i = line * product.k; i < (line + 1) * product.k && !tile.unwritten.empty();
         ++i) {
      if (tile.unwritten[i].bits != 0) return tile.unwritten[i];
    }
    return Unwritten{};
  };
  sums.unwritten.resize(sums.values.size());
  for (unsigned i = 0; i < product.m * product.n; ++i) {
    Unwritten& sum = sums.unwritten[i];
    if (sum.bits == 0) sum = first_in(a, i / product.n);
    if (sum.bits == 0) sum = first_in(b, i % product.n);
    if (sum.bits != 0) sum.bits = low_bits(width(product.d));
  }
}

void multiply_tiles(const WarpStep& step, const MatrixStep& matrix, Tile& sums) {
  Tile a;
  Tile b;
  std::span rows(matrix.arguments);
  const Placement* input = matrix.form.inputs.data();
  for (Tile* tile : {&a, &b, &sums}) {
    read_tile(step, *input, rows, *tile);
    rows = rows.subspan(input++->rows());
  }
  const alu::Product& product = matrix.form.product;
  const std::size_t m = product.m;
  const std::size_t n = product.n;
  const auto of_a = std::span(a.values).first(m * product.k);
  const auto of_b = std::span(b.values).first(n * product.k);
  const auto of_sums = std::span(sums.values).first(m * n);
  std::vector<std::uint64_t> addends;
  if (step.machine.watches_numbers) addends.assign(of_sums.begin(), of_sums.end());
  multiply(product, of_a, of_b, of_sums);
  spoil_sums(product, a, b, sums);
  if (!addends.empty() && sums.unwritten.empty() && is_float(product.d))
    watch_product(step, product, {of_a, of_b, addends}, of_sums);
  step.machine.charge(step.block, m * n);
}

[[noreturn]] void stop_at(const WarpStep& step, const BadMatrix& bad) {
  step.machine.tell(&Observer::matrix_failed, bad);
  end_launch(Ending::Kind::faulted, step.by);
}

// Once an unwritten address has been reported, anything else would be its consequence.
void require_known(const WarpStep& step, Ref ref, unsigned bits, Mask lanes) {
  Actors by = step.by;
  by.lanes = lanes & step.frame.unwritten(ref);
  for (const unsigned lane : Lanes(by.lanes)) {
    if (step.frame.detail(ref, lane, bits, by).bits == 0) continue;
    step.machine.require_written(step.frame, ref, bits, by, UnwrittenUse::As::address);
    end_launch(Ending::Kind::faulted, by);
  }
}

void check_rows(const WarpStep& step, const Placement& request) {
  require_known(step, step.instruction.in[0], 64, request.lanes);
  for (const unsigned lane : Lanes(request.lanes)) {
    const Address address = step.frame[step.instruction.in[0]][lane];
    if (!is_shared(address)) stop_at(step, {Misuse::not_shared, step.by, lane});
    if (address % request.bytes() == 0) continue;
    stop_at(step, {Misuse::row_misaligned, step.by, lane, address, request.bits / 8, 0,
                   request.bytes(), true});
  }
}

void check_place(const WarpStep& step, const MatrixForm& form) {
  require_known(step, step.instruction.in[0], 64, kAllLanes);
  require_known(step, step.instruction.in[1], 32, kAllLanes);
  const Row& pointers = step.frame[step.instruction.in[0]];
  const Row& strides = step.frame[step.instruction.in[1]];
  const unsigned size = form.requests[0].bits / 8;
  const auto stride = static_cast<std::uint32_t>(strides[0]);
  if (is_local(pointers[0])) stop_at(step, {Misuse::local, step.by});
  for (unsigned lane = 1; lane < kWarpSize; ++lane) {
    const auto own = static_cast<std::uint32_t>(strides[lane]);
    if (pointers[lane] != pointers[0]) stop_at(step, {Misuse::pointers_differ, step.by, lane});
    if (own != stride) stop_at(step, {Misuse::strides_differ, step.by, lane, 0, size, own, stride});
  }

  // A wrong stride may misalign the later tiles of its matrix too, so it is the one to name.
  const unsigned line_bytes = (form.is_crosswise ? form.lines : form.length) * size;
  const std::uint64_t pitch = std::uint64_t{stride} * size;
  BadMatrix bad{Misuse::stride_misaligned,
                step.by,
                0,
                pointers[0],
                size,
                stride,
                std::min(kStrideAlignment, line_bytes)};
  if (pitch % bad.wanted == 0) {
    bad.reason = Misuse::pointer_misaligned;
    bad.wanted = std::min(kPointerAlignment, line_bytes);
    if (pointers[0] % bad.wanted == 0) return;
  }
  bad.faults = (pointers[0] | pitch) % form.requests[0].bytes() != 0;
  bad.action = step.instruction.action;
  if (bad.faults) stop_at(step, bad);
  step.machine.tell(&Observer::matrix_failed, bad);
}

void transfer(const WarpStep& step, const MatrixStep& matrix, Tile& tile) {
  const MatrixForm& form = matrix.form;
  const bool stores = form.kind == Form::store;
  const auto scratch = std::span(matrix.results).last<MatrixStep::kScratchRows>();
  const std::array data{Ref{scratch[0]}, Ref{scratch[1]}};
  Instruction access{.op = stores ? Op::store : Op::load,
                     .in = {Ref{scratch[2]}, data[0], data[1]},
                     .out = {scratch[0], scratch[1]},
                     .action = step.instruction.action};
  const Row& pointers = step.frame[step.instruction.in[0]];
  const std::uint64_t stride = static_cast<std::uint32_t>(step.frame[step.instruction.in[1]][0]);
  const int length_bits = std::countr_zero(form.length);
  Row& addresses = step.frame.row(scratch[2]);
  step.frame.mark_written(scratch[2], kAllLanes);
  for (const Placement& request : form.requests) {
    addresses = pointers;
    for (const unsigned lane : Lanes(form.kind == Form::load_rows ? 0 : request.lanes)) {
      const unsigned element = request.of_lane[lane] + request.of_element[0];
      const unsigned line = element >> length_bits;
      const unsigned place = element & (form.length - 1);
      addresses[lane] +=
          (form.is_crosswise ? place * stride + line : line * stride + place) * (request.bits / 8);
    }
    access.size = request.bytes();
    WarpStep part{step.machine, step.block, step.warp, step.frame, access, step.by};
    part.by.lanes = request.lanes;
    if (stores) write_tile(step, request, scratch, tile);
    access_memory(part);
    if (!stores) read_tile(step, request, data, tile);
    step.machine.charge(step.block, kWarpSize / 2);
  }
}

}  // namespace

void report_partial_warp(Machine& machine, const Actors& by) {
  machine.tell(&Observer::matrix_failed, {Misuse::partial_warp, by});
  end_launch(Ending::Kind::faulted, by);
}

void run_matrix(const WarpStep& step, const MatrixStep& matrix) {
  if (step.by.lanes != kAllLanes) report_partial_warp(step.machine, step.by);
  const MatrixForm& form = matrix.form;
  Tile tile;
  switch (form.kind) {
    case Form::multiply: multiply_tiles(step, matrix, tile); break;
    case Form::transpose: read_tile(step, form.inputs[0], matrix.arguments, tile); break;
    case Form::load_rows:
      check_rows(step, form.requests[0]);
      transfer(step, matrix, tile);
      break;
    case Form::load:
      check_place(step, form);
      transfer(step, matrix, tile);
      break;
    case Form::store:
      check_place(step, form);
      read_tile(step, form.inputs[0], matrix.arguments, tile);
      return transfer(step, matrix, tile);
  }
  write_tile(step, form.result, matrix.results, tile);
}

}  // namespace clinic::sim::machine
