// For every i < n, set found[i] to 1 if the m bytes of word start at text[i], and to 0 if not.
//
// The launch is one-dimensional, with 1 to 1024 threads a block and just enough blocks to cover n.
// n >= 1 and 1 <= m <= 32; m may exceed blockDim.x and n. Any byte may occur, and nothing ends in a
// terminator. found starts as garbage. The launch gives blockDim.x + m - 1 bytes of dynamic shared
// memory; static arrays are fine too.
// Budget: a block of 8 or more threads reads at most 2 * (blockDim.x + m - 1) bytes of text.
__global__ void find_word(const char* text, int n, const char* word, int m, int* found) {
  extern __shared__ char tile[];
  int start = blockIdx.x * blockDim.x;
  int id = start + threadIdx.x;

  // The block's own bytes, and the m - 1 after them that its last threads will look at.
  int bytes = min((int)blockDim.x + m - 1, n - start);
  for (int i = threadIdx.x; i < bytes; i += blockDim.x) {
    tile[i] = text[start + i];
  }
  __syncthreads();

  if (id < n) {
    bool match = id + m <= n;
    for (int k = 0; match && k < m; k++) {
      match = tile[threadIdx.x + k] == word[k];
    }
    found[id] = match;
  }
}
