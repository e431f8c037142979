# Mutants of kernel.cu that are right answers too. `clinic audit` checks this list.
schema: 1
mutants:
  - line:    'if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = value;'
    becomes:
      - 'if (true) part[threadIdx.x / 32] = value;'
      - 'if (threadIdx.y % 32 == 0) part[threadIdx.x / 32] = value;'
      - 'if (threadIdx.x % 31 == 0) part[threadIdx.x / 32] = value;'
      - 'if (threadIdx.x % 32 != 0) part[threadIdx.x / 32] = value;'
      - 'if (threadIdx.x % 32 == 1) part[threadIdx.x / 32] = value;'
    why: After a butterfly, every lane of the warp has the same sum, so any of them may store it.
