// Everything that can be found, by the rule that it breaks. report/wording has the words for
// each, and a comment here lists the `Finding::details` that it takes.
#pragma once

namespace clinic::check {

enum class Fault {
  quoted,  // title, explanation: worded elsewhere, as a compiler's errors are

  // These are given as notes. The first three have, for each site, an expression and its value.
  made_nan,
  made_infinity,
  half_overflow,
  same_value_stores,
  read_before_compare_and_swap,
  reader_without_fence,
  barrier_after_exit,

  // In a kernel, on the simulator.
  race,
  race_despite_lock,
  race_despite_shuffle,
  race_despite_volatile,
  race_with_copy,          // These five have the access, the asynchronous copy, and maybe its wait.
  copy_not_awaited,        //
  copy_not_committed,      //
  copy_too_recent,         //
  copy_behind_barrier,     //
  unordered_atomics,       // no race by itself: only where the output has been seen to depend on it
  stale_load,              //
  outside,                 // bytes accessed
  misaligned,              // bytes accessed
  write_to_input,          // bytes accessed
  full_heap,               // bytes accessed, the heap's bytes
  stack_overflow,          // calls deep, the stack's bytes
  far_outside,             // bytes accessed, parameter
  null_argument,           // bytes accessed, parameter
  host_argument,           // bytes accessed, parameter
  host_pointer,            // bytes accessed
  unwritten_memory,        //
  unwritten_copy,          // the thread's own struct that it was copied to
  unassigned_variable,     // its name, or nothing
  absent_lane,             // lane
  barriers_differ,         //
  mask_omits_caller,       // call, mask
  mask_never_met,          // call, mask
  barrier_numbers_differ,  // These eight have its number, its count, and what was given or has
                           // come.
  barrier_lacks_threads,   //
  barrier_crowded,         //
  barrier_counts_differ,   //
  bad_barrier_number,      //
  bad_barrier_count,       //
  barrier_uninitialised,   //
  barrier_over_arrival,    //
  grid_sync_in_plain_launch,  //
  too_many_steps,             // steps
  endless_barrier_loop,       //
  output_flood,               //
  standstill,                 //
  endless_recursion,          //
  trap,                       // what was reached, or nothing
  failed_assert,              // condition

  // In a call of the tensor cores.
  tile_of_partial_warp,    //
  tile_pointers_differ,    //
  tile_strides_differ,     // the thread's stride, lane 0's
  tile_misaligned,         // the alignment in bytes
  tile_stride_misaligned,  // the stride, the alignment in elements, and in bytes
  tile_in_local_memory,    //
  tile_row_misaligned,     // the alignment in bytes
  tile_row_not_shared,     //

  // Launches that do not start.
  bad_dimension,          // its value, the most, "gridDim.x"
  too_many_threads,       // threads, the most
  over_launch_bounds,     // threads, the most
  too_many_registers,     // threads, the most, registers of each
  too_much_shared,        // dynamic bytes, the most
  too_many_to_cooperate,  // blocks, the most, the most on one multiprocessor
  constant_missing,       // its name, the lab's elements, their bytes
  constant_is_const,      // its name
  constant_too_small,     // its name, the lab's elements, their bytes, its bytes

  // On a GPU, which seldom says where.
  gpu_illegal_address,
  gpu_misaligned_address,
  gpu_wrong_address_space,
  gpu_stack_overrun,
  gpu_trap,
  gpu_assert,         // condition, thread, block; all may be empty
  gpu_wrote_before,   // buffer, its elements, the nearest written, the farthest
  gpu_wrote_past,     // buffer, its elements, the nearest written, the farthest
  gpu_changed_input,  // buffer, index, old value, new value

  // Against a lab's cases.
  wrong_output,     // launch, the first wrong element beside the expected one
  stale_variable,   // its name, what went wrong
  too_slow,         // the most steps, the check
  over_limit,       // measured, of what, the most, a remark with its newline, the lab's budget
  not_fast_enough,  // the estimate, times the reference's, the bottleneck, what to try
  work_grows,  // instructions and launch of the smaller, then of the larger, the most growth, the
               // lab's budget
  too_much_work,  // instructions, launch, the reference's, the most, the lab's budget

  // In a program's host code. The first detail is the call.
  huge_allocation,        // bytes
  foreign_free,           //
  double_free,            //
  partial_free,           //
  wrong_kind_of_free,     // the right call
  no_direction,           //
  wrong_direction,        // direction, kind of the destination, kind of the source
  no_device_side,         // direction, kind of the destination, kind of the source
  narrow_pitch,           // side, width, pitch
  copy_of_no_memory,      // side, kind of pointer
  copy_after_free,        // side
  copy_outside,           // side, extent, first byte, size of the buffer
  copy_of_unwritten,      // how many, the first
  fill_of_no_memory,      // kind of pointer
  no_symbol,              //
  host_uses_device,       //
  host_uses_freed,        //
  registered_twice,       //
  not_registered,         //
  no_stream,              //
  call_in_host_function,  //
  time_too_soon,          // It has a `missing_wait`, of which only `earlier` is set.
  missing_wait,           // in place of the call: the buffer, its element
  bad_exit_status,        // in place of the call: the status
  crash,                  // in place of the call: the signal's name

  // In a lab's host code. These have the call first:
  no_room_in_lab,        // bytes, the most in MB
  too_many_calls,        // the most
  too_much_device_work,  // the most steps
  argument_freed,        // its name
  unwritten_output,      // as `copy_of_unwritten`, where the output is wrong
  // And these do not:
  host_loop,           // seconds
  host_flood,          // MB
  host_aborts,         // its memory in MB
  host_exits,          // the status
  host_is_silent,      //
  host_wrote_outside,  // array, its elements
  host_changed_input,  // array, index
  worked_out_on_host,  // bytes, the most

  // Notes on a program's host code. The first detail is the call.
  never_freed,          //
  function_never_runs,  //
  simulated_time,       //
  count_for_bytes,      // bytes, the size of an element
};

// What a real GPU would make of a launch. From `illegal_address` on, it stops with that error.
enum class GpuFault { none, possible, illegal_address, misaligned_address, failed_assert, trap };

constexpr bool is_refusal(Fault fault) {
  return fault >= Fault::bad_dimension && fault <= Fault::constant_too_small;
}

constexpr bool is_harmless(Fault fault) {
  return fault >= Fault::made_nan && fault <= Fault::barrier_after_exit;
}

}  // namespace clinic::check
