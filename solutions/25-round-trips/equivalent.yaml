schema: 1
mutants:
  - line:    '__shared__ int warps[kThreads / 32];'
    becomes: '__shared__ int warps[kThreads / 31];'
    why: The quotient is 8 either way.
  - line:    'if (t % 32 == 0) warps[t / 32] = bits;'
    becomes:
      - 'if (true) warps[t / 32] = bits;'
      - 'if (t % 31 == 0) warps[t / 32] = bits;'
      - 'if (t % 32 != 0) warps[t / 32] = bits;'
      - 'if (t % 32 == 1) warps[t / 32] = bits;'
    why: Every lane has its warp's largest, so any of them can store it.
  - line:    'if (t % 32 == 0) warps[t / 32] = bits;'
    becomes: 'if (t % 32 == 0) warps[t / 31] = bits;'
    why: The quotient is the same for each multiple of 32 below 256.
  - line:    'if (t == 0) {'
    becomes: 'if (t == 1) {'
    why: Any one thread can finish for the block.
  - line:    'if (t == 0) {'
    becomes:
      - 'if (true) {'
      - 'if (t != 0) {'
    why: A maximum may be offered many times, and the compiler makes one atomic of a warp's.
  - line:    'float y = 0.0f;'
    becomes: 'float y = 1.0f;'
    why: Some x is at least 1 and so is its gain, so no peak is below 1.
  - line:    'int blocks = (n + kThreads - 1) / kThreads;'
    becomes:
      - 'int blocks = (n + kThreads + 1) / kThreads;'
      - 'int blocks = (n + kThreads - 0) / kThreads;'
    why: A spare block stores nothing, and offers 0 for the peak.
  - line:    'cudaMemset(peaks, 0, turns * sizeof(float));'
    becomes: 'cudaMemset(peaks, 1, turns * sizeof(float));'
    why: Those bytes make a float of about 2e-38, which is below every peak.
