// What the functions of one program have in common: constants, addresses and files.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "sim/program.hpp"

namespace clinic::sim::decode {

// Thrown for what the simulator lacks. The instruction then stops a launch only if it is reached.
struct Gap {};

class Linker {
 public:
  Linker(const Program& program, const Program::FileTest& is_users, Code& code);

  [[nodiscard]] const ptx::Module& module() const { return module_; }
  [[nodiscard]] const Program& program() const { return program_; }

  // Only what is reachable is decoded: with CUB, that is a small part of the module.
  void need(std::uint32_t function);
  std::optional<std::uint32_t> next_needed();

  // The function's routine, which is made on first use.
  const Routine& decoded(std::uint32_t function);

  // The same at any time, for one that is short enough to be a library's wrapper; or else null.
  const Routine* wrapper(std::uint32_t function);

  // A call through a pointer can reach any function whose address a variable starts with.
  void need_pointed_at();

  void note_wide_access() { code_.has_wide_access = true; }

  Ref constant(std::uint64_t bits);
  [[nodiscard]] const Row& value_of(Ref constant) const {
    return code_.constants[constant.constant];
  }

  // A shared variable's address is in the 32-bit window.
  Address address_of_shared(const ptx::Variable& variable);
  Address address_of_variable(std::uint32_t index);
  Address address_of_function(std::uint32_t index);

  [[nodiscard]] bool has_users_line(const ptx::Function& function) const;

  // For inlined code, the innermost of the user's lines.
  [[nodiscard]] Line line_of(ptx::Location location) const;

 private:
  const Program& program_;
  const ptx::Module& module_ = program_.module();
  std::span<const Slot> variables_ = program_.variables();
  Code& code_;
  std::set<int> users_files_;
  std::vector<bool> needed_;
  int wrappers_open_ = 0;
  std::vector<std::uint32_t> waiting_;
  std::unordered_map<std::uint64_t, std::uint32_t> constants_;
  std::map<const ptx::Variable*, std::size_t> shared_;
};

}  // namespace clinic::sim::decode
