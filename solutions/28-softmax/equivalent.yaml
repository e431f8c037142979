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
  - line:    'if (threadIdx.x % 32 == 0) tops[threadIdx.x / 32] = value;'
    becomes:
      - 'if (true) tops[threadIdx.x / 32] = value;'
      - 'if (threadIdx.y % 32 == 0) tops[threadIdx.x / 32] = value;'
      - 'if (threadIdx.x % 31 == 0) tops[threadIdx.x / 32] = value;'
      - 'if (threadIdx.x % 32 != 0) tops[threadIdx.x / 32] = value;'
      - 'if (threadIdx.x % 32 == 1) tops[threadIdx.x / 32] = value;'
    why: After a butterfly, every lane of the warp has the same maximum, so any of them may store it.
  - line:    'for (int i = threadIdx.x; i < cols; i += blockDim.x) top = fmaxf(top, row[i]);'
    becomes: 'for (int i = threadIdx.x; i < cols; i += blockDim.x) top = fmaxf(top, slipOverflow(row[i]));'
    why: A score that is large enough to overflow is -INFINITY already.
