# Mutants of kernel.cu that are right answers too. `clinic audit` checks this list.
schema: 1
mutants:
  - line:    'alignas(float4) __shared__ float k_tile[32][D + 4];'
    becomes: 'alignas(float4) __shared__ float k_tile[32][D + 3];'
    why: The rows still start in different banks, and narrower loads fit the budget.
  - line:    'alignas(float4) __shared__ float v_tile[32][D + 4];'
    becomes: 'alignas(float4) __shared__ float v_tile[32][D + 3];'
    why: The rows still start in different banks, and narrower loads fit the budget.
  - line:    'int seen = is_query ? keys - queries + i + 1 : 0;'
    becomes: 'int seen = is_query ? keys - queries + i + 1 : 1;'
    why: Key 0 always exists, and a thread with no query stores nothing.
  - line:    'for (int d = 0; d < D; ++d) mine[d] = is_query ? q[i * D + d] * kScale : 0.0f;'
    becomes: 'for (int d = 0; d < D; ++d) mine[d] = is_query ? q[i * D + d] * kScale : 1.0f;'
    why: A thread with no query works out no score.
  - line:    'float sum = 0.0f;'
    becomes: 'float sum = 1.0f;'
    why: The first conversion to a real maximum multiplies it by 0.
  - line:    'for (int first = 0; first < keys; first += 32) {'
    becomes: 'for (int first = 0; first <= keys; first += 32) {'
    why: In a tile past the last key, nothing is copied and nothing is seen.
  - line:    'if (is_query && part == 0) out[i * D + d] = value;'
    becomes:
      - 'if (is_query && part != 0) out[i * D + d] = value;'
      - 'if (is_query && part == 1) out[i * D + d] = value;'
    why: All four lanes have the same value, so any of them may store it.
