#include "cost/assembler.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>
#include <utility>

#include "cost/h100.hpp"
#include "support/text.hpp"

namespace clinic::cost {
namespace {

using support::contains;

// In instructions of the GPU's.
constexpr float kLongestUnrolled = 43;
constexpr std::size_t kLongestSpin = 6;

bool is_among(std::string_view names, const ptx::Instruction& instruction) {
  return contains(names, " " + std::string(name_in(instruction.opcode)) + " ");
}

bool ends_run(const ptx::Instruction& instruction) {
  return is_among(" bra brx call bar barrier mbarrier cp membar fence ", instruction);
}

// Whether it has no branch, and counts to its end: every index that it steps, it steps by a
// constant.
bool is_counted(std::span<const ptx::Instruction> body) {
  using Kind = ptx::Operand::Kind;
  bool counts = false;
  for (const ptx::Instruction& instruction : body) {
    if (instruction.follows_pragma || ends_run(instruction)) return false;
    const auto& operands = instruction.operands;
    if (!instruction.opcode.starts_with("add.s") || operands.size() != 3) continue;
    if (operands[1].kind != Kind::reg || operands[1].index != operands[0].index) continue;
    if (operands[2].kind == Kind::integer) {
      counts = true;
    } else if (std::ranges::none_of(body, [&](const ptx::Instruction& other) {
                 return !other.operands.empty() && other.operands[0].kind == Kind::reg &&
                        other.operands[0].index == operands[2].index;
               })) {
      return false;
    }
  }
  return counts;
}

// Joins accesses to one kind of memory that have one base, up to four of them, where they fill an
// aligned piece. In global memory only a wider access to that base shows it to be aligned.
class Joiner {
 public:
  Joiner(std::string_view space, const KnownBits& known, std::vector<Price>& prices)
      : space_(space), known_(known), prices_(prices) {}

  void add(const ptx::Instruction& instruction, std::size_t index) {
    const std::string_view opcode = instruction.opcode;
    if (!contains(opcode, space_) || name_in(opcode) == "cvta") return;
    const bool is_plain = is_among(" ld st ", instruction) && !contains(opcode, ".volatile") &&
                          !instruction.guard && instruction.operands.size() == 2;
    if (!is_plain || std::exchange(loads_, opcode.starts_with("ld")) != loads_) finish();
    if (!is_plain) return;

    const ptx::Operand& address = instruction.operands[loads_ ? 1 : 0];
    const unsigned element = support::leading_number(opcode.substr(opcode.rfind('.') + 2)) / 8;
    const unsigned size = element * (contains(opcode, ".v2") ? 2 : contains(opcode, ".v4") ? 4 : 1);
    Place place = known_.place_of(address);
    Known low = known_.of(address);
    if (space_ == ".global") {
      auto& [widest, offset] = aligned_[{place.kind, place.index}];
      if (size > widest) std::tie(widest, offset) = std::pair(size, place.offset);
      low = {std::countr_zero(widest), (place.offset - offset) % std::max(widest, 1U)};
    }
    const unsigned room = std::min(1U << low.bits, 4 * element);
    if (element < 2 || size >= room) return;
    place.offset -= low.value % room;
    pieces_[place].push_back({index, static_cast<unsigned>(low.value % room), size});
  }

  // A base that changes is another from there on.
  void finish(const ptx::Operand* changed = nullptr) {
    std::erase_if(pieces_, [&](const auto& entry) {
      const auto& [place, parts] = entry;
      if (changed != nullptr && (changed->kind != place.kind || changed->index != place.index))
        return false;
      join(parts, 0, 16);
      return true;
    });
  }

  void end_run() {
    finish();
    aligned_.clear();
  }

 private:
  struct Part {
    std::size_t index;
    unsigned skip;
    unsigned size;
  };

