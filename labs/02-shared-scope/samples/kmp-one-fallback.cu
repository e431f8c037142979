// expect: wrong-result
// why: KMP falls back only once on a mismatch while building its table. Block 32, text "aaabaab",
// n=7, word "aaab", m=4: found[3] is 1.
__global__ void find_word(const char* text, int n, const char* word, int m, int* found) {
  const int T = blockDim.x, t = threadIdx.x;
  const long long base = (long long)blockIdx.x * T, i = base + t;
  extern __shared__ char tile[];
  for (int j = t; j < T + m - 1 && base + j < n; j += T) tile[j] = text[base + j];
  if (i < n) found[i] = 0;
  __syncthreads();

  if (t) return;
  int fail[32];
  fail[0] = 0;
  for (int j = 1, q = 0; j < m; j++) {
    if (q && word[j] != word[q]) q = fail[q - 1];
    if (word[j] == word[q]) q++;
    fail[j] = q;
  }
  for (int j = 0, q = 0; j < T + m - 1 && base + j < n; j++) {
    while (q && tile[j] != word[q]) q = fail[q - 1];
    if (tile[j] == word[q]) q++;
    if (q == m) {
      found[base + j - m + 1] = 1;
      q = fail[m - 1];
    }
  }
}
