schema: 1
mutants:
  - line:    'for (int start = 0; start < k; start += kDepth) {'
    becomes: 'for (int start = 0; start <= k; start += kDepth) {'
    why: A spare step adds only zeros, and one more in eight is within the budget.
  - line:    'dim3 grid((n + kSide - 1) / kSide, (m + kSide - 1) / kSide);'
    becomes:
      - 'dim3 grid((n + kSide + 1) / kSide, (m + kSide - 1) / kSide);'
      - 'dim3 grid((n + kSide - 0) / kSide, (m + kSide - 1) / kSide);'
      - 'dim3 grid((n + kSide - 1) / kSide, (m + kSide + 1) / kSide);'
      - 'dim3 grid((n + kSide - 1) / kSide, (m + kSide - 0) / kSide);'
    why: A spare block stores nothing.
