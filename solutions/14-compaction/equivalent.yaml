# Mutants of kernel.cu that are right answers too. `clinic audit` checks this list.
schema: 1
mutants:
  - line:    'if (id < n && in[id] > limit) {'
    becomes:
      - 'if (id < n && slipStopAt(in[id], -2147483648) > limit) {'
      - 'if (id < n && in[id] > slipStopAt(limit, 2147483647)) {'
    why: The lowest int is above no limit, and no int is above the highest.
