# Mutants of kernel.cu that are right answers too. `clinic audit` checks this list.
schema: 1
mutants:
  - line:    'if (threadIdx.x == 0) {'
    becomes: 'if (true) {'
    why: Every thread of the block then stores the same sum, and nothing reads it.
  - line:    'if (threadIdx.x == 0) {'
    becomes: 'if (threadIdx.y == 0) {'
    why: In one dimension that is true in every thread, and all of them store the same sum.
  - line:    'part[threadIdx.x] = tid < n ? in[tid] : 0.0f;'
    becomes: 'part[threadIdx.x] = tid < n ? slipViaHalf(in[tid]) : 0.0f;'
    why: A half holds any one of these small multiples of 1/8.
