#include "cost/prices.hpp"

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>

#include "cost/h100.hpp"
#include "cost/known_bits.hpp"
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
    {" ld ", ".const", {0.5, 4}},  // often a mere operand
    {" ld ", "", {1, h100::kSharedLatency}},
    {" st atom red bra brx call nanosleep ", "", {1}},
    {" bar barrier ", ".warp", {1}},
    {" bar barrier ", "", {1, 0, Unit::barriers, 2}},
    {" membar fence ", ".cta", {1, h100::kSharedLatency}},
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
    {"", "", {1, 5, Unit::integer, 0.5}},
});
// clang-format on

std::string_view name_in(std::string_view opcode) { return opcode.substr(0, opcode.find('.')); }

Price price_of(std::string_view opcode) {
  const std::string name = " " + std::string(name_in(opcode)) + " ";
  return std::ranges::find_if(kRules,
                              [&](const Rule& rule) {
                                return (rule.names.empty() || contains(rule.names, name)) &&
                                       contains(opcode, rule.with);
                              })
      ->price;
}

bool is_plain_shared(const ptx::Instruction& instruction) {
  const std::string_view opcode = instruction.opcode;
  return (opcode.starts_with("ld.shared") || opcode.starts_with("st.shared")) &&
         !instruction.guard && instruction.operands.size() == 2;
}

// Joins accesses of 4 or 8 bytes that have one base, and fill aligned pieces of 8 or 16.
class Joiner {
 public:
  Joiner(const KnownBits& known, std::vector<Price>& prices) : known_(known), prices_(prices) {}

  void add(const ptx::Instruction& instruction, std::size_t index) {
    const std::string_view opcode = instruction.opcode;
    if (std::exchange(loads_, opcode.starts_with("ld")) != loads_) finish();
    const ptx::Operand& address = instruction.operands[loads_ ? 1 : 0];
    const unsigned size = (opcode.ends_with("32")   ? 4
                           : opcode.ends_with("64") ? 8
                                                    : 0) *
                          (contains(opcode, ".v2")   ? 2
                           : contains(opcode, ".v4") ? 4
                                                     : 1);
    const Known low = known_.of(address);
    if (address.items.empty() || size == 0 || size == 16 || low.bits < 3) return;
    const ptx::Operand& base = address.items[0];
    Piece& piece = pieces_[{base.kind, base.index, base.bits + address.bits - low.value}];
    piece.push_back({index, static_cast<unsigned>(low.value), size});
  }

  // A base that changes is another from there on.
  void finish(const ptx::Operand* changed = nullptr) {
    std::erase_if(pieces_, [&](const auto& entry) {
      const auto& [kind, index, offset] = entry.first;
      if (changed != nullptr && (changed->kind != kind || changed->index != index)) return false;
      if (!join(entry.second, 0, 16)) {
        join(entry.second, 0, 8);
        join(entry.second, 8, 8);
      }
      return true;
    });
  }

 private:
  struct Part {
    std::size_t index;
    unsigned skip;
    unsigned size;
  };
  using Piece = std::vector<Part>;

  bool join(Piece parts, unsigned start, unsigned size) {
    std::erase_if(parts, [&](const Part& part) { return part.skip - start >= size; });
    std::uint64_t bytes = 0;
    for (const Part& part : parts) bytes |= sim::low_bits(part.size) << part.skip;
    // A load may take a word that it has no use for.
    const unsigned spare = loads_ && size == 16 ? 4 : 0;
    if (parts.size() < 2 || std::popcount(bytes) + spare < size) return false;
    for (const Part& part : parts)
      prices_[part.index] = {.latency = h100::kSharedLatency, .is_joined_to_earlier = true};
    prices_[parts[0].index] = {.issue = 1,
                               .joined_size = static_cast<std::uint8_t>(size),
                               .joined_skip = static_cast<std::uint8_t>(parts[0].skip - start)};
    return true;
  }

  const KnownBits& known_;
  std::vector<Price>& prices_;
  bool loads_ = false;
  std::map<std::tuple<ptx::Operand::Kind, std::uint32_t, std::uint64_t>, Piece> pieces_;
};

void join_shared(const ptx::Function& function, const KnownBits& known,
                 std::vector<Price>& prices) {
  std::vector<bool> is_target(function.instructions.size() + 1);
  for (const ptx::Instruction& instruction : function.instructions) {
    for (const ptx::Operand& named : instruction.operands) {
      if (named.kind == ptx::Operand::Kind::label) is_target[named.index] = true;
    }
  }
  Joiner joiner(known, prices);
  for (std::size_t i = 0; i < function.instructions.size(); ++i) {
    const ptx::Instruction& instruction = function.instructions[i];
    const std::string name = " " + std::string(name_in(instruction.opcode)) + " ";
    if (is_target[i] || contains(" bra brx call bar barrier membar fence ", name)) joiner.finish();
    if (is_plain_shared(instruction)) {
      joiner.add(instruction, i);
    } else if (contains(instruction.opcode, ".shared")) {
      joiner.finish();
    }
    if (!instruction.operands.empty()) joiner.finish(instruction.operands.data());
  }
  joiner.finish();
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
  price.is_swap_loop = !is_word && !replaces;
  price.is_summed_in_warp =
      is_word && !replaces && (counts || known.of(instruction.operands[at]).is_uniform);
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
    if (name != "ld" || instruction.operands.size() < 2) continue;
    price.is_uniform = known.of(instruction.operands[1]).is_uniform;
    price.skips_l1 = contains(instruction.opcode, ".volatile") ||
                     contains(instruction.opcode, ".cg") || contains(instruction.opcode, ".cv");
  }
  join_shared(function, known, prices);
  prices.emplace_back();  // for the return that the simulator adds
  return prices;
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
