// Kernels from science and finance: heat in three dimensions, Mandelbrot, options, Monte Carlo.
#include "../harness.cuh"

// The cube has n cells a side, and its faces are left as they are.
__device__ void diffuse(double* next, const double* now, int n, int x, int y, int z) {
  if (min(x, min(y, z)) == 0 || max(x, max(y, z)) >= n - 1) return;
  int i = (z * n + y) * n + x;
  double around =
      now[i - 1] + now[i + 1] + now[i - n] + now[i + n] + now[i - n * n] + now[i + n * n];
  next[i] = 0.4 * now[i] + 0.1 * around;
}

__global__ void heat__cubes(double* next, const double* now, int n) {
  diffuse(next, now, n, blockIdx.x * blockDim.x + threadIdx.x,
          blockIdx.y * blockDim.y + threadIdx.y, blockIdx.z * blockDim.z + threadIdx.z);
}

__global__ void heat__threads_along_z(double* next, const double* now, int n) {
  diffuse(next, now, n, blockIdx.x, blockIdx.y, threadIdx.x);
}

// Each thread walks up one column, and keeps three of its cells in registers.
__global__ void heat__marching(double* __restrict__ next, const double* __restrict__ now, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (min(x, y) == 0 || max(x, y) >= n - 1) return;
  int i = y * n + x;
  double below = now[i];
  double here = now[i + n * n];
  for (int z = 1; z < n - 1; z++) {
    i += n * n;
    double above = now[i + n * n];
    next[i] =
        0.4 * here + 0.1 * (now[i - 1] + now[i + 1] + now[i - n] + now[i + n] + below + above);
    below = here;
    here = above;
  }
}

void heat() {
  constexpr int SIDE = 256;
  DeviceArray<double> now(SIDE * SIDE * SIDE, [](int) { return random_between(0, 100); });
  DeviceArray<double> next(SIDE * SIDE * SIDE);
  LAUNCH(heat__cubes, dim3(SIDE / 8, SIDE / 8, SIDE / 8), dim3(8, 8, 8), next, now, SIDE);
  LAUNCH(heat__threads_along_z, dim3(SIDE, SIDE), SIDE, next, now, SIDE);
  LAUNCH(heat__marching, dim3(SIDE / 32, SIDE / 4), dim3(32, 4), next, now, SIDE);
}

template <typename Real>
__device__ void escape_time(int* out, int side, int limit) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  Real cx = Real(-2) + Real(2.5) * column / side;
  Real cy = Real(-1.25) + Real(2.5) * row / side;
  Real x = 0, y = 0;
  int steps = 0;
  while (steps < limit && x * x + y * y <= 4) {
    Real new_x = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = new_x;
    steps++;
  }
  out[row * side + column] = steps;
}

__global__ void mandelbrot__float(int* out, int side, int limit) {
  escape_time<float>(out, side, limit);
}

__global__ void mandelbrot__double(int* out, int side, int limit) {
  escape_time<double>(out, side, limit);
}

void mandelbrot() {
  constexpr int SIDE = 4096;
  DeviceArray<int> out(SIDE * SIDE);
  LAUNCH(mandelbrot__float, dim3(SIDE / 16, SIDE / 16), dim3(16, 16), out, SIDE, 256);
  LAUNCH(mandelbrot__double, dim3(SIDE / 16, SIDE / 16), dim3(16, 16), out, SIDE, 256);
}

struct Options {
  const float* spot;
  const float* strike;
  const float* years;
  float* call;
  float* put;
  int count;
};

template <typename Real>
__device__ void price(Options options, Real rate, Real volatility) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= options.count) return;
  Real spot = options.spot[i];
  Real strike = options.strike[i];
  Real years = options.years[i];
  Real spread = volatility * sqrt(years);
  Real d1 = (log(spot / strike) + rate * years) / spread + spread / 2;
  Real d2 = d1 - spread;
  Real discounted = strike * exp(-rate * years);
  Real scale = Real(-0.7071067811865476);
  Real call = (spot * erfc(scale * d1) - discounted * erfc(scale * d2)) / 2;
  options.call[i] = call;
  options.put[i] = call - spot + discounted;
}

__global__ void black_scholes__float(Options options, float rate, float volatility) {
  price(options, rate, volatility);
}

__global__ void black_scholes__double(Options options, double rate, double volatility) {
  price(options, rate, volatility);
}

void black_scholes() {
  constexpr int OPTIONS = 10'000'000;
  auto spot = random_floats(OPTIONS, 20, 80);
  auto strike = random_floats(OPTIONS, 20, 80);
  auto years = random_floats(OPTIONS, 0.25f, 5);
  DeviceArray<float> call(OPTIONS);
  DeviceArray<float> put(OPTIONS);
  Options options{spot, strike, years, call, put, OPTIONS};
  LAUNCH(black_scholes__float, blocks_for(OPTIONS, 192), 192, options, 0.03f, 0.25f);
  LAUNCH(black_scholes__double, blocks_for(OPTIONS, 192), 192, options, 0.03, 0.25);
}

__device__ float next_uniform(unsigned long long& state) {
  state ^= state << 13;
  state ^= state >> 7;
  state ^= state << 17;
  return static_cast<unsigned>(state >> 40) * 0x1p-24f;
}

__global__ void monte_carlo_pi__xorshift(int* hits, int darts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long state = (i + 1) * 0x9e3779b97f4a7c15ULL;
  int inside = 0;
  for (int dart = 0; dart < darts; dart++) {
    float x = next_uniform(state);
    float y = next_uniform(state);
    inside += x * x + y * y < 1;
  }
  hits[i] = inside;
}

void monte_carlo() {
  constexpr int THREADS = 1 << 18;
  DeviceArray<int> hits(THREADS);
  LAUNCH(monte_carlo_pi__xorshift, THREADS / 128, 128, hits, 500);
}

int main() {
  heat();
  mandelbrot();
  black_scholes();
  monte_carlo();
}
