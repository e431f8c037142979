#include "ptx/parser.hpp"

#include <doctest/doctest.h>

#include <string>

using namespace clinic::ptx;
using Kind = Operand::Kind;
using Bytes = std::vector<std::uint8_t>;

namespace {

Function kernel_of(const std::string& body) {
  return parse(".entry k() { .reg .pred %p<4>; .reg .b32 %r<20>;\n" + body + "\n}").functions.at(0);
}

Operand source_of(const std::string& text) {
  return kernel_of("mov.b64 %r1, " + text + ";").instructions.at(0).operands.at(1);
}

std::string complaint_about(const std::string& text) {
  try {
    parse(text);
  } catch (const ParseError& error) {
    return error.what();
  }
  return "it parsed";
}

}  // namespace

TEST_CASE("a declaration and its definition are one function") {
  const Module module = parse(R"(
    .func (.param .b32 r) f(.param .b64 a);
    .visible .entry k(.param .u64 .ptr .align 16 p, .param .align 4 .b8 s[12]) .maxntid 8, 4, 2 {
      { .param .b64 x; .param .b32 y; call.uni (y), f, (x); }
    }
    .func (.param .b32 r) f(.param .b64 a) { ret; })");
  REQUIRE(module.functions.size() == 2);
  CHECK(module.functions[0].has_body);
  CHECK(module.functions[0].results.size() == 1);
  const Function& kernel = module.functions[1];
  CHECK(kernel.is_kernel);
  CHECK(kernel.max_threads.value_or(0) == 64);
  CHECK(kernel.variables.at(kernel.parameters.at(0)).alignment == 8);
  CHECK(kernel.variables.at(kernel.parameters.at(1)).size == 12);
  const auto& call = kernel.instructions.at(0).operands;
  CHECK(kernel.variables.at(call.at(0).items.at(0).index).name == "y");
  CHECK(call.at(1).kind == Kind::function);
  CHECK(call.at(1).index == 0);
}

TEST_CASE("registers are numbered densely, however many are declared") {
  const Function kernel = kernel_of(".reg .b64 %big<900000000>; add.s64 %big899999999, %r7, %r7;");
  CHECK(kernel.register_count == 2);
  const auto& operands = kernel.instructions.at(0).operands;
  CHECK(operands.at(0).index != operands.at(1).index);
  CHECK(operands.at(1).index == operands.at(2).index);
}

TEST_CASE("operands keep their shapes") {
  const Function kernel = kernel_of(
      "@!%p1 ld.shared::cta.v2.u32 {%r1, _}, [%r2+-8]; shfl.sync.up.b32 %r1|%p1, %tid.x;");
  const Instruction& load = kernel.instructions.at(0);
  CHECK(load.opcode == "ld.shared::cta.v2.u32");
  CHECK(load.guard.value().negated);
  CHECK(load.operands.at(0).items.at(1).kind == Kind::sink);
  CHECK(load.operands.at(1).kind == Kind::address);
  CHECK(load.operands.at(1).bits == static_cast<std::uint64_t>(-8));
  const auto& shuffle = kernel.instructions.at(1).operands;
  CHECK(shuffle.at(0).items.at(1).index == load.guard->index);
  CHECK(shuffle.at(1).kind == Kind::special);
  CHECK(shuffle.at(1).name == "%tid.x");
}

TEST_CASE("literals and constant expressions have PTX's values") {
  CHECK(source_of("0x1F + 010 + 0b11 + 4U").bits == 46);
  CHECK(source_of("1 << 2 + 1 | WARP_SZ").bits == 40);
  CHECK(source_of("-8 >> 1").bits == static_cast<std::uint64_t>(-4));
  CHECK(source_of("-1 < 0U ? 5 : 6").bits == 6);
  CHECK(source_of("-0f3F800000").bits == 0xBF800000);
  CHECK(source_of("0f3F800000").kind == Kind::float32);
  CHECK(source_of("1.5e+0").bits == 0x3FF8000000000000);
}

TEST_CASE("an unknown instruction or directive parses") {
  const Function kernel = kernel_of(R"(
    .pragma "nounroll";
    .some_future_directive 1, 2;
    frobnicate.L2::evict_last.b32 %r1, [%r2, {%r3, %r4}], -%r5;
    ret;)");
  REQUIRE(kernel.instructions.size() == 2);
  CHECK(kernel.instructions[0].opcode == "frobnicate.L2::evict_last.b32");
  CHECK(kernel.instructions[0].operands.at(1).kind == Kind::other);
}

