# Mutants of kernel.cu that are right answers too. `clinic audit` checks this list.
schema: 1
mutants:
  - line:    'int head = from % WIDTH == to % WIDTH ? min(n, (WIDTH - to % WIDTH) % WIDTH) : n;'
    becomes: 'int head = from % WIDTH == to % WIDTH ? min(n, (WIDTH - from % WIDTH) % WIDTH) : n;'
    why: In that branch the two remainders are equal.
