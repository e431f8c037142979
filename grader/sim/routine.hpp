// A PTX function, decoded. Vectors, parameters, guards and address spaces are lowered away, so the
// machine has few kinds of instruction to know.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/alu/operation.hpp"
#include "sim/events.hpp"
#include "sim/matrix_form.hpp"

namespace clinic::sim {

// A row of the frame or, if `row` is 0, one of the program's constants. Row 0 of a frame always
// counts as written, so asking whether an operand is written needs no branch.
struct Ref {
  std::uint32_t row = 0;
  std::uint32_t constant = 0;  // constant 0 is zero
};

enum class Op : std::uint8_t {
  compute,         // out[0] = operation(in)
  special,         // out[0] = the `Special` in `mode`
  local_address,   // out[0] = the address of the frame's local memory, plus `offset`
  load,            // out = [in[0] + offset]
  store,           // [in[0] + offset] = in[1], in[2]
  atomic,          // out[0] = [in[0] + offset], which is updated with in[1] and in[2]
  fence,           //
  sleep,           // for in[0] nanoseconds
  prefetch,        // from in[0]
  branch,          // to `target`
  branch_if,       // to `target`, where in[0] differs from `negated`
  branch_indexed,  // to tables[target][in[0]]
  call,            // calls[target]; through in[0] if it names no function
  leave,           // returns from a function
  exit,            //
  barrier,      // number in[1], for in[2] threads or all; out[0] = the `Tally` in `mode`, of in[0]
  mbarrier,     // out[0] = the `MbarrierAct` in `mode`, on [in[0]], with in[1]
  copy,         // starts one of `size` bytes to [in[0]], in[2] of them from [in[1] + offset]
  copy_mark,    // the `CopyMark::Kind` in `mode`; a wait leaves `target` groups in flight
  collective,   // out = the `Collective` in `mode`, of in[1] to in[3], among the lanes of in[0]
  matrix,       // matrices[target], by the whole warp
  trap,         //
  unsupported,  // gaps[target]
};

enum class Special : std::uint8_t {
  // Each of these four is followed by its y and z.
  thread_index = 0,
  block_size = 3,
  block_index = 6,
  grid_size = 9,
  lane = 12,
  warp,
  lanes_equal,
  lanes_below,
  lanes_up_to,
  lanes_above,
  lanes_from,
  active_mask,
  multiprocessor,
  clock,
  timer,  // in nanoseconds
  dynamic_shared_size,
  grid_workspace,
};

enum class Tally : std::uint8_t { none, count, all, any };

enum class MbarrierAct : std::uint8_t {
  init,
  invalidate,
  arrive,  // gives the phase's parity in bit 32, and the arrivals that were pending below that
  drop,    // arrives, and is not expected again
  test,    // whether the phase of that parity has ended
  track_copies,
  arrive_by_copies,
};

enum class Collective : std::uint8_t {
  sync,
  shuffle_up,
  shuffle_down,
  shuffle_xor,
  shuffle_index,
  vote_all,
  vote_any,
  vote_same,
  ballot,
  match_any,
  match_all,
  reduce,      // by `operation`
  whole_warp,  // only waits, as the tensor cores' instructions do first
};

struct Instruction {
  Op op = Op::trap;
  std::uint8_t mode = 0;
  std::uint8_t size = 0;  // bytes of memory, or of a collective's value
  bool negated = false;
  std::uint32_t steps = 1;  // that it counts for
  Line line;                // none in a header's function: the caller's line stands for it
  std::array<Ref, 4> in{};
  std::array<std::uint32_t, 2> out{};  // rows; 0 where there is none
  std::uint32_t target = 0;
  std::uint32_t origin =
      0;  // the PTX instruction that it is a part of, by its place in the function
  alu::Operation operation;  // Of an atomic addition, only the type of its output is set.

  // Of a barrier.
  bool is_aligned = false;  // all its threads must be at this very instruction
  bool only_arrives = false;
  bool never_completes = false;  // it promises not to end an mbarrier's phase

  // Of an access to memory.
  std::int64_t offset = 0;
  Action action = Action::read;
  Scope scope = Scope::device;
  bool is_signed = false;
  bool polls = false;  // atomic or volatile, so it may be waiting for another thread
  bool is_volatile = false;
  bool non_coherent = false;
  bool acquires = false;
  bool releases = false;
  bool compares = false;
  bool replaces = false;                // the old value has no part in the new one
  bool bitwise = false;                 // each old bit has a part only in its own place
  std::array<alu::Update, 2> atomic{};  // in global memory, and in shared

  [[nodiscard]] bool counts_threads() const {
    return op == Op::barrier && (in[2].row != 0 || in[2].constant != 0);
  }
};

struct Call {
  std::optional<std::uint32_t> function;  // an index into the module
  std::vector<Ref> arguments;
  std::vector<std::uint32_t> results;
};

// The operands of an `Op::matrix`, which has too many for an instruction.
struct MatrixStep {
  static constexpr unsigned kScratchRows = 3;  // the last results of a load or store

  MatrixForm form;
  std::vector<Ref> arguments;
  std::vector<std::uint32_t> results;
};

// A variable in a frame's local memory, whose address the user's code takes.
struct LocalVariable {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

struct Routine {
  enum class Builtin : std::uint8_t { none, print, failed_assert, allocate, release, missing };

  // The types of a function of the maths library. Its result's is `none` unless that is real.
  struct Maths {
    alu::Scalar result = alu::Scalar::none;
    std::vector<alu::Scalar> parameters;
  };

  std::uint32_t function = 0;  // an index into the module
  Builtin builtin = Builtin::none;
  std::optional<Maths> maths;

  // A frame is row 0, the results, the parameters, and then the rest. Each takes 8 bytes a row.
  std::uint32_t result_rows = 0;
  std::uint32_t parameter_rows = 0;
  std::uint32_t rows = 1;
  std::uint64_t local_size = 0;  // a multiple of 16

  std::vector<Instruction> code;  // it never runs off its end
  std::vector<Call> calls;
  std::vector<MatrixStep> matrices;
  std::vector<LocalVariable> locals;  // by piece, from 1: see `local_piece`
  std::vector<std::vector<std::uint32_t>> tables;
  std::vector<std::string> gaps;

  [[nodiscard]] std::uint32_t first_parameter() const { return 1 + result_rows; }
};

constexpr std::uint64_t rows_for(std::uint64_t bytes) { return (bytes + 7) / 8; }

}  // namespace clinic::sim
