# Mutants of kernel.cu that are right answers too. `clinic audit` checks this list.
schema: 1
mutants:
  - line:    'atomicAdd(&totals[block], in[id]);'
    becomes: 'atomicAdd(&totals[block], slipViaHalf(in[id]));'
    why: A half holds any one of these small multiples of 1/8.
  - line:    'atomicAdd(&totals[block], in[id]);'
    becomes: 'atomicAdd(&totals[block], slipStopAt(in[id], 0));'
    why: Adding 0 changes nothing.