TEST_CASE("each copy of some inline assembly has its own registers and labels") {
  const std::string copy = "{ .reg .pred p; L: @p bra L; bra END; }";
  const auto code = kernel_of(copy + copy + "END:").instructions;
  CHECK(code.at(0).guard.value().index != code.at(2).guard.value().index);
  CHECK(code.at(0).operands.at(0).index == 0);
  CHECK(code.at(2).operands.at(0).index == 2);
  CHECK(code.at(3).operands.at(0).index == 4);
}

TEST_CASE("an inner name hides an outer one until its scope ends") {
  const auto code =
      kernel_of("L: op %r1; { .reg .b32 %r1; op %r1; bra L; L: } op %r1;").instructions;
  CHECK(code.at(0).operands.at(0).index != code.at(1).operands.at(0).index);
  CHECK(code.at(0).operands.at(0).index == code.at(3).operands.at(0).index);
  CHECK(code.at(2).operands.at(0).index == 3);
}

TEST_CASE("a table of branch targets becomes a list of labels") {
  const auto code =
      kernel_of("T: .branchtargets B, A; brx.idx %r1, T; A: ret; B: ret;").instructions;
  const Operand& table = code.at(0).operands.at(1);
  REQUIRE(table.items.size() == 2);
  CHECK(table.items[0].index == 2);
  CHECK(table.items[1].index == 1);
}

TEST_CASE("an instruction has the line of the last .loc, and the calls that it is inlined at") {
  const Module module = parse(R"(.entry k() {
    a; .loc 1 7 2
    b; .loc 2 50 1, function_name f, inlined_at 1 8 3
    c; .loc 3 90 1, function_name g+4, inlined_at 2 50 1
    d; })");
  const auto& code = module.functions.at(0).instructions;
  CHECK(code.at(0).location.line == 0);
  CHECK(code.at(1).location.line == 7);
  std::vector<std::pair<int, int>> places;
  for (Location at = code.at(3).location; at.line != 0; at = module.call_sites.at(at.inlined_at)) {
    places.emplace_back(at.file, at.line);
  }
  CHECK(places == std::vector<std::pair<int, int>>{{3, 90}, {2, 50}, {1, 8}});
  CHECK(parse(R"(.file 2 "caf\303\251 \"1\".cu", 5, 6)").files.at(2) == "café \"1\".cu");
}

TEST_CASE("initialisers give bytes and relocations") {
  const auto variables = parse(R"(
    .const .s16 rows[2][2] = {{1}, {-2, 3}};
    .global .f32 open[] = {1, 0f40000000};
    .global .u64 pointer = generic(open)+4;
    .global .b8 bytes[2] = {7, 0xFF00(generic(open))};
    .extern .shared .align 16 .b8 dynamic[];)")
                             .variables;
  CHECK(variables.at(0).initial == Bytes{1, 0, 0, 0, 0xFE, 0xFF, 3, 0});
  CHECK(variables.at(1).size == 8);
  CHECK(variables.at(1).initial == Bytes{0, 0, 0x80, 0x3F, 0, 0, 0, 0x40});
  CHECK(variables.at(2).relocations.at(0).target.index == 1);
  CHECK(variables.at(2).relocations.at(0).target.bits == 4);
  CHECK(variables.at(3).relocations.at(0).offset == 1);
  CHECK(variables.at(3).relocations.at(0).shift == 8);
  CHECK(variables.at(4).is_extern);
  CHECK(variables.at(4).size == 0);
}

TEST_CASE("a call of an alias is a call of its function") {
  const Module module = parse(".func f() { ret; } .func g(); .entry k() { call g; } .alias g, f;");
  CHECK(module.functions.at(2).instructions.at(0).operands.at(0).index == 0);
}

TEST_CASE("an error gives the line and what was expected") {
  CHECK(complaint_about(".entry k() {\n ret\n}") == "PTX line 3: expected an operand, found `}`");
  CHECK(complaint_about(".entry k() {\n bra L; }") == "PTX line 2: `L` is not declared");
  CHECK(complaint_about(".entry k() { .reg .b32 %r<2>; op %r2; }").ends_with("is not declared"));
  CHECK(complaint_about(".global .b8 a[1] = {1, 2};").ends_with("values than elements"));
}

TEST_CASE("text that asks for too much is refused") {
  CHECK(complaint_about(".entry k() " + std::string(100'000, '{')).ends_with("128 levels"));
  CHECK(complaint_about(".global .b8 a = " + std::string(100'000, '(')).ends_with("128 levels"));
  CHECK(complaint_about(".global .b64 a[4294967296][4294967296];").ends_with("too large"));
  CHECK(complaint_about(".global .b8 a[2][9999999999] = {{1}, {1}};").ends_with("too far"));
  CHECK(complaint_about(".entry k() { T: .branchtargets L<999999999>; }").ends_with("too far"));
}
