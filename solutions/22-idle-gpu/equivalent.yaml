schema: 1
mutants:
  - line:    'if (a.value == b.value) return a.index < b.index ? a : b;'
    becomes: 'if (a.value == b.value) return a.index <= b.index ? a : b;'
    why: With equal values and equal indices, the two are the same.
  - line:    'return a.value > b.value ? a : b;'
    becomes: 'return a.value >= b.value ? a : b;'
    why: Equal values never reach this line.
  - line:    '__shared__ Best warps[kThreads / 32];'
    becomes: '__shared__ Best warps[kThreads / 31];'
    why: The array has an element to spare.
  - line:    'if (t % 32 == 0) warps[t / 32] = best;'
    becomes:
      - 'if (true) warps[t / 32] = best;'
      - 'if (t % 31 == 0) warps[t / 32] = best;'
      - 'if (t % 32 != 0) warps[t / 32] = best;'
      - 'if (t % 32 == 1) warps[t / 32] = best;'
    why: Every lane has its warp's best, so any of them can store it.
  - line:    'if (threadIdx.x == 0) winners[blockIdx.x] = best.index;'
    becomes: 'if (threadIdx.x == 1) winners[blockIdx.x] = best.index;'
    why: Every lane of the first warp has the block's best.
  - line:    'if (threadIdx.x == 0) *out = best.index;'
    becomes: 'if (threadIdx.x == 1) *out = best.index;'
    why: Every lane of the first warp has the block's best.
  - line:    'int blocks = min(n / kThreads + 1, 264);'
    becomes:
      - 'int blocks = min(n % kThreads + 1, 264);'
      - 'int blocks = min(n / kThreads + 1, 263);'
    why: Any number of blocks covers the row, and at the timed size these are enough to fill the GPU.
