// What the stand-in runtime, inside the user's program, asks of `clinic`, which plays the GPU.
// A message is its length in 8 bytes, a `Header`, one of the requests below, and any further bytes.
// The answer is its length, a `Reply`, and any further bytes.
#pragma once

#include <cstdint>

#include "sim/target.hpp"

namespace clinic::runtime::wire {

using Word = std::uint64_t;

// Holds two file descriptors: the socket, and the arena that both processes map.
constexpr const char* kVariable = "CLINIC_RUNTIME";
constexpr Word kArenaBytes = Word{1} << 36;

// What the GPU that is played has beside `sim::kTarget`.
constexpr Word kDeviceBytes = Word{4} << 30;
constexpr Word kPitchAlignment = 512;

// Numbered as `cudaError_t` is.
enum class Status : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  invalid_configuration = 9,
  invalid_pitch = 12,
  invalid_symbol = 13,
  invalid_direction = 21,
  invalid_function = 98,
  illegal_address = 700,
  out_of_resources = 701,
  failed_assert = 710,
  misaligned_address = 716,
  launch_failure = 719,
};

// Numbered as `cudaMemcpyKind` and `cudaMemoryType` are.
enum class Direction : int { host_to_host, to_device, to_host, device_to_device, inferred };
enum class Memory : int { pageable, pinned, device, managed };

// Addresses within the host's calls, innermost first, up to the first zero.
struct Trace {
  static constexpr int kDepth = 32;
  Word frames[kDepth];
};

enum class Op : int {
  hello,
  add_module,
  add_kernel,
  add_variable,
  allocate,
  release,
  describe,
  find_symbol,
  copy,
  fill,
  inspect_kernel,
  list_parameters,
  allow_shared,
  launch,
  synchronise,
  error_seen,
  reset,
  lacking,
  touched,
  crashed,
};

struct Header {
  Op op;
  char call[64];  // "cudaMemcpy"
  Trace trace;
};

// Each comment says what follows the request, and what the reply's `first` and `second` hold.

struct Hello {
  static constexpr Op kOp = Op::hello;
  Word arena;  // where the program has it
};

struct AddModule {  // A fat binary follows. Gives the module's handle.
  static constexpr Op kOp = Op::add_module;
};

struct AddKernel {  // Its PTX name follows.
  static constexpr Op kOp = Op::add_kernel;
  Word module;
  Word function;
};

struct AddVariable {  // Its PTX name follows. Gives the host's address for a managed one.
  static constexpr Op kOp = Op::add_variable;
  Word module;
  Word symbol;
  bool managed;
};

struct Allocate {  // Gives the address.
  static constexpr Op kOp = Op::allocate;
  Memory memory;
  Word size;
  Word pitch;  // 0, or the step from row to row, of which
  Word width;  // bytes are for use
};

struct Release {  // Gives the start and size of any pages that the host may no longer touch.
  static constexpr Op kOp = Op::release;
  Word address;
  bool pinned;
};

struct Describe {  // Gives its `Memory`, and how many bytes the device has left.
  static constexpr Op kOp = Op::describe;
  Word address;
};

struct FindSymbol {  // Gives the device's address, and the size.
  static constexpr Op kOp = Op::find_symbol;
  Word symbol;
};

struct Rows {
  Word address;
  Word pitch;
};

struct Copy {  // Gives the host's addresses of `to` and `from`, for the program to move the bytes.
  static constexpr Op kOp = Op::copy;
  Rows to;
  Rows from;
  Word width;
  Word height;
  Direction direction;
};

struct Fill {
  static constexpr Op kOp = Op::fill;
  Rows to;
  Word width;
  Word height;
  int value;
};

struct Attributes {
  Word registers;
  Word local_bytes;
  Word static_shared;
  Word most_dynamic_shared;
  Word most_threads;
};

struct ListParameters {  // After the reply comes the size of each.
  static constexpr Op kOp = Op::list_parameters;
  Word function;
};

struct InspectKernel {  // After the reply come its `Attributes`.
  static constexpr Op kOp = Op::inspect_kernel;
  Word function;
};

struct AllowShared {
  static constexpr Op kOp = Op::allow_shared;
  Word function;
  Word bytes;
};

// The arguments follow. After the reply come the `Span`s of managed memory that the kernel wrote.
struct Launch {
  static constexpr Op kOp = Op::launch;
  Word function;
  unsigned grid[3];
  unsigned block[3];
  Word shared;
  Word stack_bytes;
  Word heap_bytes;
};

struct Span {
  Word start;
  Word size;
};

struct Synchronise {  // Gives the `Status` of any kernel that faulted. What kernels printed
                      // follows.
  static constexpr Op kOp = Op::synchronise;
};

struct ErrorSeen {
  static constexpr Op kOp = Op::error_seen;
};

struct Reset {
  static constexpr Op kOp = Op::reset;
};

struct Lacking {  // Its name follows.
  static constexpr Op kOp = Op::lacking;
};

struct Touched {  // The host used a page that was barred to it.
  static constexpr Op kOp = Op::touched;
  Word address;
};

struct Crashed {  // The processor's registers follow.
  static constexpr Op kOp = Op::crashed;
  Word address;
};

struct Reply {
  Status status;
  bool stop;  // the check is over, and the program must end
  Word first;
  Word second;
};

}  // namespace clinic::runtime::wire
