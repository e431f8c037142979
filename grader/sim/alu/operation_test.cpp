// What the GPU cannot vouch for: the promises of operation.hpp. The results themselves are compared
// with a GPU's in engine/conformance; the few here are those that were once wrong.
#include "sim/alu/operation.hpp"

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "support/random.hpp"

namespace clinic::sim::alu {
namespace {

using Word = std::uint64_t;
using Rows = std::array<Row, 4>;

// One opcode or more for each lane function.
std::vector<std::string> opcodes() {
  std::string_view all =
      "add.s32 add.u64 sub.s16 add.sat.s32 neg.s32 abs.s16 min.u32 max.s64 sad.s32 mul.lo.s32 "
      "mul.lo.u64 mul.hi.s32 mul.hi.u64 mul.wide.s16 mul.wide.u32 mad.lo.s32 mad.lo.s64 "
      "mad.wide.s32 mad.hi.sat.s32 mul24.lo.s32 mad24.hi.u32 div.s32 div.u16 rem.u32 div.s64 "
      "rem.s64 dp4a.s32.u32 dp2a.hi.u32.s32 add.cc.u32 subc.cc.u64 madc.hi.cc.u32 mov.b32 mov.pred "
      "and.b32 and.pred or.b64 xor.b16 not.b32 cnot.b16 lop3.b32 shl.b16 shl.b64 shr.u32 shr.s32 "
      "shr.s64 shf.l.wrap.b32 shf.r.clamp.b32 bmsk.clamp.b32 szext.wrap.s32 bfe.s32 bfe.u64 "
      "bfi.b32 popc.b32 clz.b32 bfind.s32 fns.b32 brev.b32 prmt.b32 prmt.b32.f4e setp.lt.s16 "
      "setp.hs.u32 setp.ltu.f32 setp.ne.f64 setp.gt.and.f16x2 set.le.f32.s32 selp.b32 "
      "slct.b32.f32 testp.normal.f32 add.f32 mul.rz.ftz.f32 fma.rn.f32 fma.rn.f64 div.rn.f64 "
      "sqrt.rp.f64 add.sat.f16 fma.rn.relu.bf16x2 neg.f32 abs.f32 abs.f16x2 min.f32 max.f32 "
      "max.NaN.f16 copysign.f32 div.approx.f32 ex2.approx.f32 rcp.approx.ftz.f64 cvt.s32.s8 "
      "cvt.u64.u32 cvt.u16.u64 cvt.sat.u8.s32 cvt.pack.sat.u8.s32.b32 cvt.rn.f32.s32 "
      "cvt.rn.f64.u16 cvt.rz.f16.s64 cvt.rzi.s32.f32 cvt.rzi.u32.f32 cvt.rni.s64.f64 cvt.f64.f32 "
      "cvt.rn.f32.f64 cvt.f32.f16 cvt.f32.bf16 cvt.f32.f32 cvt.rmi.f32.f32 cvt.rn.f16x2.f32 "
      "cvt.rna.tf32.f32 vadd.u32.u32.u32.sat vabsdiff4.u32.u32.u32.add vset2.s32.s32.lt ";
  std::vector<std::string> list;
  for (; !all.empty(); all.remove_prefix(list.back().size() + 1)) {
    list.emplace_back(all.substr(0, all.find(' ')));
  }
  return list;
}

Operation found(const std::string& opcode) {
  const auto operation = find_operation(opcode);
  REQUIRE_MESSAGE(operation.has_value(), opcode);
  return *operation;
}

Rows random_rows(support::Random& random) {
  Rows rows;
  for (Row& row : rows) {
    for (Word& word : row) {
      const Word any = random.next();
      word = random.pick({any, any, any % 70, -(any % 3), Word{1} << 31, Word{1} << 63});
    }
  }
  return rows;
}

Inputs inputs_of(const Rows& rows) { return {rows.data(), &rows[1], &rows[2], &rows[3]}; }

// Without the bits above the result's type.
Row result_of(const Operation& operation, const Rows& rows) {
  Row out{};
  operation.run(operation, out, inputs_of(rows), kAllLanes);
  for (Word& word : out) word &= low_bits(width(operation.output));
  return out;
}

Word one(const std::string& opcode, Word a, Word b = 0, Word c = 0) {
  Rows rows{};
  rows[0][0] = a;
  rows[1][0] = b;
  rows[2][0] = c;
  return result_of(found(opcode), rows)[0];
}

// The bits of the result that an operation's `spread` calls unwritten.
Row spoiled(const Operation& operation, const Rows& values, const Rows& unwritten) {
  if (operation.spread == Spread::moved) {
    Rows mixed = values;
    for (const unsigned input : Lanes(operation.moved_inputs)) mixed[input] = unwritten[input];
    return result_of(operation, mixed);
  }
  Row out{};
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    Word any = 0;
    Word settled = 0;
    for (unsigned input = 0; input < operation.input_count; ++input) {
      const Word written = ~unwritten[input][lane];
      any |= ~written;
      if (operation.spread == Spread::both_set) settled |= written & ~values[input][lane];
      if (operation.spread == Spread::either_set) settled |= written & values[input][lane];
    }
    out[lane] = operation.spread == Spread::upward ? any | -any : any & ~settled;
  }
  return out;
}

TEST_CASE("an operation computes the lanes of its mask alone, as it would for a whole warp") {
  support::Random random(1);
  for (const std::string& opcode : opcodes()) {
    CAPTURE(opcode);
    const Operation operation = found(opcode);
    for (const Run run : {operation.run, operation.run_second}) {
      if (run == nullptr) continue;
      const Rows rows = random_rows(random);
      Row whole{};
      run(operation, whole, inputs_of(rows), kAllLanes);
      for (const Mask mask : {Mask{0}, Mask{1} << 31, static_cast<Mask>(random.next()), ~Mask{2}}) {
        Row part = rows[3];
        run(operation, part, inputs_of(rows), mask);
        Row expected = rows[3];
        for (const unsigned lane : Lanes(mask)) expected[lane] = whole[lane];
        CHECK(part == expected);
      }
    }
  }
}

TEST_CASE("the result may go to any of the inputs") {
  support::Random random(2);
  for (const std::string& opcode : opcodes()) {
    CAPTURE(opcode);
    const Operation operation = found(opcode);
    for (unsigned input = 0; input < operation.input_count; ++input) {
      Rows rows = random_rows(random);
      Row apart{};
      operation.run(operation, apart, inputs_of(rows), kAllLanes);
      operation.run(operation, rows[input], inputs_of(rows), kAllLanes);
      CHECK(rows[input] == apart);
    }
  }
}

TEST_CASE("the bits above an input's type, and unused inputs, change nothing") {
  support::Random random(3);
  for (const std::string& opcode : opcodes()) {
    CAPTURE(opcode);
    const Operation operation = found(opcode);
    for (int round = 0; round < 20; ++round) {
      const Rows dirty = random_rows(random);
      Rows clean = dirty;
      for (unsigned input = 0; input < clean.size(); ++input) {
        for (Word& word : clean[input]) word &= low_bits(width(operation.inputs[input]));
      }
      CHECK(result_of(operation, dirty) == result_of(operation, clean));
    }
  }
}

TEST_CASE("no bit that a spread calls written depends on an unwritten one") {
  support::Random random(4);
  for (const std::string& opcode : opcodes()) {
    CAPTURE(opcode);
    const Operation operation = found(opcode);
    if (operation.spread == Spread::everywhere) continue;
    for (int round = 0; round < 20; ++round) {
      const Rows values = random_rows(random);
      Rows unwritten{};
      Rows other = values;
      for (unsigned input = 0; input < operation.input_count; ++input) {
        // The inputs that steer a move, and lop3's table, are written.
        if (operation.spread == Spread::moved && !has_lane(operation.moved_inputs, input)) continue;
        if (opcode == "lop3.b32" && input == 3) continue;
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
          unwritten[input][lane] = random.one_in(2) ? Word{0xff} << random.between(0, 63) : 0;
          other[input][lane] ^= unwritten[input][lane] & random.next();
        }
      }
      const Row first = result_of(operation, values);
      const Row second = result_of(operation, other);
      const Row free = spoiled(operation, values, unwritten);
      Word escaped = 0;
      for (const unsigned lane : Lanes(kAllLanes)) {
        escaped |= (first[lane] ^ second[lane]) & ~free[lane];
      }
      CHECK(escaped == 0);
    }
  }
}

