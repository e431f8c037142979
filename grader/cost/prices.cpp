#include "cost/prices.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "cost/assembler.hpp"
#include "cost/h100.hpp"
#include "support/text.hpp"

namespace clinic::cost {
namespace {

using support::contains;

// The most PTX instructions that the assembler puts under a predicate, rather than branch round.
constexpr std::uint32_t kLongestPredicated = 12;

struct Rule {
  std::string_view names;  // each between spaces
  std::string_view with;   // a part of the opcode
  Price price;
};

// The first that fits counts. An instruction that the GPU lacks has the price of its routine.
// clang-format off
constexpr auto kRules = std::to_array<Rule>({
    {" mov cvta ret exit ", "", {}},
    {" ld st ", ".param", {}},
    {" wmma mma ldmatrix movmatrix ", "", {}},  // See `price_of_matrix`.
    {" ld ", ".const", {0.5, 4}},  // often a mere operand
    {" ld ", "", {1, h100::kSharedLatency}},
    {" st atom red prefetch bra brx call nanosleep ", "", {1}},
    {" cp ", "", {1}},
    {" mbarrier ", "", {1, h100::kSharedLatency, Unit::l1, 1}},
    {" bar barrier ", ".warp", {1}},
    {" bar barrier ", "", {1, 0, Unit::barriers, 2}},
    {" membar fence ", ".cta", {1, h100::kSharedLatency}},
    {" membar fence ", ".sys", {1, h100::kSystemFenceLatency, Unit::l1, 60}},
    {" membar fence ", "", {1, h100::kFenceLatency, Unit::l1, 16}},
    {" shfl ", "", {1, 24, Unit::l1, 1}},
    {" redux ", "", {1, 45, Unit::special, 2}},
    {" match ", "", {1, 100, Unit::special, 12}},  // 2 for each different value
    {" neg abs ", "f", {}},
    {" and or xor not ", ".pred", {0.5, 2}},
    {" div rcp sqrt rsqrt ", ".approx", {2, 23, Unit::special, 2, 1}},
    {" div rcp sqrt ", ".f64", {22, 115, Unit::doubles, 6.5, 1}},
    {" div ", ".f32", {10, 58, Unit::special, 4.3, 1}},
    {" rcp sqrt ", ".f32", {9, 60, Unit::special, 3, 1}},
    {" div rem ", "64", {70, 300, Unit::integer, 30}},
    {" div rem ", "", {18, 100, Unit::integer, 6}},
    {" ex2 lg2 sin cos tanh ", "", {2, 23, Unit::special, 2, 1}},
    {" fns ", "", {40, 235, Unit::integer, 13}},
    {" popc clz bfind brev ", "", {1, 20, Unit::special, 2}},
    {" cvt ", "f64", {1, 19, Unit::special, 2}},
    {" cvt ", "i.", {1, 20, Unit::special, 2}},
    {" cvt ", "f", {1, 5, Unit::integer, 0.5}},
    {" cvt ", "", {0.5, 2}},
    {" fma mad ", ".f64", {1, 8, Unit::doubles, 0.5, 2}},
    {" add sub mul min max setp ", ".f64", {1, 8, Unit::doubles, 0.5, 1}},
    {" fma ", "x2", {1, 4, Unit::issue, 0, 4}},
    {" add sub mul ", "x2", {1, 4, Unit::issue, 0, 2}},
    {" fma ", "", {1, 4, Unit::issue, 0, 2}},
    {" add sub mul ", "f", {1, 4, Unit::issue, 0, 1}},
    {" mul ", ".wide", {0.5, 2}},  // with the addition that follows, it is one instruction
    {" mul mad ", "64", {4, 16, Unit::integer, 2}},
    {" add sub shl ", "64", {1.25, 5}},
    {" add sub shl mul mad ", "", {1, 4}},
    {" min max ", "64", {4, 13, Unit::integer, 2}},
    {" setp selp ", "64", {2, 8, Unit::integer, 1}},
    {"", "", {1, 5, Unit::integer, 0.5}},
});
// clang-format on

Price price_of(std::string_view opcode) {
  const std::string name = " " + std::string(name_in(opcode)) + " ";
  return std::ranges::find_if(kRules,
                              [&](const Rule& rule) {
                                return (rule.names.empty() || contains(rule.names, name)) &&
                                       contains(opcode, rule.with);
                              })
      ->price;
}

void price_atomic(const ptx::Instruction& instruction, const KnownBits& known, Price& price) {
  const std::string_view opcode = instruction.opcode;
  const std::size_t at = opcode.starts_with("atom") ? 1 : 0;
  if (instruction.operands.size() < at + 2) return;
  const bool is_word = opcode.ends_with("32") && !contains(opcode, ".f");
  const bool replaces = contains(opcode, ".cas") || contains(opcode, ".exch");
  const ptx::Operand& amount = instruction.operands[at + 1];
  const bool counts = contains(opcode, ".shared") && contains(opcode, ".add") &&
                      amount.kind == ptx::Operand::Kind::integer && amount.bits == 1;
  price.is_atomic = true;
  price.flops = contains(opcode, ".f") ? 1 : 0;
  price.is_swap_loop = !is_word && !replaces;
  price.is_summed_in_warp =
      is_word && !replaces && (counts || known.of(instruction.operands[at]).is_uniform);
}

// The assembler puts a fence of the same scope before it.
void add_fence_of_release(std::string_view opcode, Price& price) {
  if (!contains(opcode, ".release") && !contains(opcode, ".acq_rel")) return;
  const Price fence = price_of("fence" + std::string(opcode.substr(opcode.find('.'))));
  price.issue += fence.issue;
  price.latency = fence.latency;
  price.unit = fence.unit;
  price.cycles = fence.cycles;
  price.has_branch = true;
}

std::vector<Price> ptx_prices(const ptx::Function& function) {
  const KnownBits known(function);
  std::vector<Price> prices;
  for (const ptx::Instruction& instruction : function.instructions) {
    Price& price = prices.emplace_back(price_of(instruction.opcode));
    const std::string_view name = name_in(instruction.opcode);
    if (name == "atom" || name == "red") price_atomic(instruction, known, price);
    price.has_branch =
        (name == "div" || name == "rcp" || name == "sqrt") && contains(instruction.opcode, ".rn");
    if (name != "fence") add_fence_of_release(instruction.opcode, price);
    if (name == "cp") price.skips_l1 = contains(instruction.opcode, ".cg");
    if (name != "ld" || instruction.operands.size() < 2) continue;
    price.is_uniform = known.of(instruction.operands[1]).is_uniform;
    price.skips_l1 =
        std::ranges::any_of(std::array{".volatile", ".cg", ".cv", ".relaxed", ".acquire"},
                            [&](const char* word) { return contains(instruction.opcode, word); });
  }
  join_accesses(function, known, prices);
  mark_spins(function, prices);
  unroll_loops(function, prices);
  prices.emplace_back();  // for the return that the simulator adds
  return prices;
}

// The requests of a load or store are charged as they are made.
Price price_of_matrix(const sim::MatrixForm& form) {
  if (form.kind == sim::MatrixForm::Kind::transpose) return {1, 24, Unit::l1, 1};
  if (form.kind != sim::MatrixForm::Kind::multiply) {
    const auto requests = static_cast<float>(form.requests.size());
    const bool turns =
        form.is_crosswise && form.requests[0].bits == 16 && form.requests[0].bytes() == 4;
    return turns ? Price{2 * requests, 24, Unit::l1, requests} : Price{requests};
  }
  const sim::alu::Product& product = form.product;
  const auto products = static_cast<float>(product.m * product.n * product.k);
  const float steps = std::max(products / static_cast<float>(16 * 8 * product.terms), 1.0F);
  const float in_a_chain = static_cast<float>(product.k) / static_cast<float>(product.terms);
  const h100::TensorStep step = product.a == sim::alu::Scalar::f64 ? h100::kDoubleTensorStep
                                : product.terms * width(product.a) == 8 * 32
                                    ? h100::kFullTensorStep
                                    : h100::kShortTensorStep;
  return {.issue = steps,
          .latency = in_a_chain * step.latency +
                     (steps - in_a_chain) * static_cast<float>(h100::kSchedulers) * step.cycles,
          .unit = Unit::tensor,
          .cycles = steps * step.cycles,
          .flops = 2 * products / sim::kWarpSize};
}

// A PTX instruction can be several of the simulator's. The one that does its work bears the price.
std::vector<Price> prices_in(const sim::Routine& routine, const sim::Program& program) {
  const std::vector<Price> whole = ptx_prices(program.module().functions[routine.function]);
  std::vector<Price> prices(routine.code.size());
  for (std::size_t first = 0, end = 0; first < prices.size(); first = end) {
    const std::uint32_t origin = routine.code[first].origin;
    std::size_t main = first;
    for (end = first; end < prices.size() && routine.code[end].origin == origin; ++end) {
      const sim::Op op = routine.code[main].op;
      if (op != sim::Op::load && op != sim::Op::collective) main = end;
    }
    prices[main] = whole[origin];
  }
  for (std::size_t pc = 0; pc < prices.size(); ++pc) {
    const sim::Instruction& instruction = routine.code[pc];
    Price& price = prices[pc];
    if (instruction.op == sim::Op::matrix)
      price = price_of_matrix(routine.matrices[instruction.target].form);
    price.occupies =
        price.unit == Unit::l1 ? 1 : std::max<float>(price.issue, h100::kSchedulers * price.cycles);
    if (instruction.op == sim::Op::branch_if || instruction.op == sim::Op::branch) {
      price.is_predicate =
          instruction.target > pc &&
          routine.code[instruction.target].origin - instruction.origin <= kLongestPredicated;
      if (price.is_predicate) price.issue = 0;
    } else if (instruction.op == sim::Op::call) {
      const auto callee = routine.calls[instruction.target].function;
      const auto builtin =
          callee ? program.code().routines[*callee]->builtin : sim::Routine::Builtin::none;
      if (builtin == sim::Routine::Builtin::none) continue;
      price.unit = Unit::queue;
      price.cycles = builtin == sim::Routine::Builtin::print ? h100::kPrint : h100::kAllocate;
    }
  }
  return prices;
}

}  // namespace

Prices prices_of(const sim::Program& program) {
  Prices prices;
  for (const auto& routine : program.code().routines) {
    prices.push_back(routine ? prices_in(*routine, program) : std::vector<Price>());
  }
  return prices;
}

}  // namespace clinic::cost
