// expect: budget
// why: always stages the longest halo. Block 8, m=2, n=200: 39 bytes a block against 18.
__global__ void find_word(const char* text, int n, const char* word, int m, int* found) {
  __shared__ char s[1024 + 31];
  int t = threadIdx.x, base = blockIdx.x * blockDim.x, i = base + t;
  for (int k = t; k < blockDim.x + 31 && base + k < n; k += blockDim.x) s[k] = text[base + k];
  __syncthreads();
  if (i >= n) return;
  int ok = i + m <= n;
  for (int k = 0; ok && k < m; ++k) ok = s[t + k] == word[k];
  found[i] = ok;
}