TEST_CASE("each family has the narrowest spread, so that half-written structs can be copied") {
  const auto all_have = [](Spread spread, std::initializer_list<std::string> family) {
    for (const std::string& opcode : family) CHECK_MESSAGE(found(opcode).spread == spread, opcode);
  };
  all_have(Spread::moved, {"mov.b64", "cvt.u32.u8", "cvt.s64.s32", "shl.b32", "shr.s64", "selp.f32",
                           "prmt.b32", "bfe.u32", "bfi.b64", "shf.l.wrap.b32", "brev.b32"});
  all_have(Spread::upward, {"add.s32", "sub.u64", "neg.s16", "mul.lo.s32", "mad.lo.s64"});
  all_have(Spread::bitwise, {"xor.b32", "not.pred", "lop3.b32"});
  all_have(Spread::both_set, {"and.b32", "and.pred"});
  all_have(Spread::either_set, {"or.b64", "or.pred"});
  all_have(Spread::everywhere, {"add.f32", "mul.f32", "mul.hi.u32", "div.u32", "setp.eq.s32",
                                "cvt.rn.f32.s32", "cvt.sat.u8.s32", "min.s32", "popc.b32"});
  CHECK(found("shl.b32").moved_inputs == 0b01);
  CHECK(found("selp.b32").moved_inputs == 0b11);
}

