// What the stand-in runtime, inside the user's program, asks of `clinic`, which plays the GPU.
// A message is its length in 8 bytes, a `Header`, one of the requests below, and any further bytes.
// The answer is its length, a `Reply`, any further bytes, its `Step`s, and what kernels printed.
// A request holds no `bool`, so that any bytes at all are a valid value of its type.
#pragma once

#include <cstdint>

#include "sim/target.hpp"

namespace clinic::runtime::wire {

using Word = std::uint64_t;

// Holds the descriptors of the socket and of the arena that both processes map, and its size.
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
  devices_unavailable = 46,
  invalid_function = 98,
  invalid_handle = 400,
  not_ready = 600,
  illegal_address = 700,
  out_of_resources = 701,
  failed_assert = 710,
  already_registered = 712,
  not_registered = 713,
  misaligned_address = 716,
  launch_failure = 719,
  too_many_to_cooperate = 720,
  not_permitted = 800,
};

// Numbered as `cudaMemcpyKind` and `cudaMemoryType` are.
enum class Direction : int { host_to_host, to_device, to_host, device_to_device, inferred };
enum class Memory : int { pageable, pinned, device, managed };

// A stream is one of these, or a handle from `CreateStream`. The first two are CUDA's own numbers.
constexpr Word kLegacyStream = 1;
constexpr Word kPerThreadStream = 2;

// The stream of a call that comes with and without "Async" in its name.
struct Queue {
  Word stream;
  Word is_async;
};

// The thread that runs host functions. The program's own count from 1.
constexpr Word kFunctionThread = 0;

// How long the stand-in sleeps before it asks again.
constexpr unsigned kPollMicroseconds = 250;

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
  register_memory,
  unregister_memory,
  describe,
  find_symbol,
  copy,
  fill,
  inspect_kernel,
  list_parameters,
  allow_shared,
  launch,
  create_stream,
  describe_stream,
  destroy_stream,
  mark_stream,
  wait_for_stream,
  wait_for_device,
  create_event,
  destroy_event,
  record_event,
  follow_event,
  wait_for_event,
  time_events,
  queue_function,
  next_function,
  name_error,
  error_seen,
  reset,
  lacking,
  touched,
  stepped,
  begin_case,
  end_case,
  crashed,
};

struct Header {
  Op op;
  Word thread;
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
  Word is_managed;
};

struct Allocate {  // Gives the address.
  static constexpr Op kOp = Op::allocate;
  Memory memory;
  Word size;
  Word pitch;  // 0, or the step from row to row, of which
  Word width;  // bytes are for use
  Queue queue;
};

struct Release {
  static constexpr Op kOp = Op::release;
  Word address;
  Word is_pinned;
  Queue queue;
};

struct RegisterMemory {
  static constexpr Op kOp = Op::register_memory;
  Word address;
  Word size;
};

struct UnregisterMemory {
  static constexpr Op kOp = Op::unregister_memory;
  Word address;
};

struct Describe {  // Gives its `Memory`, and how many bytes the device has left.
  static constexpr Op kOp = Op::describe;
  Word address;
  Word is_for_kernels;  // the program is given a device pointer to it
};

struct FindSymbol {  // Gives the device's address, and the size.
  static constexpr Op kOp = Op::find_symbol;
  Word symbol;
};

struct Rows {
  Word address;
  Word pitch;
};

enum class Symbol : int { neither, destination, source };

struct Copy {
  static constexpr Op kOp = Op::copy;
  Rows to;
  Rows from;
  Word width;
  Word height;
  Direction direction;
  Symbol symbol;
  Queue queue;
};

