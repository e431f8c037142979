// A parsed PTX module. Every name is resolved to an index, and every index is in range, so those
// who read a module need not check. Opcodes stay text: what they mean is the simulator's business.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clinic::ptx {

// From the last `.loc` before the instruction; line 0 is no line.
struct Location {
  int file = 0;
  int line = 0;
  std::uint32_t inlined_at = 0;  // an index into Module::call_sites, or 0 if it is not inlined
};

struct Operand {
  enum class Kind {
    reg,              // `index` is below Function::register_count; `negated` for `!%p`
    special,          // `name` is such as "%tid.x" or "%laneid"
    integer,          // `bits`, in two's complement
    float32,          // `bits` of a 0f literal
    float64,          // `bits` of a 0d or decimal literal
    local_variable,   // Function::variables[index], plus `bits` bytes
    module_variable,  // Module::variables[index], plus `bits` bytes
    function,         // Module::functions[index]
    label,            // Function::instructions[index]; may be one past the last
    address,          // [items[0] + bits]; items[0] is a register, a variable or an integer
    vector,           // {items...}
    list,             // (items...) of a call; or the labels of a `.branchtargets` name
    pair,             // items[0]|items[1]
    sink,             // `_`
    other,            // anything else, such as a call prototype or a texture reference
  };
  Kind kind = Kind::other;
  bool negated = false;
  std::uint32_t index = 0;
  std::uint64_t bits = 0;
  std::string name;
  std::vector<Operand> items;
};

struct Instruction {
  std::string opcode;            // with its modifiers: "ld.global.nc.u32"
  std::optional<Operand> guard;  // the register of `@%p` or `@!%p`
  std::vector<Operand> operands;
  Location location;
  bool follows_pragma = false;  // which the compiler puts at the start of a loop not to unroll
};

enum class Space { global, constant, shared, local, param };

// An address inside an initialiser.
struct Relocation {
  std::uint64_t offset = 0;  // of the bytes to fill
  int size = 8;              // of them; offset + size is within the variable
  int shift = 0;             // bits to shift the address right by, for `0xFF00(generic(x))`
  Operand target;            // a module_variable or a function
};

struct Variable {
  std::string name;
  Space space = Space::global;
  std::uint64_t size = 0;  // in bytes; 0 for `name[]`
  std::uint32_t alignment = 1;
  bool is_extern = false;
  std::vector<std::uint8_t> initial;  // no longer than `size`; the rest is zero
  std::vector<Relocation> relocations;
};

struct Function {
  std::string name;
  bool is_kernel = false;
  bool has_body = false;
  // Parameters, results, and what the body declares in any scope, registers apart.
  std::vector<Variable> variables;
  std::vector<std::uint32_t> parameters;     // indices into `variables`
  std::vector<std::uint32_t> results;        // indices into `variables` too
  std::uint32_t register_count = 0;          // registers in use, numbered densely
  std::optional<std::uint64_t> max_threads;  // from `.maxntid` or `.reqntid`
  std::vector<Instruction> instructions;
};

struct Module {
  std::vector<Variable> variables;
  std::vector<Function> functions;      // a declaration and its definition are one entry
  std::map<int, std::string> files;     // from `.file`
  std::vector<Location> call_sites{1};  // each is inlined only at an earlier one
  std::string debug_sections;           // unparsed; see debug_info.hpp
};

}  // namespace clinic::ptx