TEST_CASE("an opcode with a word that is unknown or out of place is refused") {
  for (const std::string opcode :
       {"", ".", "add", "add.", "add.s32.", "add.fast.s32", "add.rn.rz.f32", "mul.s32", "and.f32",
        "mul.wide.s64", "setp.s32", "fma.rz.bf16", "min.xorsign.abs.f32", "cvt.rna.f16.f32",
        "cvt.relu.s32.s16", "add.s32.s32.s32.s32", "add.a.b.c.d.e.f.g.s32", "ld.u32", "mov.b128"}) {
    CHECK_MESSAGE(!find_operation(opcode), opcode);
  }
  CHECK((find_atomic("min", Scalar::f32, false) == nullptr));
  CHECK((find_atomic("nand", Scalar::b32, false) == nullptr));
}

TEST_CASE("what would trap on the host gives the GPU's result") {
  CHECK(one("div.s32", 7, 0) == 0xffffffff);
  CHECK(one("rem.u64", 7, 0) == ~Word{0});
  CHECK(one("div.s32", 0x80000000, 0xffffffff) == 0x80000000);
  CHECK(one("rem.s64", Word{1} << 63, ~Word{0}) == 0);
}

TEST_CASE(".ftz flushes a result that only a subnormal's rounding would make normal") {
  CHECK(one("mul.f32", 0x3f7fffff, 0x00800000) == 0x00800000);
  CHECK(one("mul.ftz.f32", 0x3f7fffff, 0x00800000) == 0);
  CHECK(one("mul.ftz.f32", 0x3f7ffffe, 0x00800001) == 0x00800000);
  CHECK(one("mul.ftz.f16", 0x3bff, 0x8400) == 0x8000);
}

TEST_CASE("a subtraction sets the carry flag when it does not borrow") {
  Operation flag = found("sub.cc.u32");
  flag.run = flag.run_second;
  const Row carries = result_of(flag, {Row{{5, 5, 5}}, Row{{4, 5, 6}}});
  CHECK(carries[0] == 1);
  CHECK(carries[1] == 1);
  CHECK(carries[2] == 0);
  CHECK(one("subc.u32", 5, 3, 1) == 2);
  CHECK(one("subc.u32", 5, 3, 0) == 1);
}

TEST_CASE("a double's NaN keeps its payload and a float's does not") {
  CHECK(one("add.f64", 0, 0xfff0000000000005) == 0xfff8000000000005);
  CHECK(one("fma.rz.f64", 0, 0, 0x7ff0000000000005) == 0x7ff8000000000005);
  CHECK(one("add.f32", 0, 0xff800005) == 0x7fffffff);
}

}  // namespace
}  // namespace clinic::sim::alu