  // NOLINTNEXTLINE(misc-no-recursion): it halves 16.
  void join(std::vector<Part> parts, unsigned start, unsigned size) {
    std::erase_if(parts, [&](const Part& part) { return part.skip - start >= size; });
    if (parts.size() < 2 || size <= parts[0].size) return;
    std::uint64_t bytes = 0;
    for (const Part& part : parts) bytes |= sim::low_bits(part.size) << (part.skip - start);
    // A load may take words that it has no use for, if it needs the first.
    const bool may_waste = loads_ && size == 16 && (bytes & 1) != 0 && bytes > 0xff;
    if (bytes != sim::low_bits(size) && !may_waste) {
      join(parts, start, size / 2);
      return join(parts, start + size / 2, size / 2);
    }
    for (const Part& part : parts) prices_[part.index] = {.is_joined_to_earlier = true};
    prices_[parts[0].index] = {.issue = 1,
                               .joined_size = static_cast<std::uint8_t>(size),
                               .joined_skip = static_cast<std::uint8_t>(parts[0].skip - start)};
  }

  std::string_view space_;
  const KnownBits& known_;
  std::vector<Price>& prices_;
  bool loads_ = false;
  std::map<Place, std::vector<Part>> pieces_;
  std::map<Place, std::pair<unsigned, std::uint64_t>> aligned_;  // by base: a size, and an offset
};

bool polls_global_memory(const ptx::Instruction& poll) {
  const std::string_view opcode = poll.opcode;
  const bool polls = is_among(" atom ", poll)
                         ? !contains(opcode, ".cas")
                         : is_among(" ld ", poll) &&
                               (contains(opcode, ".volatile") || contains(opcode, ".acquire") ||
                                contains(opcode, ".relaxed"));
  return polls && !contains(opcode, ".shared");
}

// Whether the first one's result decides a branch that follows at once.
bool is_tested(std::span<const ptx::Instruction> code) {
  if (code.front().operands.empty()) return false;
  std::uint32_t value = code.front().operands[0].index;
  for (const ptx::Instruction& next : code.subspan(1, std::min(code.size() - 1, kLongestSpin))) {
    if (next.guard && next.guard->index == value && is_among(" bra ", next)) return true;
    if (next.operands.empty() || ends_run(next)) break;
    const auto is_value = [&](const ptx::Operand& operand) {
      return operand.kind == ptx::Operand::Kind::reg && operand.index == value;
    };
    if (std::any_of(next.operands.begin() + 1, next.operands.end(), is_value))
      value = next.operands[0].index;
  }
  return false;
}

}  // namespace

void join_accesses(const ptx::Function& function, const KnownBits& known,
                   std::vector<Price>& prices) {
  std::vector<bool> is_target(function.instructions.size() + 1);
  for (const ptx::Instruction& instruction : function.instructions) {
    for (const ptx::Operand& named : instruction.operands) {
      if (named.kind == ptx::Operand::Kind::label) is_target[named.index] = true;
    }
  }
  for (const std::string_view space : {".shared", ".global"}) {
    Joiner joiner(space, known, prices);
    for (std::size_t i = 0; i < function.instructions.size(); ++i) {
      const ptx::Instruction& instruction = function.instructions[i];
      if (is_target[i] || ends_run(instruction)) joiner.end_run();
      joiner.add(instruction, i);
      if (!instruction.operands.empty()) joiner.finish(instruction.operands.data());
    }
    joiner.end_run();
  }
}

void mark_spins(const ptx::Function& function, std::vector<Price>& prices) {
  for (std::size_t i = 0; i < function.instructions.size(); ++i) {
    const auto rest = std::span(function.instructions).subspan(i);
    prices[i].may_spin = polls_global_memory(rest.front()) && is_tested(rest);
    prices[i].watches_clock = is_among(" mov ", rest.front()) && is_tested(rest);
  }
}

void unroll_loops(const ptx::Function& function, std::vector<Price>& prices) {
  for (std::size_t end = 0; end < function.instructions.size(); ++end) {
    const ptx::Instruction& branch = function.instructions[end];
    if (!is_among(" bra ", branch) || !branch.guard || branch.operands.empty()) continue;
    const std::size_t first = branch.operands[0].index;
    if (first >= end || end - first > 4 * kLongestUnrolled) continue;
    float size = 1;
    for (const Price& price : std::span(prices).subspan(first, end - first)) size += price.issue;
    prices[end].is_unrolled =
        size <= kLongestUnrolled &&
        is_counted(std::span(function.instructions).subspan(first, end - first));
  }
}

}  // namespace clinic::cost
