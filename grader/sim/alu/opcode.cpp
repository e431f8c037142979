#include "sim/alu/opcode.hpp"

#include <algorithm>
#include <utility>

#include "support/text.hpp"

namespace clinic::sim::alu {

Scalar scalar_named(std::string_view word) {
  for (unsigned i = 1; i < kScalars.size(); ++i) {
    if (kScalars[i].name == word) return static_cast<Scalar>(i);
  }
  return Scalar::none;
}

Opcode::Opcode(std::string_view text) : name_(text.substr(0, text.find('.'))) {
  if (name_ == text) return;
  for (const std::string_view word : support::split(text.substr(name_.size() + 1), '.')) {
    const Scalar type = scalar_named(word);
    if (type == Scalar::none || type_count_ == 3) {
      words_.push_back(word);
      continue;
    }
    switch (type_count_++) {
      case 0: modifiers_.type = type; break;
      case 1: modifiers_.second = type; break;
      default: modifiers_.third = type;
    }
  }
}

bool Opcode::take(std::string_view word) {
  const auto found = std::ranges::find(words_, word);
  if (found == words_.end()) return false;
  words_.erase(found);
  return true;
}

std::optional<unsigned> Opcode::take_one(std::initializer_list<std::string_view> words) {
  unsigned place = 0;
  for (const std::string_view word : words) {
    if (take(word)) return place;
    ++place;
  }
  return std::nullopt;
}

std::string_view Opcode::take_word(std::initializer_list<std::string_view> words) {
  const std::optional<unsigned> place = take_one(words);
  return place ? words.begin()[*place] : "";
}

void Opcode::take_all_starting(std::string_view prefix) {
  std::erase_if(words_, [&](std::string_view word) { return word.starts_with(prefix); });
}

Scalar Opcode::take_type() {
  // Only memory and moves have this type, and they treat it as u8.
  if (type_count_ == 0 && take("b8")) return Scalar::u8;
  return std::exchange(type_count_, 0) == 1 ? modifiers_.type : Scalar::none;
}

std::optional<Operation> find_operation(Opcode& opcode) {
  if (opcode.type_count() == 0) return std::nullopt;
  for (const auto find :
       {find_bitwise, find_integer, find_comparison, find_conversion, find_floating, find_video}) {
    std::optional<Operation> operation = find(opcode);
    if (!operation) continue;
    if (!opcode.all_taken()) break;
    operation->modifiers = opcode.modifiers();
    return operation;
  }
  return std::nullopt;
}

std::optional<Operation> find_operation(std::string_view opcode) {
  Opcode words(opcode);
  return find_operation(words);
}

Operation make(Run run, Scalar output, std::initializer_list<Scalar> inputs, Spread spread) {
  Operation operation{.run = run, .output = output, .spread = spread};
  for (const Scalar input : inputs) {
    if (input != Scalar::none) operation.inputs[operation.input_count++] = input;
  }
  return operation;
}

Operation make_moving(Run run, Scalar output, std::initializer_list<Scalar> inputs,
                      unsigned count) {
  Operation operation = make(run, output, inputs, Spread::moved);
  operation.moved_inputs = static_cast<std::uint8_t>(low_bits(count));
  return operation;
}

}  // namespace clinic::sim::alu