struct Fill {
  static constexpr Op kOp = Op::fill;
  Rows to;
  Word width;
  Word height;
  int value;
  Queue queue;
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

struct Launch {  // The arguments follow. Gives whether the kernel can call malloc.
  static constexpr Op kOp = Op::launch;
  Word function;
  unsigned grid[3];
  unsigned block[3];
  Word shared;
  Word stack_bytes;
  Word heap_bytes;
  Word stream;
  Word is_cooperative;
};

struct CreateStream {  // Gives its handle.
  static constexpr Op kOp = Op::create_stream;
  Word is_non_blocking;
  Word priority;
};

struct DescribeStream {  // Gives the two members of its `CreateStream`.
  static constexpr Op kOp = Op::describe_stream;
  Word stream;
};

struct DestroyStream {
  static constexpr Op kOp = Op::destroy_stream;
  Word stream;
};

struct MarkStream {  // Work that takes its turn and changes no bytes, such as a prefetch.
  static constexpr Op kOp = Op::mark_stream;
  Word stream;
};

struct WaitForStream {
  static constexpr Op kOp = Op::wait_for_stream;
  Word stream;
  Word is_query;
};

struct WaitForDevice {
  static constexpr Op kOp = Op::wait_for_device;
};

struct CreateEvent {  // Gives its handle.
  static constexpr Op kOp = Op::create_event;
  Word is_timed;
};

struct DestroyEvent {
  static constexpr Op kOp = Op::destroy_event;
  Word event;
};

struct RecordEvent {
  static constexpr Op kOp = Op::record_event;
  Word event;
  Word stream;
};

struct FollowEvent {  // The stream waits for it.
  static constexpr Op kOp = Op::follow_event;
  Word event;
  Word stream;
};

struct WaitForEvent {
  static constexpr Op kOp = Op::wait_for_event;
  Word event;
  Word is_query;
};

struct TimeEvents {  // Gives the nanoseconds from one to the other, in two's complement.
  static constexpr Op kOp = Op::time_events;
  Word start;
  Word end;
};

struct QueueFunction {  // Gives whether the function thread must be started.
  static constexpr Op kOp = Op::queue_function;
  Word stream;
  Word function;
};

// From the function thread, which has finished any function that it was given. Gives the next, or 0
// if the thread is to end.
struct NextFunction {
  static constexpr Op kOp = Op::next_function;
};

struct NameError {  // After the reply comes its name, if it has one.
  static constexpr Op kOp = Op::name_error;
  int error;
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

// What the stand-in is to do about a touch.
enum class Resume : Word {
  crash,  // the page is none of ours
  run,
  step,  // run one instruction, and then send `Stepped`
};

struct Touched {  // The host uses a guarded page, or has the system do so. Gives a `Resume`.
  static constexpr Op kOp = Op::touched;
  Word address;
  Word size;
  Word writes;
};

struct Stepped {
  static constexpr Op kOp = Op::stepped;
};

// Room that a lab's program sets aside for the arguments that lie in its ordinary memory.
constexpr Word kCaseBytes = 32 << 20;

struct BeginCase {  // After the reply comes a word for each argument of the lab's function.
  static constexpr Op kOp = Op::begin_case;
  Word room;
};

struct EndCase {
  static constexpr Op kOp = Op::end_case;
};

struct Crashed {  // The processor's registers follow.
  static constexpr Op kOp = Op::crashed;
  Word signal;
  Word address;
};

struct Span {
  Word start;
  Word size;
};

// What the host may do with a page, from most to least.
enum class Protection : int { open, read_only, barred };

// What only the program can do to its own memory: move rows of bytes, or with a height of 0, give
// the `width` bytes at `to` a protection.
struct Step {
  Rows to;
  Rows from;
  Word width;
  Word height;
  Protection protection;
};

enum class Next : int {
  go_on,
  ask_again,
  ask_later,
  stop,  // the check is over, and the program must end
};

struct Reply {
  Status status;
  Word first;
  Word second;

  Next next;
  Status fault;  // of a kernel, once the host has waited
  Span guarded;  // holds every guarded page
  Word steps;
  Word printed_bytes;
};

}  // namespace clinic::runtime::wire
