// NVRTC writes no DWARF for a `__shared__` variable inside a function. But -G code indexes an array
// one dimension at a time, so the strides that are added to its address give its shape. Its
// loads and stores, also in the functions that it is passed to, give the type of its elements.
#include <algorithm>
#include <utility>

#include "ptx/debug_info.hpp"

namespace clinic::ptx {
namespace {

using Strides = std::vector<std::uint64_t>;  // outermost first, each a multiple of the next

// What a register was last seen to hold: an address in an array, or an index times `scale`.
// A parameter stands for any array that is passed in it.
struct Content {
  const Variable* array = nullptr;
  Strides strides;
  std::uint64_t scale = 0;
};

using Passed = std::vector<std::pair<const Variable*, const Variable*>>;

class Tracker {
 public:
  Tracker(const Module& module, const Function& function)
      : module_(module), function_(function), registers_(function.register_count) {}

  // What the instruction leaves in its first operand.
  const Content& follow(const Instruction& instruction) {
    const auto& operands = instruction.operands;
    if (instruction.opcode.starts_with("st.param") && operands.size() == 2 &&
        operands[0].kind == Operand::Kind::address) {
      arguments_[operands[0].items[0].index] = content_of(operands[1]).array;
    }
    if (operands.size() < 2 || operands[0].kind != Operand::Kind::reg) return nothing_;
    const std::string_view name =
        std::string_view(instruction.opcode).substr(0, instruction.opcode.find('.'));
    Content content;
    if (name == "mov" || name == "cvt" || name == "cvta") {
      content = content_of(operands[1]);
      content.scale = 0;
    } else if (instruction.opcode.starts_with("ld.param") && !operands[1].items.empty() &&
               operands[1].items[0].kind == Operand::Kind::local_variable) {
      content.array = &function_.variables[operands[1].items[0].index];
    } else if (operands.size() == 3 && operands[2].kind == Operand::Kind::integer) {
      if (name == "mul") content.scale = operands[2].bits;
      if (name == "shl") content.scale = std::uint64_t{1} << (operands[2].bits % 64);
    } else if (operands.size() == 3 && name == "add") {
      content = indexed(content_of(operands[1]), content_of(operands[2]).scale);
    }
    return registers_[operands[0].index] = std::move(content);
  }

  // The array that a load, a store or an atomic reaches, if any.
  [[nodiscard]] const Variable* target_of(const Instruction& instruction) const {
    const auto address =
        std::ranges::find(instruction.operands, Operand::Kind::address, &Operand::kind);
    return address == instruction.operands.end() ? nullptr : content_of(address->items[0]).array;
  }

  // If it is a call: each array that it passes, with the parameter that takes it.
  void add_passed(const Instruction& instruction, Passed& passed) const {
    const auto& operands = instruction.operands;
    if (operands.size() < 2 || operands.end()[-2].kind != Operand::Kind::function) return;
    const Function& callee = module_.functions[operands.end()[-2].index];
    const std::vector<Operand>& arguments = operands.back().items;
    for (std::size_t i = 0; i < std::min(arguments.size(), callee.parameters.size()); ++i) {
      const auto found = arguments_.find(arguments[i].index);
      if (found != arguments_.end() && found->second != nullptr)
        passed.emplace_back(found->second, &callee.variables[callee.parameters[i]]);
    }
  }

 private:
  [[nodiscard]] Content content_of(const Operand& operand) const {
    if (operand.kind == Operand::Kind::reg) return registers_[operand.index];
    const Variable* variable = nullptr;
    if (operand.kind == Operand::Kind::local_variable)
      variable = &function_.variables[operand.index];
    if (operand.kind == Operand::Kind::module_variable)
      variable = &module_.variables[operand.index];
    return {variable != nullptr && variable->space == Space::shared ? variable : nullptr};
  }

  static Content indexed(Content base, std::uint64_t scale) {
    if (base.array == nullptr) return {};
    if (base.array->space == Space::param) return base;
    const std::uint64_t stride = std::max<std::uint64_t>(scale, 1);
    const std::uint64_t outer = base.strides.empty() ? base.array->size : base.strides.back();
    // A stride below the alignment is that of a cast.
    if (outer % stride != 0 || stride < base.array->alignment) return {};
    if (base.strides.empty() || stride < outer) base.strides.push_back(stride);
    return base;
  }

  const Module& module_;
  const Function& function_;
  std::vector<Content> registers_;
  std::map<std::uint32_t, const Variable*> arguments_;  // by index in the function's variables
  Content nothing_;
};

struct Scalar {
  Number number = Number::none;
  std::uint64_t size = 0;
};

// An `int` moves as .u32 too, so every integer is taken to have a sign.
Scalar scalar_of(std::string_view opcode) {
  if (opcode.ends_with(".f32")) return {Number::floating, 4};
  if (opcode.ends_with(".f64")) return {Number::floating, 8};
  const std::string_view type = opcode.substr(opcode.rfind('.') + 1);
  for (const std::uint64_t size : {1, 2, 4, 8}) {
    const std::string bits = std::to_string(8 * size);
    if (type == "s" + bits || type == "u" + bits) return {Number::signed_integer, size};
  }
  return {};
}

SourceVariable shape_of(const Variable& array, Strides strides) {
  SourceVariable variable{plain_name(array.name), array.size};
  if (strides.empty() && array.size > array.alignment) strides = {array.alignment};
  for (const std::uint64_t stride : strides) {
    variable.extents.push_back(variable.element_size / stride);
    variable.element_size = stride;
  }
  return variable;
}

}  // namespace

void infer_shared_shapes(const Module& module, DebugInfo& info) {
  std::map<const Variable*, Strides> best;
  std::map<const Variable*, Scalar> scalars;
  Passed passed;
  // A float constant is stored as an integer, so one floating access decides.
  const auto note = [&](const Variable* array, Scalar scalar) {
    const bool is_news = scalar.number > scalars[array].number;
    if (is_news) scalars[array] = scalar;
    return is_news;
  };
  for (const Function& function : module.functions) {
    Tracker tracker(module, function);
    for (const Instruction& instruction : function.instructions) {
      if (const Variable* target = tracker.target_of(instruction))
        note(target, scalar_of(instruction.opcode));
      tracker.add_passed(instruction, passed);
      const Content& content = tracker.follow(instruction);
      if (content.array == nullptr || content.array->space == Space::param) continue;
      Strides& known = best[content.array];
      if (content.strides.size() > known.size() ||
          (content.strides.size() == known.size() && content.strides < known)) {
        known = content.strides;
      }
    }
  }
  for (bool has_news = true; std::exchange(has_news, false);) {
    for (const auto& [array, parameter] : passed) has_news |= note(array, scalars[parameter]);
  }
  for (const auto& [array, strides] : best) {
    const Scalar scalar = scalars[array];
    SourceVariable variable = array->size != 0
                                  ? shape_of(*array, strides)
                                  : SourceVariable{plain_name(array->name), scalar.size, {0}};
    if (variable.element_size == scalar.size) variable.number = scalar.number;
    if (variable.element_size != 0) info.variables.try_emplace(array->name, std::move(variable));
  }
}

}  // namespace clinic::ptx
