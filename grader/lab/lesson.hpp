#pragma once

namespace clinic::lab {

// A mistake that a lab can teach, and that `clinic check` can recognise in any program.
enum class Lesson {
  none,
  bounds,             // an index past the end
  row_pitch,          // the width of a padded row taken for its step
  unwritten,          // memory taken to start as zero
  shared_slot,        // several threads store to one place
  lost_update,        // a read, a change and a write that are not one atomic step
  in_place_update,    // a step reads what another thread is replacing
  missing_barrier,    // between one phase of a block and the next
  warp_lockstep,      // a warp taken to move in step
  divergent_barrier,  // a barrier that only some threads reach
  copy_size,          // a copy that does not fit its buffer
  stream_order,       // work in one stream that does not wait for another's
  async_copy,         // a copy's data used before it is known to have landed

  // What `clinic profile` can recognise.
  coalescing,
  bank_conflicts,
  contention,
  idle_gpu,
  local_memory,
  wide_loads,
  round_trips,
  reuse,
};

}  // namespace clinic::lab
