// An opcode taken apart. Each family of instructions takes the words that it knows, and an opcode
// with a word left over is refused, so no modifier is ever silently ignored.
#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/alu/operation.hpp"

namespace clinic::sim::alu {

Scalar scalar_named(std::string_view word);

class Opcode {
 public:
  explicit Opcode(std::string_view text);

  // Whether the word was there.
  bool take(std::string_view word);

  // The place in `words` of the first that was there.
  std::optional<unsigned> take_one(std::initializer_list<std::string_view> words);

  // That word itself, or "".
  std::string_view take_word(std::initializer_list<std::string_view> words);

  void take_all_starting(std::string_view prefix);

  // Its only type, which then no longer counts; `none` unless it has just one.
  Scalar take_type();

  [[nodiscard]] bool all_taken() const { return words_.empty(); }
  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] unsigned type_count() const { return type_count_; }

  // The types are filled in, and the family adds the rest.
  Modifiers& modifiers() { return modifiers_; }

 private:
  std::string_view name_;
  std::vector<std::string_view> words_;
  unsigned type_count_ = 0;
  Modifiers modifiers_;
};

std::optional<Operation> find_operation(Opcode& opcode);

// The families. Each gives nothing for an opcode that is not its own, and then takes no word.
std::optional<Operation> find_integer(Opcode& opcode);
std::optional<Operation> find_bitwise(Opcode& opcode);
std::optional<Operation> find_comparison(Opcode& opcode);
std::optional<Operation> find_floating(Opcode& opcode);
std::optional<Operation> find_conversion(Opcode& opcode);
std::optional<Operation> find_video(Opcode& opcode);

Operation make(Run run, Scalar output, std::initializer_list<Scalar> inputs,
               Spread spread = Spread::everywhere);

// For an operation that only moves the bits of its first `count` inputs about.
Operation make_moving(Run run, Scalar output, std::initializer_list<Scalar> inputs, unsigned count);

}  // namespace clinic::sim::alu
