// Function templates that become generic functions, and some that must not. Each line of output
// depends on the instances computing in their own types.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>

#define COUNT 256

enum Order { FORWARD, BACKWARD };

struct Pair {
  int first, second;
};

// Every thread of the block gets the block's total.
template <class T, int SIZE> __device__ T blockSum(T value) {
  __shared__ T partial[SIZE];
  partial[threadIdx.x] = value;
  for (int step = SIZE / 2; step > 0; step >>= 1) {
    __syncthreads();
    if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
  }
  __syncthreads();
  return partial[0];
}

template <class T, int SIZE> __global__ void __launch_bounds__(SIZE) sum(const T *in, T *total) {
  T own = blockSum<T, SIZE>(in[blockIdx.x * SIZE + threadIdx.x]);
  if (threadIdx.x == 0) atomicAdd(total, own);
}

template <class T, int SIZE> T sumOnDevice(T step) {
  T *values = (T *)malloc(COUNT * sizeof(T));
  for (int i = 0; i < COUNT; i++) values[i] = step * i;
  T *in, *out, total = 0;
  cudaMalloc(&in, COUNT * sizeof(T));
  cudaMalloc(&out, sizeof(T));
  cudaMemcpy(in, values, COUNT * sizeof(T), cudaMemcpyHostToDevice);
  cudaMemset(out, 0, sizeof(T));
  sum<T, SIZE><<<COUNT / SIZE, SIZE>>>(in, out);
  cudaMemcpy(&total, out, sizeof(T), cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(out);
  free(values);
  return total;
}

// This launches only by way of its callee.
template <class T> void printSum(const char *name, T step) {
  printf("sum %s %.2f\n", name, (double)sumOnDevice<T, 64>(step));
}

// Each instance has its own variable, though the parameter is used for nothing else.
template <int TAG> __device__ int *slot() {
  __shared__ int value;
  return &value;
}

template <class T> __device__ T warpSum(T value) {
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(0xffffffff, value, distance);
  return value;
}

template <class T> __device__ T shifted(T value, int count) { return (value << count) + (value >> 1); }

template <class T> __host__ __device__ T length(T x, T y) { return sqrt(x * x + y * y); }

__global__ void inOneWarp(double *out) {
  if (threadIdx.x == 0) {
    *slot<1>() = 10;
    *slot<2>() = 20;
  }
  __syncthreads();
  int whole = warpSum((int)threadIdx.x);
  float part = warpSum(threadIdx.x * 0.25f);
  if (threadIdx.x != 0) return;
  out[0] = *slot<1>() + *slot<2>();
  out[1] = whole + part;
  out[2] = shifted(-8, blockDim.x / 16) + (double)shifted(0x80000001u, blockDim.x / 32);
  out[3] = length(3.0f, 4.0f) + length(5.0, 12.0);
}

// A float is multiplied as a double, and rounded once.
template <class T> T tenth(T x) {
  x *= 0.1;
  return x;
}

// The narrow instances are promoted, and the result wraps.
template <class T> T horner(T x) {
  T result = x * x + 3;
  result += x;
  return result < x ? x : result;
}

template <class T> T opposite(T x) { return x ? -x : T(7); }

template <class T> void exchange(T &a, T &b) {
  T kept = a;
  a = b;
  b = kept;
}

template <Order ORDER, bool DOUBLED> int pick(const int *values, int count) {
  int value = ORDER == FORWARD ? values[0] : values[count - 1];
  return DOUBLED ? 2 * value : value;
}

template <class T, int N> T sumOfPowers(T base) {
  T powers[N] = {1};
  for (int i = 1; i < N; i++) powers[i] = powers[i - 1] * base;
  for (int i = 1; i < N; i++) powers[i] += powers[i - 1];
  return powers[N - 1];
}

template <class T> T gcd(T a, T b) { return b == 0 ? a : gcd(b, a % b); }

template <class T> T halfRange() { return std::numeric_limits<T>::max() / 4 - std::numeric_limits<T>::lowest() / 4; }

template <class T> T afterOne() { return std::numeric_limits<T>::epsilon() + 1; }

int advance(int *position) { return ++*position; }

// The right side comes first, and moves the target.
template <class T> T addAhead(T start) {
  T values[3] = {start, start, start};
  int position = 0;
  values[position] += advance(&position);
  return values[1];
}

// Rust has no generic form of a length that is computed from a parameter.
template <int N> int padded() {
  int row[N + 1];
  return sizeof row;
}

// Nor of a variable for each instance.
template <class T> int calls() {
  static int count;
  return ++count;
}

// A float reaches a byte by way of an `int`, and an integer does not.
template <class T> int lowByte(T x) { return (unsigned char)x; }

int main() {
  printSum("int", 3);
  printSum("float", 0.5f);
  printSum("double", 0.25);
  printf("sum of 32 %u\n", sumOnDevice<unsigned, 32>(1u << 20));

  double *out, results[4];
  cudaMalloc(&out, sizeof results);
  inOneWarp<<<1, 32>>>(out);
  cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
  printf("warp %g %g %.0f %g\n", results[0], results[1], results[2], results[3]);

  printf("tenth %.10f %.10f\n", tenth(9.0f), tenth(9.0));
  printf("horner %d %d %d %lld\n", horner<unsigned char>(20), horner<short>(200), horner(200), horner(100000LL));
  printf("opposite %u %g %d\n", opposite(1u), opposite(2.5), opposite(0));

  Pair p = {1, 2}, q = {3, 4};
  float x = 1, y = 2;
  exchange(p, q);
  exchange(x, y);
  printf("exchange %d %d %g %g\n", p.first, q.second, x, y);

  int values[] = {4, 5, 6};
  printf("pick %d %d\n", pick<FORWARD, true>(values, 3), pick<BACKWARD, false>(values, 3));
  printf("powers %d %g\n", sumOfPowers<int, 4>(3), sumOfPowers<double, 3>(0.5));
  printf("gcd %d %llu\n", gcd(84, 36), gcd(1ULL << 40, 3ULL << 33));
  printf("limits %d %g %.8f %.17f\n", halfRange<int>(), halfRange<float>(), afterOne<float>(), afterOne<double>());
  printf("ahead %d %g\n", addAhead(5), addAhead(0.5));

  calls<int>();
  int twice = calls<int>(), once = calls<float>();
  printf("refused %d %d %d %d %d %d\n", padded<2>(), padded<4>(), twice, once, lowByte(200.5f), lowByte(300));
}
