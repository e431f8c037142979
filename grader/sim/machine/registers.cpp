#include "sim/machine/registers.hpp"

namespace clinic::sim::machine {
namespace {

using Word = std::uint64_t;

// For all but `Spread::moved`, from the unwritten bits and the values of the first two inputs.
Word spread_bits(alu::Spread spread, Word any, Word a_bits, Word b_bits, Word a, Word b) {
  switch (spread) {
    case alu::Spread::indexed:
    case alu::Spread::upward: return any | (0 - any);
    case alu::Spread::bitwise: return any;
    case alu::Spread::both_set: return (a_bits & b_bits) | (a_bits & b) | (b_bits & a);
    case alu::Spread::either_set: return (a_bits & b_bits) | (a_bits & ~b) | (b_bits & ~a);
    default: return any != 0 ? ~Word{0} : 0;
  }
}

}  // namespace

void Registers::pack() {
  for (const Row& row : rows) {
    const Word step = row[1] - row[0];
    Word uneven = 0;
    for (Word lane = 0; lane < kWarpSize; ++lane) uneven |= row[lane] ^ (row[0] + lane * step);
    if (uneven == 0) {
      packed.insert(packed.end(), {1, row[0], step});
    } else {
      packed.push_back(0);
      packed.insert(packed.end(), row.begin(), row.end());
    }
  }
  packed.shrink_to_fit();
  rows = std::vector<Row>();
}

void Registers::unpack() {
  rows.resize(unwritten.size());
  const Word* next = packed.data();
  for (Row& row : rows) {
    const bool is_even = *next++ != 0;
    for (Word lane = 0; lane < kWarpSize; ++lane)
      row[lane] = is_even ? next[0] + lane * next[1] : next[lane];
    next += is_even ? 2 : kWarpSize;
  }
  packed = std::vector<Word>();
}

void Registers::open(std::uint32_t first, std::uint32_t count, Mask lanes) {
  if (rows.size() < first + count) {
    rows.resize(first + count);
    unwritten.resize(first + count);
    detailed.resize(first + count);
  }
  for (std::size_t row = first; row < first + count; ++row) unwritten[row] |= lanes;
  for (std::size_t row = first; row < first + count; ++row) detailed[row] &= ~lanes;
  unwritten[first] &= ~lanes;
}

Unwritten Frame::detail(Ref ref, unsigned lane, unsigned bits, const Actors& reader) const {
  if (!has_lane(unwritten(ref), lane)) return {};
  if (!has_lane(registers_->detailed[first_ + ref.row], lane)) {
    return {low_bits(bits), {Origin::Kind::variable, reader.line, reader.thread(lane)}};
  }
  Unwritten found = (*registers_->details[first_ + ref.row])[lane];
  found.bits &= low_bits(bits);
  return found;
}

UnwrittenRow& Frame::details_of(std::uint32_t row) const {
  auto& details = registers_->details;
  if (details.size() <= first_ + row) details.resize(registers_->rows.size());
  if (!details[first_ + row]) details[first_ + row] = std::make_unique<UnwrittenRow>();
  return *details[first_ + row];
}

void Frame::set_detail(std::uint32_t row, unsigned lane, const Unwritten& value) const {
  if (value.bits == 0) {
    mark_written(row, lane_bit(lane));
    return;
  }
  details_of(row)[lane] = value;
  unwritten_[row] |= lane_bit(lane);
  registers_->detailed[first_ + row] |= lane_bit(lane);
}

void Frame::spread(const Instruction& instruction, const Actors& by) const {
  const alu::Operation& operation = instruction.operation;
  const auto& in = instruction.in;
  std::array<Row, 4> bits;
  std::array<const Origin*, kWarpSize> origins;  // null for a register that was never set
  Mask lanes = 0;
  Mask spoiled = 0;
  for (unsigned i = 0; i < in.size(); ++i) {
    fill_row(bits[i], 0);
    const Mask own = unwritten(in[i]) & by.lanes;
    const Mask detailed = own & registers_->detailed[first_ + in[i].row];
    const Unwritten* details = detailed == 0 ? nullptr : details_of(in[i].row).data();
    const Word all = low_bits(width(operation.inputs[i]));
    Mask taken = 0;
    for (const unsigned lane : Lanes(own)) {
      const Unwritten* input = has_lane(detailed, lane) ? &details[lane] : nullptr;
      if ((bits[i][lane] = input != nullptr ? input->bits & all : all) == 0) continue;
      taken |= lane_bit(lane);
      if (!has_lane(lanes, lane) ||
          (input != nullptr && input->origin.kind == Origin::Kind::skipped))
        origins[lane] = input != nullptr ? &input->origin : nullptr;
    }
    lanes |= taken;
    if (!has_lane(operation.moved_inputs, i)) spoiled |= taken;
  }

  Row result;
  for (const unsigned lane : Lanes(lanes)) {
    Word any = bits[1][lane] | bits[2][lane] | bits[3][lane];
    if (operation.spread == alu::Spread::indexed) {
      if (in[2].row != 0 || in[2].constant != 0) any |= 0 - any;
      any = extend(operation.inputs[1], any) << operation.modifiers.choice;
    }
    any |= bits[0][lane];
    result[lane] = spread_bits(operation.spread, any, bits[0][lane], bits[1][lane],
                               (*this)[in[0]][lane], (*this)[in[1]][lane]);
  }
  if (operation.spread == alu::Spread::moved) {
    alu::Inputs inputs{};
    for (unsigned i = 0; i < in.size(); ++i) {
      inputs[i] = has_lane(operation.moved_inputs, i) ? &bits[i] : &(*this)[in[i]];
    }
    operation.run(operation, result, inputs, lanes & ~spoiled);
  }

  const std::uint32_t out = instruction.out[0];
  const Word all = low_bits(width(operation.output));
  UnwrittenRow& details = details_of(out);
  for (const unsigned lane : Lanes(lanes)) {
    if ((details[lane].bits = result[lane] & all) == 0) lanes &= ~lane_bit(lane);
    details[lane].origin = origins[lane] != nullptr
                               ? *origins[lane]
                               : Origin{Origin::Kind::variable, by.line, by.thread(lane)};
  }
  unwritten_[out] = (unwritten_[out] & ~by.lanes) | lanes;
  registers_->detailed[first_ + out] |= lanes;
}

}  // namespace clinic::sim::machine
