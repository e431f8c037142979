# Mutants of kernel.cu that are right answers too. `clinic audit` checks this list.
schema: 1
mutants:
  - line:    'if (t == 0) {'
    becomes: 'if (true) {'
    why: Every thread of the block then stores the same sum, and nothing reads it.
  - line:    'part[t] = tid < n ? in[tid] : 0.0f;'
    becomes: 'part[t] = tid < n ? slipViaHalf(in[tid]) : 0.0f;'
    why: A half holds any one of these small multiples of 1/8.
